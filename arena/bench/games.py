"""Whole games: how many make a slice, and the time that they take."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from arena.bench.timer import SECOND, Sample, Timer
from arena.errors import located
from arena.game.matchup import Fault, Matchup, Outcome, Results
from arena.game.plain import engine as plain_engine
from arena.store.manifest import OK

COMPILED, PYTHON = "compiled", "python"
LONGEST_SLICE = SECOND // 2
PILOT_TURNS = 16


class Games:
    """A matchup on one engine, cut into one slice of games for each round."""

    def __init__(self, matchup: Matchup, engine: str, timer: Timer) -> None:
        self._timer = timer
        self._play, least = _player(engine)
        self._first_failed: int | None = None
        self.matchup = replace(matchup, max_turns=min(matchup.max_turns, PILOT_TURNS))
        _, turn_time = timer.fill_slice(lambda size: self._turns(range(size)), least)
        affordable = max(PILOT_TURNS, int(LONGEST_SLICE / (turn_time * least)))
        self.cut_at = 1 << affordable.bit_length() - 1 if affordable < matchup.max_turns else None
        """The turn at which games are ended, if whole ones would take too long."""
        self.matchup = replace(matchup, max_turns=self.cut_at or matchup.max_turns)
        self._size, _ = timer.fill_slice(lambda size: self._turns(range(size)), least)

    def of_round(self, round_: int) -> range:
        return range(round_ * self._size, (round_ + 1) * self._size)

    def __call__(self, round_: int) -> Sample:
        return self._timer.time(lambda: self._turns(self.of_round(round_)))

    def faults(self) -> tuple[Fault, ...]:
        """What was raised in the first game that was seen to fail. Only the Python engine can say."""
        game = self._first_failed
        return () if game is None else plain_engine.play(self.matchup, range(game, game + 1)).faults

    def _turns(self, games: range) -> int:
        results = self._play(self.matchup, games)
        if self._first_failed is None and results.outcomes.max() >= Outcome.WUMPUS_ERROR:
            self._first_failed = games[int(np.argmax(results.outcomes >= Outcome.WUMPUS_ERROR))]
        return int(results.turns.sum())


def status(faults: Iterable[Fault]) -> str:
    for fault in faults:
        cause = f"{fault.node} of {fault.tree} raised {fault.message} (game {fault.game}, turn {fault.turn})"
        return located(cause, fault.path, fault.line)
    return OK


def _player(engine: str) -> tuple[Callable[[Matchup, range], Results], int]:
    """The engine, and the fewest games that keep it busy."""
    if engine == PYTHON:
        return plain_engine.play, 1
    from arena.game.compiled.engine import play  # Numba is slow to import
    from arena.game.compiled.tile import LANES

    return play, LANES
