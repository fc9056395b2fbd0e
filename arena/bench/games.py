"""Whole games: how many make a slice, and the time that they take."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate

import numpy as np

from arena.bench.timer import SECOND, SLICE, Timer, Timing
from arena.errors import located
from arena.game.matchup import ERRORS, Matchup, Results
from arena.game.plain import engine as plain_engine
from arena.settings.manifest import OK

COMPILED, PYTHON = "compiled", "python"
SHORTEST_SLICE, LONGEST_SLICE = 2 * SLICE, 16 * SLICE
SET_UPS_PER_SLICE = 20
LONGEST_GAME = SECOND // 2
PILOT_TURNS = 16

Play = Callable[[Matchup, range], Results]


class Games:
    """A matchup on one engine, cut into one slice of games for each round."""

    def __init__(self, matchup: Matchup, engine: str, timer: Timer) -> None:
        self._timer = timer
        self._play, self._least = _player(engine)
        self._first_failed: int | None = None
        self._games = self._errors = 0
        self.roots = list(accumulate((len(tree.blueprint.outline) for tree in matchup.contenders), initial=0))
        """Where each tree's nodes begin among the visits, and where the last ones end."""
        self._visits = np.zeros(self.roots[-1], np.int64)
        self._length = self._slice_length(matchup)
        _, turn_time = self._fill_slice(_cut(matchup, min(matchup.rules.max_turns, PILOT_TURNS)))
        affordable = max(PILOT_TURNS, int(LONGEST_GAME / (turn_time * self._least)))
        self.cut_at = 1 << affordable.bit_length() - 1 if affordable < matchup.rules.max_turns else None
        """The turn at which games are ended, if whole ones would take too long."""
        self.matchup = _cut(matchup, self.cut_at or matchup.rules.max_turns)
        self._size, _ = self._fill_slice(self.matchup)

    def __call__(self, round_: int) -> Timing:
        return self._timer.time(lambda: _turns(self.counted(self.of_round(round_), self._play)))

    def counted(self, games: range, play: Play) -> Results:
        """Play some of its games, and note their errors and visits."""
        results = play(self.matchup, games)
        failed = np.flatnonzero((results.outcomes == ERRORS[0]) | (results.outcomes == ERRORS[1]))
        self._games, self._errors = self._games + len(games), self._errors + len(failed)
        self._visits += results.visits
        if self._first_failed is None and len(failed):
            self._first_failed = games[failed[0]]
        return results

    @property
    def error_rate(self) -> float:
        return self._errors / self._games

    @property
    def nodes_per_decision(self) -> float:
        """Of the Wumpuses."""
        *roots, end = self.roots[: len(self.matchup.wumpus_trees) + 1]
        return self._visits[:end].sum() / decisions if (decisions := self._visits[roots].sum()) else math.nan

    def of_round(self, round_: int) -> range:
        return _nth(round_, self._size)

    def to_watch(self, round_: int) -> range:
        """A round's games for timing single decisions. Set-up is no part of those, so fewer will do."""
        return _nth(round_, math.ceil(self._size * SLICE / self._length))

    def status(self) -> str:
        """What was raised in the first game that was seen to fail. Only the Python engine can say."""
        game = self._first_failed
        for fault in () if game is None else plain_engine.play(self.matchup, range(game, game + 1)).faults:
            cause = f"{fault.node} of {fault.tree} raised {fault.message} (game {fault.game}, turn {fault.turn})"
            return located(cause, fault.path, fault.line)
        return OK if game is None else f"game {game} ended in an error, but not when it was played again"

    def _slice_length(self, matchup: Matchup) -> int:
        """An engine sets up once for all the games that it is given. That must be a trifle, as in a tournament."""
        _, set_up = self._timer.time_warm(lambda: _turns(self._play(_cut(matchup, 1), range(1))))
        _, idle = self._timer.time_warm(int)
        return min(max(SET_UPS_PER_SLICE * (set_up - idle), SHORTEST_SLICE), LONGEST_SLICE)

    def _fill_slice(self, matchup: Matchup) -> tuple[int, float]:
        return self._timer.fill_slice(lambda size: _turns(self._play(matchup, range(size))), self._least, self._length)


def _turns(results: Results) -> int:
    return int(results.turns.sum())


def _cut(matchup: Matchup, turns: int) -> Matchup:
    return replace(matchup, rules=replace(matchup.rules, max_turns=turns))


def _nth(round_: int, size: int) -> range:
    return range(round_ * size, (round_ + 1) * size)


def _player(engine: str) -> tuple[Play, int]:
    """The engine, and the fewest games that keep it busy."""
    if engine == PYTHON:
        return plain_engine.play, 1
    from arena.game.compiled.engine import play  # Numba is slow to import
    from arena.game.compiled.tile import LANES

    return play, LANES
