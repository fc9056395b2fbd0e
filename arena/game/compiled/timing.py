"""The time that the compiled engine spends on each node. A loop is too brief for any clock but the processor's."""

import time

import numpy as np
from numpy.typing import NDArray

from arena.game.compiled.cache import call
from arena.game.compiled.engine import CompiledMatch
from arena.game.compiled.primitives import ticks
from arena.game.matchup import Matchup, Results

READINGS = 64


def time_nodes(matchup: Matchup, games: range) -> tuple[Results, NDArray[np.float64]]:
    """Play games. The nanoseconds are in the order of the visits, and leave out the reading of the counter."""
    match = CompiledMatch(matchup, games, np.zeros(1, np.bool_), is_timed=True)
    before, after = np.zeros((2, READINGS), np.int64)
    call(read_ticks, before)
    began = time.perf_counter_ns()
    results = match.play()
    call(read_ticks, after)
    tick = (time.perf_counter_ns() - began) / (after[-1] - before[-1])
    reading = min(np.diff(before).mean(), np.diff(after).mean())
    calls = match.calls
    # The call that takes games into a state stands just before the state's root, which is charged for it.
    nodes = np.searchsorted(match.counted_at, np.arange(len(calls)) + (calls["node"] < 0), "right") - 1
    return results, tick * np.bincount(nodes, calls["ticks"] - reading * calls["timed"]).clip(0)


def read_ticks(readings: NDArray[np.int64]) -> None:
    for index in range(len(readings)):
        readings[index] = ticks()
