"""A search's result, measured on games that the search never saw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.search.task import GameScores
from arena.stats.inference import ALPHA, Sample, wilson

FIGURES = ("mean_turns", "capture_rate", "exit_rate")


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def columns(self, name: str) -> dict[str, float]:
        return dict(zip((name, f"{name}_low", f"{name}_high"), self, strict=True))


def estimate(scores: GameScores, figure: str, max_turns: int) -> Estimate:
    values = scores.figure(figure)
    if figure == "mean_turns" or len(scores.turns) > 1:
        return bounded(values, *((1, max_turns) if figure == "mean_turns" else (0, 1)))
    low, high = wilson(np.array([round(values.sum())]), len(values))
    return Estimate(float(values.mean()), float(low[0]), float(high[0]))


def confirmed(scores: GameScores, baseline: GameScores, max_turns: int) -> dict[str, float | str]:
    """The columns that a tournament would give it, with the paired difference from the baseline."""
    row: dict[str, float | str] = {"games": scores.turns.shape[1]}
    for figure in FIGURES:
        row |= estimate(scores, figure, max_turns).columns(figure)
    paired = Sample.of(scores.figure("mean_turns") - baseline.figure("mean_turns"), 1 - max_turns, max_turns - 1)
    verdict = "unclear" if paired.p_value()[0] >= ALPHA else "faster" if paired.mean[0] < 0 else "slower"
    return row | _estimate(paired).columns("difference") | {"verdict": verdict}


def bounded(values: NDArray[np.float64], least: int, most: int) -> Estimate:
    return _estimate(Sample.of(values, least, most))


def _estimate(sample: Sample) -> Estimate:
    low, high = sample.interval()
    return Estimate(float(sample.mean[0]), float(low[0]), float(high[0]))
