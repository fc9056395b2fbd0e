"""Decisions in the Python engine, watched in real games, so that a node may keep state or read anything."""

from collections.abc import Callable
from functools import partial

import numpy as np

from arena.bench.games import Games
from arena.bench.timer import Clock, Sample
from arena.game.matchup import Matchup, Results
from arena.game.plain.engine import Match
from arena.game.plain.piece import Piece

Decide = Callable[[], int]
Watcher = Callable[[Piece], Decide]
"""Gives what a character calls in place of its own decision."""

EMPTY_LAPS = 1000


def watch(matchup: Matchup, games: range, watcher: Watcher, is_hunter: bool = False) -> Results:
    """Play games, with every decision of one side made through the watcher."""
    match = Match(matchup, games)
    for piece in match._game.pieces:
        if piece.is_hunter == is_hunter:
            piece.walker.decide = watcher(piece)  # type: ignore[method-assign]
    return match.play()


class PythonDecisions:
    """A lap is one decision of a Wumpus. One that raises has no lap."""

    def __init__(self, games: Games, clock: Clock) -> None:
        self._games, self._clock = games, clock

    def __call__(self, round_: int) -> Sample:
        laps: list[int] = []
        watch(self._games.matchup, self._games.to_watch(round_), partial(_timed, self._clock, laps))
        return Sample(len(laps), np.array(laps, np.int64))


def _timed(clock: Clock, laps: list[int], piece: Piece) -> Decide:
    decide = piece.walker.decide

    def timed_decision() -> int:
        began = clock()
        moves = decide()
        ended = clock()
        laps.append(ended - began)
        return moves

    return timed_decision


def empty_laps(clock: Clock, _round: int) -> Sample:
    """What the timer adds to each decision."""
    return Sample(EMPTY_LAPS, np.array([-(clock() - clock()) for _ in range(EMPTY_LAPS)]))
