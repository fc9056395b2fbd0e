"""The method: short slices of work, interleaved, each repeated so that interruptions drop out."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import validate

Clock = Callable[[], int]
"""Gives the time in nanoseconds."""

SECOND = 10**9
SLICE = SECOND // 200
REPEATS = 3
ROUNDS, MAX_ROUNDS = 10, 1000
NO_VISITS = np.zeros(0, np.int64)
SCHEDULER = Path("/proc/thread-self/schedstat")


class Timing(NamedTuple):
    """One slice of work."""

    units: int
    laps: NDArray[np.number]
    """The time that each of its parts took."""
    visits: NDArray[np.int64] = NO_VISITS
    """If nodes were timed, how often each was visited."""


Probe = Callable[[int], Timing]
"""Times the work of one round. Rounds differ in their games; the same round is the same work."""


def time_without_a_core() -> int:
    """How long other programs have kept this thread waiting. Only Linux says.

    CPU time would leave that out too, but would also miss a node that sleeps or reads a file.
    """
    return int(SCHEDULER.read_bytes().split()[1]) if SCHEDULER.exists() else 0


@dataclass(frozen=True)
class Timer:
    rounds: int = ROUNDS
    clock: Clock = time.perf_counter_ns
    waited: Clock = time_without_a_core

    def __post_init__(self) -> None:
        object.__setattr__(self, "rounds", validate.whole("rounds", self.rounds, 2, MAX_ROUNDS))

    def time(self, work: Callable[[], int]) -> Timing:
        """`work` returns how many units it did."""
        began, waited = self.clock(), self.waited()
        units = work()
        waited = self.waited() - waited
        return Timing(units, np.array([self.clock() - began - waited]))

    def time_warm(self, work: Callable[[], int]) -> tuple[int, int]:
        """The units and time of the quicker of two goes, so that neither compiling nor cold caches count."""
        timing = min((self.time(work) for _ in range(2)), key=lambda timing: int(timing.laps[0]))
        return timing.units, int(timing.laps[0])

    def fill_slice(self, work: Callable[[int], int], least: int = 1, length: int = SLICE) -> tuple[int, float]:
        """The size at which `work` takes one slice, and its time per unit. Finding it is the warm-up."""
        size = least
        while True:
            units, elapsed = self.time_warm(partial(work, size))
            if elapsed >= length / 2:
                return max(least, round(size * length / elapsed)), elapsed / max(1, units)
            size *= 4 if elapsed < length / 8 else 2

    def interleave(self, probes: Sequence[Probe], advance: Callable[[int], object]) -> dict[Probe, list[Timing]]:
        """Each probe's timing for each round. The order is shuffled, so that no probe always follows another."""
        timings: dict[Probe, list[Timing]] = {probe: [] for probe in probes}
        shuffler = random.Random(0)
        for round_ in range(self.rounds):
            repeats: dict[Probe, list[Timing]] = {probe: [] for probe in probes}
            for _ in range(REPEATS):
                for probe in shuffler.sample(probes, len(probes)):
                    repeats[probe].append(probe(round_))
            for probe in probes:
                timings[probe].append(quickest(repeats[probe]))
            advance(1)
        return timings


def quickest(repeats: Sequence[Timing]) -> Timing:
    """Each part at its quickest. A tree that plays the same games differently each time keeps its first repeat."""
    first = repeats[0]
    alike = [each.laps for each in repeats if each.units == first.units and np.array_equal(each.visits, first.visits)]
    return first._replace(laps=np.min(alike, axis=0))


def typical_lap(timings: Sequence[Timing]) -> float:
    return float(np.median(np.concatenate([timing.laps for timing in timings])))


class Rate(NamedTuple):
    """Units per second, with a 95% interval."""

    value: float
    low: float
    high: float


NO_RATE = Rate(math.nan, math.nan, math.nan)


def rate(timings: Sequence[Timing], lap_cost: float = 0) -> Rate:
    """All units over all time. The interval is Student's, on the logarithm of that ratio, with rounds as the data."""
    from scipy.special import stdtrit

    units = np.array([timing.units for timing in timings], float)
    if not units.any():
        return NO_RATE
    times = np.array([net(timing.laps, lap_cost).sum() for timing in timings])
    residuals = units / units.mean() - times / times.mean()
    margin = math.exp(stdtrit(len(timings) - 1, 0.975) * residuals.std(ddof=1) / math.sqrt(len(timings)))
    value = SECOND * units.sum() / times.sum()
    return Rate(value, value / margin, value * margin)


def net(laps: NDArray[np.number], lap_cost: float) -> NDArray[np.float64]:
    """Laps less the timer's own cost. None is taken to be under a nanosecond."""
    return (laps.astype(np.float64) - lap_cost).clip(1)
