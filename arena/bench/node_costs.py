"""Where a decision's time goes. The engine counts each node as it enters it, and here that count reads the clock."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.bench.games import PYTHON, Games, status
from arena.bench.python_decisions import EMPTY_LAPS, Decide, watch
from arena.bench.timer import Clock, Sample, Timer, typical_lap
from arena.entries.blueprint import Blueprint
from arena.game.matchup import NONE, Contender, Fault, Matchup
from arena.game.plain.piece import Piece
from arena.store.manifest import MatchupKey

BEGIN, END = -2, -3
UNLISTED = "nodes made during a game"


class Stamps:
    """Stands in for a list of visit counts, and notes which node is counted when."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.log: list[int] = []

    def __getitem__(self, node: int) -> int:
        return 0

    def __setitem__(self, node: int, added: int) -> None:
        self.log += node, added, self._clock()

    def watch(self, decide: Decide) -> Decide:
        def stamped_decision() -> int:
            self[BEGIN] += 1
            try:
                return decide()
            finally:
                self[END] += 1

        return stamped_decision

    def sample(self) -> Sample:
        """A lap runs from one stamp to the next. Its label is the first one's node, and what was added to it."""
        log = np.array(self.log, np.int64).reshape(-1, 3)
        return Sample(int((log[:, 0] == BEGIN).sum()), np.diff(log[:, 2]), log[:, :2])


@dataclass(frozen=True)
class Profile:
    """One tree in one matchup."""

    key: MatchupKey
    tree: Contender = field(repr=False)
    decisions: int
    nodes: pd.DataFrame = field(repr=False)
    """One row per node. If any were made during a game, a last row with the number NONE stands for them all."""
    timer_ns: float
    """What was taken off each visit."""
    cut_at_turn: int | None
    status: str
    error_rate: float

    @property
    def ns_per_decision(self) -> float:
        return float(self.nodes["ns_per_decision"].sum())


def profile_side(key: MatchupKey, matchup: Matchup, is_hunter: bool, timer: Timer) -> Iterator[Profile]:
    """For each of the side's trees that has a character to drive."""
    games = Games(matchup, PYTHON, timer)
    trees = dict.fromkeys(seat.tree for seat in matchup.seats() if seat.is_hunter == is_hunter)
    probes = {tree: _Stamped(games, tree, is_hunter, timer.clock) for tree in trees}
    nothing = partial(_empty_laps, timer.clock)
    samples = timer.interleave([nothing, *probes.values()], lambda _: None)
    lap_cost = typical_lap(samples[nothing])
    for tree, probe in probes.items():
        contender, decisions = matchup.contenders[tree], sum(sample.units for sample in samples[probe])
        size = len(contender.blueprint.outline) + 1
        visits, times = np.sum([_by_node(sample, size, lap_cost) for sample in samples[probe]], axis=0)
        nodes = _table(contender.blueprint, decisions, visits, times.clip(0))
        yield Profile(key, contender, decisions, nodes, lap_cost, games.cut_at, status(probe.faults), games.error_rate)


def _table(blueprint: Blueprint, decisions: int, visits: NDArray[Any], times: NDArray[Any]) -> pd.DataFrame:
    reasons = dict(blueprint.hindrances)
    nodes = [(number, node.kind, number not in reasons) for number, node in enumerate(blueprint.outline)]
    table = pd.DataFrame([*nodes, (NONE, UNLISTED, False)], columns=["node", "kind", "compiled"])
    time = pd.Series(times)
    table = table.assign(
        visits=visits.astype(int),
        visits_per_decision=pd.Series(visits) / decisions,
        ns_per_visit=time / visits,
        ns_per_decision=time / decisions,
        share=time / time.sum(),
        hindrance=[reasons.get(number, "") for number in table["node"]],
    )
    return table if visits[NONE] else table[:NONE]


class _Stamped:
    def __init__(self, games: Games, tree: int, is_hunter: bool, clock: Clock) -> None:
        self._games, self._tree, self._is_hunter, self._clock = games, tree, is_hunter, clock
        self.faults: tuple[Fault, ...] = ()

    def __call__(self, round_: int) -> Sample:
        stamps: Any = Stamps(self._clock)

        def watcher(piece: Piece) -> Decide:
            if piece.seat.tree != self._tree:
                return piece.walker.decide
            piece.game.visits[self._tree] = stamps
            return stamps.watch(piece.walker.decide)  # type: ignore[no-any-return]

        play = partial(watch, watcher=watcher, is_hunter=self._is_hunter)
        results = self._games.counted(self._games.to_watch(round_), play)
        self.faults = self.faults or results.faults
        return stamps.sample()  # type: ignore[no-any-return]


def _empty_laps(clock: Clock, _round: int) -> Sample:
    stamps = Stamps(clock)
    for _ in range(EMPTY_LAPS):
        stamps[0] += 1
    return stamps.sample()


def _by_node(sample: Sample, size: int, lap_cost: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Visits and time. Starting the walk is charged to the root, and the game between decisions to nobody."""
    assert sample.labels is not None
    (nodes, added), following = sample.labels[:-1].T, sample.labels[1:, 0]
    unlisted = (nodes == BEGIN) & (following == END)  # build() gave this game a tree of another shape
    owners = np.where(unlisted, NONE, np.where(nodes == BEGIN, following, nodes)) % size
    within = nodes != END
    counts = np.where(nodes == BEGIN, unlisted, added)
    return (
        np.bincount(owners[within], counts[within], size),
        np.bincount(owners[within], sample.laps[within] - lap_cost, size),
    )
