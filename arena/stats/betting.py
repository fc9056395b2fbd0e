"""A test and a bound for the mean of any variable that never falls below a floor, valid for any number of games.

To test a claimed mean m, stake a share s of one's wealth on each game: wealth is multiplied by 1 + s·y, where
y = (x − m) / (m − floor). If the true mean is at most m the bet has no edge, so wealth reaches 1/p with probability
at most p. Since log(1 + s·y) ≥ s·y − penalty(s)·y², the mean and the sum of squares are enough to bound the wealth.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# No one stake suits all data, so several are tried, each with its share of the chance of error.
_RUNGS = np.arange(8)[:, np.newaxis]
STAKES = 0.9 / 3.0**_RUNGS
SHARES = 0.5 ** (_RUNGS + 1)
PENALTIES = -np.log1p(-STAKES) - STAKES


def p_value(games: float, lead: Floats, squares: Floats, stake: Floats) -> Floats:
    """One-sided, for a sample whose mean is `lead` above a claim that is itself `stake` above the floor."""
    with np.errstate(divide="ignore", invalid="ignore"):
        gain = STAKES * games * lead / stake - PENALTIES * (squares + games * lead**2) / stake**2
    best = np.where(stake > 0, gain + np.log(SHARES), 0).max(axis=0)
    return np.asarray(np.exp(-np.maximum(best, 0)))


def margin(games: float, height: Floats, squares: Floats, alpha: float) -> Floats:
    """The least `lead` at which `p_value` is `alpha`, for a sample whose mean is `height` above the floor."""
    with np.errstate(divide="ignore", invalid="ignore"):
        # The gain is quadratic in y's mean.
        spread = PENALTIES * squares / height**2
        a, b, c = PENALTIES * games + spread, STAKES * games - 2 * spread, spread - np.log(alpha * SHARES)
        y = 2 * c / (b + np.sqrt(b * b - 4 * a * c))
        return np.asarray(height * np.where(y > 0, y / (1 + y), 1).min(axis=0))
