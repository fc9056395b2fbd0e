"""Weighted sums of several matchups' turns, taken game by game, so that the luck they share is allowed for."""

import numpy as np

from arena.stats.inference import Floats, Rows, Sample, greatest_third_moment
from arena.stats.tally import Tally
from arena.stats.totals import GAMES_PER_BATCH


def weighted_sums(tally: Tally, rows: Rows, weights: Floats, mean: Floats) -> Sample:
    """Each sum has a row of matchups and a row of their weights. The caller knows its mean without rounding."""

    def greatest(signed: Floats, low: Floats | int, high: Floats | int) -> Floats:
        return np.asarray((signed * np.where(signed > 0, high, low)).sum(axis=1))

    variance = _variance(tally, rows, weights, mean) if len(rows) else np.zeros(0)
    # Third moments would need every triple of matchups, so each end of an interval assumes the worst for it.
    shortest, longest = (each[rows] for each in tally.extremes)
    third_high = greatest_third_moment(variance, greatest(weights, shortest, longest) - mean)
    third_low = -greatest_third_moment(variance, greatest(-weights, shortest, longest) + mean)
    least, most = -greatest(-weights, 1, tally.max_turns), greatest(weights, 1, tally.max_turns)
    return Sample(tally.games, mean, variance, third_low, third_high, np.minimum(least, mean), np.maximum(most, mean))


def _variance(tally: Tally, rows: Rows, weights: Floats, mean: Floats) -> Floats:
    if tally.totals.products is None:
        return _variance_from_games(tally, rows, weights, mean)
    products = tally.totals.products[rows[:, :, np.newaxis], rows[:, np.newaxis]].astype(float)
    means = tally.sample.mean[rows]
    covariances = products / tally.games - means[:, :, np.newaxis] * means[:, np.newaxis]
    return np.asarray(np.einsum("ki,kij,kj->k", weights, covariances, weights).clip(0))


def _variance_from_games(tally: Tally, rows: Rows, weights: Floats, mean: Floats) -> Floats:
    squares, width = np.zeros(len(rows)), max(16, GAMES_PER_BATCH // rows.size)
    for games, turns in tally.read_again():
        for left in range(0, len(games), width):
            sums = _sum_in_order(turns[rows, left : left + width] * weights[:, :, np.newaxis])
            squares = _sum_in_order(np.column_stack([squares, np.square(sums - mean[:, np.newaxis])]))
    return squares / tally.games


def _sum_in_order(terms: Floats) -> Floats:
    """Along axis 1. NumPy's own sum groups its terms, so its last digit would depend on how games are cut up."""
    return terms.cumsum(axis=1)[:, -1]
