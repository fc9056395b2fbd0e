"""Intervals and tests. Every function works on many rows at once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from arena.stats import betting
from arena.stats.betting import Floats

ALPHA = 0.05
POWER = 0.8
FEWEST_GAMES = 30
FEWEST_INFORMATIVE = 10
RARE = 0.05
ROUNDING = 1e-12
SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Sample:
    """Bounded quantities, one to a row, each seen once in every game."""

    games: float
    mean: Floats
    squares: Floats
    """The sum of squared deviations from the mean; likewise `fourths`."""
    fourths: Floats
    least: Floats
    """The least value that the rules allow; likewise `most`."""
    most: Floats

    def __getitem__(self, rows: Any) -> Sample:
        columns = self.mean, self.squares, self.fourths, self.least, self.most
        return Sample(self.games, *(column[rows] for column in columns))

    @cached_property
    def is_constant(self) -> NDArray[np.bool_]:
        return np.asarray(self.squares <= self.games * (ROUNDING * self.most) ** 2)

    @cached_property
    def suits_t(self) -> NDArray[np.bool_]:
        """Student's t fails when there are few games, or when a few rare ones make most of the spread."""
        # If k games differ from all the rest by one amount, this is about k.
        informative = self.squares**2 / np.where(self.is_constant, np.inf, self.fourths)
        return (informative > min(FEWEST_INFORMATIVE, RARE * self.games)) & (self.games >= FEWEST_GAMES)

    @property
    def method(self) -> NDArray[np.str_]:
        return np.where(self.suits_t, "t", "bounded")

    def interval(self) -> tuple[Floats, Floats]:
        by_t = special.stdtrit(self._freedom, 1 - ALPHA / 2) * self._standard_error
        below, above = (
            np.where(self.suits_t, by_t, betting.margin(self.games, room, self.squares, ALPHA / 2))
            for room in (self.mean - self.least, self.most - self.mean)
        )
        return np.maximum(self.mean - below, self.least), np.minimum(self.mean + above, self.most)

    def p_value(self) -> Floats:
        """Two-sided, against a mean of zero. It is under ALPHA when the interval leaves out zero."""
        lead = np.abs(self.mean)
        by_t = special.stdtr(self._freedom, -lead / np.where(self.suits_t, self._standard_error, 1))
        by_bet = betting.p_value(self.games, lead, self.squares, np.where(self.mean > 0, -self.least, self.most))
        return (2 * np.where(self.suits_t, by_t, by_bet)).clip(SMALLEST_P, 1)

    def games_needed(self, tests: int, most_games: int) -> Floats:
        """Games like these that would give a verdict with probability POWER, among so many tests; or infinity."""
        alpha = ALPHA / tests
        # A mean smaller by this factor is one that the new games would exceed with that probability.
        caution = 1 / (1 + special.ndtri(POWER) / special.ndtri(1 - alpha / 2))
        needed, times = np.full(len(self.mean), np.inf), 1.0
        while times * self.games <= most_games and np.isinf(needed[self.mean != 0]).any():
            times *= 1.2
            sums = {"squares": self.squares * times, "fourths": self.fourths * times}
            longer = replace(self, games=self.games * times, mean=self.mean * caution, **sums)
            needed = np.where(longer.p_value() < alpha, np.minimum(needed, longer.games), needed)
        return needed

    @property
    def _freedom(self) -> float:
        return max(self.games - 1.0, 1)

    @property
    def _standard_error(self) -> Floats:
        return np.sqrt(self.squares / self._freedom / self.games)


class Spread:
    """Gathers a Sample, some games at a time, around means that are already known."""

    def __init__(self, mean: Floats, least: Floats | float, most: Floats | float) -> None:
        self._mean, self._least, self._most = np.broadcast_arrays(mean, np.float64(least), np.float64(most))
        self._games, self._sums = 0, np.zeros((2, len(mean)))

    def add(self, values: NDArray[Any]) -> None:
        """One row for each mean, one column for each game."""
        squares = np.square(values - self._mean[:, np.newaxis])
        for total, terms in zip(self._sums, (squares, np.square(squares)), strict=True):
            terms[:, 0] += total
            total[:] = sum_in_order(terms)
        self._games += values.shape[1]

    def sample(self) -> Sample:
        return Sample(self._games, self._mean, self._sums[0], self._sums[1], self._least, self._most)


def sum_in_order(terms: Floats) -> Floats:
    """Along axis 1. NumPy's own sum groups its terms, so its last digit would depend on how games are cut up."""
    return (terms.cumsum(axis=1) if terms.shape[1] > 1 else terms)[:, -1]


def wilson(successes: NDArray[np.int64], trials: int) -> tuple[Floats, Floats]:
    z = special.ndtri(1 - ALPHA / 2)

    def lower(count: NDArray[np.int64]) -> Floats:
        rate = count / trials
        # This form is exactly 0 when there is no success.
        return np.asarray(count * rate / (count + z * z / 2 + z * np.sqrt(count * (1 - rate) + z * z / 4)))

    return lower(successes), 1 - lower(trials - successes)


def holm(p_values: Floats) -> Floats:
    """Adjusted so that the chance of any false verdict among them is at most ALPHA, however they are correlated."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
