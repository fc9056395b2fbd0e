"""Which games keep their moves when the user hasn't said: the first 100 of each matchup, if they are short enough.

A recorded move costs as much as hundreds of unrecorded ones, and any game can be replayed from its number.
"""

import math

import numpy as np

from arena.game.matchup import Matchup
from arena.runner.chunk import Chunk, Played, play_chunk
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers
from arena.settings.values import DEFAULT_RECORD

MOVES_BY_MATCHUPS: dict[float, int] = {2: 1 << 20, 16: 1 << 18, 64: 1 << 15, 256: 1 << 12}
"""For each matchup of a run with up to so many, which costs the run a quarter of a second at most. The steps are wide,
so that a late entry seldom moves it."""
MOST_VARIANTS_RECORDED = 64
"""In a larger run, a sweep's variants get none: setting up to record would double their cost."""
MOVES_OF_USERS_CODE = {256: 1 << 15, math.inf: 1 << 13}
"""Some are kept in a run of any size, since a stored run's Python is replayed only if it is trusted."""
MOVES_IN_PYTHON = 1 << 24
"""There recording adds little time, so only the disk matters."""
PAIRS_PER_MOVE = 16
"""Recording plays a game again, in which so many pairs of opponents cost as much as storing one move."""


def turns_allowed(matchup: Matchup, matchups: int, compiled: bool) -> int:
    """Summed over a matchup's recorded games."""
    is_swept = matchups > MOST_VARIANTS_RECORDED and any(source.arguments for source, _ in matchup.contenders)
    moves = 0 if is_swept else _step(MOVES_BY_MATCHUPS, matchups)
    if any(source.runs_code for source, _ in matchup.contenders):
        moves = max(moves, _step(MOVES_OF_USERS_CODE, matchups))
    if not compiled and DEFAULT_RECORD * matchup.most_moves <= MOVES_IN_PYTHON:
        moves = MOVES_IN_PYTHON
    return moves // (matchup.characters + compiled * matchup.wumpuses * matchup.hunters // PAIRS_PER_MOVE)


def _step(moves_by_matchups: dict[float, int], matchups: int) -> int:
    return next((moves for most, moves in moves_by_matchups.items() if matchups <= most), 0)


def record_what_fits(chunk: Chunk, allowed: int, workers: Workers, halt: Halt) -> tuple[Played, int]:
    """Play the chunk to learn its games' lengths, then record those that fit. Also returns how many did."""
    played, first = play_chunk(chunk, workers, halt), chunk.games.start
    if played.results.stops:
        return played, 0
    if first:
        allowed -= int(play_chunk(chunk._replace(games=range(first)), workers, halt).results.turns.sum())
    count = int(np.searchsorted(played.results.turns[: DEFAULT_RECORD - first].cumsum(), allowed, side="right"))
    again = chunk._replace(games=chunk.games[:count], record=True)
    return Played(played.results, tuple(play_chunk(again, workers, halt).moves()) if count else ()), count
