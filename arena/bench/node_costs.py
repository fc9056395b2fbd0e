"""Where a decision's time goes, in each engine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from arena.bench.decisions import compiled_nodes, empty_laps, python_nodes
from arena.bench.games import COMPILED, PYTHON, Games
from arena.bench.timer import Timer, Timing, typical_lap
from arena.entries.blueprint import Blueprint
from arena.game.matchup import NONE, Contender, Matchup, MatchupKey

UNLISTED = "nodes made during a game"
COSTS = ["ns_per_visit", "ns_per_decision", "share"]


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

    @property
    def compiled_ns_per_decision(self) -> float:
        """NaN if the matchup can't be compiled."""
        return float(self.nodes["compiled_ns_per_decision"].sum(min_count=1))


def profile_side(key: MatchupKey, matchup: Matchup, is_hunter: bool, timer: Timer) -> Iterator[Profile]:
    """For each of the side's trees that has a character to drive."""
    games, compiled = Games(matchup, PYTHON, timer), Games(matchup, COMPILED, timer) if matchup.is_compiled else None
    for tree in dict.fromkeys(seat.tree for seat in matchup.seats() if seat.is_hunter == is_hunter):
        probes = [partial(empty_laps, timer), partial(python_nodes, games, timer, tree)]
        probes += [partial(compiled_nodes, compiled, range(tree, tree + 1))] if compiled else []
        empty, in_python, *in_compiled = timer.interleave(probes, lambda _: None).values()
        contender, lap_cost = matchup.contenders[tree], typical_lap(empty)
        nodes = _nodes(contender.blueprint).join(_costs(in_python, lap_cost))
        costs = _costs(in_compiled[0], 0) if compiled else pd.DataFrame(columns=COSTS, dtype=float)
        nodes = nodes.join(costs[COSTS].add_prefix("compiled_"))
        nodes = nodes[(nodes["node"] != NONE) | (nodes["visits"] > 0)]
        decisions = sum(timing.units for timing in in_python)
        yield Profile(key, contender, decisions, nodes, lap_cost, games.cut_at, games.status(), games.error_rate)


def _nodes(blueprint: Blueprint) -> pd.DataFrame:
    reasons = dict(blueprint.hindrances)
    rows = [(n, node.kind, n not in reasons, reasons.get(n, "")) for n, node in enumerate(blueprint.outline)]
    return pd.DataFrame([*rows, (NONE, UNLISTED, False, "")], columns=["node", "kind", "compiled", "hindrance"])


def _costs(timings: Sequence[Timing], lap_cost: float) -> pd.DataFrame:
    decisions, visits = sum(timing.units for timing in timings), pd.Series(sum(timing.visits for timing in timings))
    time = (sum(timing.laps.reshape(-1, len(visits)).sum(axis=0) for timing in timings) - visits * lap_cost).clip(0)
    costs = time / visits.where(visits > 0), time / decisions, time / time.sum()
    return pd.DataFrame(
        {"visits": visits, "visits_per_decision": visits / decisions} | dict(zip(COSTS, costs, strict=True))
    )
