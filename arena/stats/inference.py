"""Intervals and tests. Every function works on many rows at once.

A mean's interval is Gaffke's bound, which needs only that the games are independent and their values bounded. Its upper
end is a quantile of the sample's mean under uniform Dirichlet weights, with one more observation at the upper limit:
the allowance for a kind of game that the sample has missed. The lower end is the same, mirrored.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from arena.settings.values import Settings

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]

METHOD = "bounded"
ALPHA = 0.05
POWER = 0.8
SMALLEST_P = 1e-300
FIRST_LOOK = 128


@dataclass(frozen=True)
class Sample:
    """Bounded quantities, one to a row, each seen once in every game."""

    games: float
    mean: Floats
    variance: Floats
    third_low: Floats
    third_high: Floats
    """Bounds on the third central moment. They are equal where it is known."""
    least: Floats
    most: Floats
    """The range that the rules allow."""

    @classmethod
    def of(cls, values: ArrayLike, least: float, most: float) -> Sample:
        """From a row of values for each quantity, with a column for each game."""
        table = np.atleast_2d(values)
        mean = table.mean(axis=1)
        deviations = table - mean[:, np.newaxis]
        squares = np.square(deviations)
        third = (squares * deviations).mean(axis=1)
        limits = np.full_like(mean, least), np.full_like(mean, most)
        return cls(table.shape[1], mean, squares.mean(axis=1), third, third, *limits)

    def __getitem__(self, rows: Rows | Flags | slice) -> Sample:
        columns = self.mean, self.variance, self.third_low, self.third_high, self.least, self.most
        return Sample(self.games, *(column[rows] for column in columns))

    def __neg__(self) -> Sample:
        return Sample(self.games, -self.mean, self.variance, -self.third_high, -self.third_low, -self.most, -self.least)

    def interval(self, alpha: float = ALPHA) -> tuple[Floats, Floats]:
        return -(-self)._upper_bound(alpha / 2), self._upper_bound(alpha / 2)

    def p_value(self) -> Floats:
        """Two-sided, against a mean of zero. It is under ALPHA when the interval leaves out zero."""
        return _two_sided(np.minimum(self._chance_of_reaching(0), (-self)._chance_of_reaching(0)))

    def p_within(self, margin: float) -> Floats:
        """Against a mean that is `margin` or more from zero. It is under ALPHA when the interval is inside that."""
        return _two_sided(np.maximum(self._chance_of_reaching(margin), (-self)._chance_of_reaching(margin)))

    def p_by_t(self) -> Floats:
        """What `p_value` would be with no allowance for unseen games. It explains a verdict, and never gives one."""
        freedom = self.games - 1
        with np.errstate(divide="ignore", invalid="ignore"):
            t = np.abs(self.mean) / np.sqrt(self.variance / freedom)
        return _two_sided(np.nan_to_num(special.stdtr(freedom, -t), nan=1))

    def games_needed(self, alpha: float, most_games: int) -> Floats:
        """Games like these that would give a p-value under `alpha` with probability POWER; or infinity."""
        # A mean smaller by this factor is one that the new games would exceed with that probability.
        caution = 1 / (1 + special.ndtri(POWER) / special.ndtri(1 - alpha / 2))
        needed, longer = np.full(len(self.mean), np.inf), replace(self, mean=self.mean * caution)
        while longer.games <= most_games and np.isinf(needed[self.mean != 0]).any():
            longer = replace(longer, games=longer.games * 1.2)
            needed = np.where(longer.p_value() < alpha, np.minimum(needed, longer.games), needed)
        return needed

    def _upper_bound(self, alpha: float) -> Floats:
        start, span, a, b = self._beta()
        without_spread = self.mean - (self.most - self.mean) * np.expm1(np.log(alpha) / max(self.games, 1))
        bound: Floats = np.fmax(start + span * special.betaincinv(a, b, 1 - alpha), without_spread)
        return np.minimum(bound, self.most)

    def _chance_of_reaching(self, value: float) -> Floats:
        """The `alpha` at which `_upper_bound` is this value."""
        start, span, a, b = self._beta()
        with np.errstate(divide="ignore", invalid="ignore"):
            chance = special.betainc(b, a, (1 - (value - start) / span).clip(0, 1))
            without_spread = ((self.most - value) / (self.most - self.mean)).clip(0, 1) ** self.games
        return np.select([value <= self.mean, value > self.most], [1, 0], np.fmax(chance, without_spread))

    def _beta(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The weighted mean, as `start + span * Beta(a, b)`; NaN if every value is at the limit.

        That is exact for observations of two values, so ours are replaced by the two-valued ones with the same first
        three moments. Far out, this tail can be lighter than that of the extra observation alone, which is exact for a
        sample without spread, so the callers take the heavier of the two.
        """
        count = self.games + 1
        shift = (self.most - self.mean) / count
        extra = self.games * shift
        second = (self.games * (self.variance + shift**2) + extra**2) / count
        third = (self.games * (self.third_high - 3 * self.variance * shift - shift**3) + extra**3) / count
        with np.errstate(divide="ignore", invalid="ignore"):
            lean = third / second
            span = np.sqrt(lean**2 + 4 * second)
            rarer = 2 * second / (span * (span + np.abs(lean)))  # the rarer value's share, without cancellation
        high, low = np.where(lean > 0, [rarer, 1 - rarer], [1 - rarer, rarer])
        return self.mean + shift - high * span, span, count * high, count * low


def greatest_third_moment(variance: Floats, reach: Floats) -> Floats:
    """Of values that are at most `reach` above their mean."""
    return variance * (reach - np.divide(variance, reach, out=np.zeros_like(reach), where=reach > 0))


def _two_sided(p_values: Floats) -> Floats:
    return (2 * p_values).clip(SMALLEST_P, 1)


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


def looks(games: int) -> list[int]:
    """The numbers of games, short of `games`, after which a run that plays until it is sure may stop."""
    return [FIRST_LOOK << look for look in range(((games - 1) // FIRST_LOOK).bit_length())]


def look_penalty(settings: Settings, games: int) -> float:
    """The factor on p-values after so many games. Its reciprocals, over any number of looks, add up to less than 1."""
    earlier = len(looks(games))
    return (earlier + 5) * (earlier + 6) / 5 if settings.until_sure else 1
