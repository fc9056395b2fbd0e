"""Exact counts for each matchup, gathered block by block."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from arena.game.matchup import Fault, Outcome, Results
from arena.store.folder import RunFolder
from arena.store.manifest import MatchupKey


def _nothing() -> NDArray[np.int64]:
    return np.zeros(0, np.int64)


@dataclass
class Tally:
    outcomes: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(Outcome), np.int64))
    capture_turns: NDArray[np.int64] = field(default_factory=_nothing)
    """Each turn on which some game was captured, in order."""
    capture_counts: NDArray[np.int64] = field(default_factory=_nothing)
    visits: NDArray[np.int64] | int = 0
    faults: dict[str, Fault] = field(default_factory=dict)
    """The first of each role."""

    @property
    def games(self) -> int:
        return int(self.outcomes.sum())

    @property
    def captured(self) -> int:
        return int(self.outcomes[Outcome.CAPTURED])

    def add(self, results: Results) -> None:
        self.outcomes += np.bincount(results.outcomes, minlength=len(Outcome))
        turns, counts = np.unique(results.turns[results.outcomes == Outcome.CAPTURED], return_counts=True)
        self.capture_turns, where = np.unique(np.append(self.capture_turns, turns), return_inverse=True)
        self.capture_counts = np.bincount(where, np.append(self.capture_counts, counts)).astype(np.int64)
        self.visits = self.visits + results.visits
        self.faults = {fault.role: fault for fault in results.faults} | self.faults


def tally_run(run: RunFolder) -> dict[MatchupKey, Tally]:
    tallies = {key: Tally() for key in run.manifest.matchups}
    for block in run.blocks():
        for tally, results in zip(tallies.values(), block.read(list(tallies)), strict=True):
            tally.add(results)
    return tallies
