"""The search for parameters: races among settings that are drawn ever nearer to the best so far."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.search.confirmation import bounded
from arena.search.response import Point, Response

FEW_SETTINGS = 64
"""So many are all tried."""
RUNG_GROWTH = 4
FIRST_GAMES = {True: 512, False: 32}
MOST_MOVES = {True: 200_000_000, False: 5_000_000}
"""For one setting."""
LATTICE_POINTS = {True: 512, False: 32}
"""The last resort for a target. All three go by whether the entry is compiled."""
FINEST = 1 / 128
"""The smallest random step, as a share of a range."""
MOST_SECANT_STEPS = 24
ERRORS_IN_A_TOLERANCE = 5
CURVE_POINTS = 17


def tolerance(figure: str, target: float) -> float:
    """How near to its target a figure must come: 1% for turns, and 0.01 for a rate."""
    return 0.01 * (target if figure == "mean_turns" else 1)


class Tuner:
    """Without a target, it wants the fewest turns for a Wumpus, and the most for a hunter."""

    def __init__(self, response: Response) -> None:
        self.response, self.dimensions, self.rng = response, response.dimensions, Random(response.task.seed)
        self.is_exhaustive = (
            math.prod(each.span + 1 if each.is_whole else math.inf for each in self.dimensions) <= FEW_SETTINGS
        )
        built = response.admit(self._first_points())
        self.compiles = all(map(response.compiles, built))
        self.first = max(FIRST_GAMES[self.compiles] // len(response.task.matchups), FIRST_GAMES[self.compiles] // 8)
        self.best = response.require_any(response.extend(built, self.first))
        self.target: float | None = None

    def tune(self, target: float | None) -> Point:
        """`best` is the best so far at every moment."""
        response, radius = self.response, 0.25
        self.target, rivals = target, list(response.values)
        self.best = min(rivals, key=self._loss if target is None else lambda point: abs(response.mean(point) - target))
        while not self.is_exhaustive and radius > FINEST and response.allowance.used < 1:
            old = self.best
            self._race(rivals, min(int(self.first / radius), self.games_needed(old)))
            if target is not None and self._reach(target):
                return self.best
            radius *= 0.5 if self.best == old else 0.8
            rivals = response.admit(self._around(radius))
        if not response.allowance.is_late:
            self._race(list(response.values), self.games_needed(self.best))
            if target is not None and not self._reach(target) and self._is_straddled(target):
                self._race([*response.values, *response.admit(self._lattice())], self.games_needed(self.best))
                self._reach(target)
        return self.best

    def games_needed(self, point: Point) -> int:
        """For its figure to be known well within the tolerance, as far as that can be afforded."""
        response = self.response
        values = response.values[point]
        error = tolerance(response.figure, values.mean()) / ERRORS_IN_A_TOLERANCE
        moves = response.mean_turns[point] * sum(matchup.characters for matchup in response.task.matchups)
        return int(max(min(values.var() / error**2, MOST_MOVES[self.compiles] / moves), 8 * self.first))

    def curve(self, chosen: list[Point], index: int) -> pd.DataFrame:
        """The figure along one dimension, through the first of the chosen settings, on the search's own games."""
        response, through = self.response, chosen[0]
        line = [(*through[:index], each, *through[index + 1 :]) for each in self.dimensions[index].spread(CURVE_POINTS)]
        on_it = [each for each in chosen if (*each[:index], through[index], *each[index + 1 :]) == through]
        response.build(line)
        points = response.extend(sorted({*line, *on_it}), 4 * self.first)
        labels = [response.arguments(point)[index] for point in points]
        is_numeric = all(type(label) in (int, float) for label in labels)
        limits = (1, response.task.max_turns) if response.figure == "mean_turns" else (0, 1)
        rows = [
            (
                label if is_numeric else point[index] + 1,
                str(label),
                *bounded(response.values[point], *limits),
                point in on_it,
            )
            for point, label in zip(points, labels, strict=True)
        ]
        return pd.DataFrame(rows, columns=["x", "label", "value", "low", "high", "is_chosen"]).sort_values("x")

    def _estimate(self, point: Point, games: int | None = None) -> float:
        """The best setting's figure, which is known most closely, and the difference in the games that both played."""
        return self.response.mean(self.best) + float(self._differences(point, self.best, games).mean())

    def _differences(self, point: Point, other: Point, games: int | None = None) -> NDArray[np.float64]:
        own, others = self.response.values[point][:games], self.response.values[other][:games]
        return own[: len(others)] - others[: len(own)]

    def _loss(self, point: Point, games: int | None = None) -> float:
        if self.target is None:
            return self.response.task.sign * self.response.mean(point, games)
        return abs(self._estimate(point, games) - self.target)

    def _race(self, rivals: list[Point], most_games: int) -> None:
        """At each rung, at most a third go on. The best so far stays until the last."""
        games = self.first
        while True:
            runners = self.response.extend(list(dict.fromkeys([self.best, *rivals])), games)
            if self.best not in runners:
                self.best = self.response.require_any(runners)
            leader, *_ = ranked = sorted(runners, key=lambda point: self._loss(point, games))
            close = [point for point in ranked if point == leader or self._may_catch_up(point, leader, games)]
            rivals = [point for point in close[: max(3, len(ranked) // 3)] if point != self.best]
            if games >= most_games or not rivals:
                self.best = leader if rivals else self.best
                return
            games = min(games * RUNG_GROWTH, most_games)

    def _may_catch_up(self, point: Point, leader: Point, games: int) -> bool:
        lag = self._loss(point, games) - self._loss(leader, games)
        return lag < 2.5 * _error(self._differences(point, leader, games))

    def _reach(self, target: float) -> bool:
        """Secant steps, with more games whenever the miss is down to their noise. False if they get stuck."""
        response, near = self.response, tolerance(self.response.figure, target) / 4
        response.extend(response.admit(self._ends()), RUNG_GROWTH * self.first)
        for _ in range(MOST_SECANT_STEPS):
            values, miss = response.values[self.best], self._loss(self.best)
            if response.allowance.is_late:
                break
            games, needed, error = len(values), self.games_needed(self.best), _error(values)
            if miss < near and games >= 0.8 * needed:
                return True
            steps = [] if miss < max(near, error) and games < needed else [*self._secant(target)] or [*self._ends()]
            response.admit(steps)
            if steps := response.extend([each for each in steps if response.has_played_under(each, games)], games):
                self.best = min(*steps[::-1], self.best, key=self._loss)  # on a flat stretch, it moves on
            elif games < needed and miss < max(near, 4 * error):
                self.best = response.require_any(response.extend([self.best], min(RUNG_GROWTH * games, needed)))
            else:
                break
        return False

    def _is_straddled(self, target: float) -> bool:
        """Whether the best misses it, though there are settings on both sides: the response has steps."""
        means, missed = list(map(self.response.mean, self.response.values)), self._loss(self.best)
        return missed > tolerance(self.response.figure, target) / 2 and min(means) < target < max(means)

    def _lattice(self) -> Iterator[Point]:
        side = int(LATTICE_POINTS[self.compiles] ** (1 / len(self.dimensions)))
        return product(*(each.spread(side) for each in self.dimensions)) if side > 1 else iter(())

    def _first_points(self) -> Iterator[Point]:
        """The corners, which bracket most targets, and a Latin hypercube."""
        if self.is_exhaustive:
            yield from product(*(range(int(each.low), int(each.high) + 1) for each in self.dimensions))
            return
        count = 4 + 8 * len(self.dimensions)
        yield tuple(each.rounded(each.low + each.span / 2, 0.01) for each in self.dimensions)
        for corner in range(min(2 ** len(self.dimensions), count)):
            yield tuple(each.rounded(each[corner >> bit & 1], 1e-9) for bit, each in enumerate(self.dimensions))
        for ranks in zip(*(self.rng.sample(range(count), count) for _ in self.dimensions), strict=True):
            pairs = zip(self.dimensions, ranks, strict=True)
            yield tuple(each.rounded(each.low + each.span * (rank + 0.5) / count, 0.5 / count) for each, rank in pairs)

    def _around(self, radius: float) -> Iterator[Point]:
        """Each moves along some of the dimensions, so a setting at the edge of a range can stay there."""
        for number in range(2 + 4 * len(self.dimensions)):
            point = list(self.best)
            for index, each in enumerate(self.dimensions):
                if index == number % len(point) or self.rng.random() < 0.4:
                    step = self.rng.gauss(0, max(radius * each.span, each.is_whole))
                    point[index] = each.rounded(point[index] + step, radius / 8)
            yield tuple(point)

    def _ends(self) -> Iterator[Point]:
        """The best setting, moved to each end of each continuous range. They show a slope too slight to see nearby."""
        for index, (low, high, is_whole) in enumerate(self.dimensions):
            for end in () if is_whole else (low, high):
                yield *self.best[:index], float(end), *self.best[index + 1 :]

    def _secant(self, target: float) -> Iterator[Point]:
        """Where the line to the nearest setting that is clearly past the target should cross it."""
        here, spans = np.array(self.best), np.array([each.span or 1 for each in self.dimensions])
        needed = target - self.response.mean(self.best)
        gains = {point: self._differences(point, self.best) * np.sign(needed) for point in self.response.values}
        past = [point for point, gain in gains.items() if gain.mean() > max(abs(needed), 3 * _error(gain))]
        is_whole = np.array([each.is_whole for each in self.dimensions])
        # A line that changes no whole number can be followed exactly.
        costs = np.where(is_whole & ~is_whole.all(), len(here), 1 / spans)
        if other := min(past, key=lambda point: np.abs(point - here) @ costs, default=None):
            # While the miss is large, going halfway too keeps a cliff from slowing it to a creep.
            is_far = abs(needed) > max(
                4 * tolerance(self.response.figure, target), 3 * _error(self.response.values[self.best])
            )
            for share in [abs(needed) / gains[other].mean(), 0.5][: 1 + is_far]:
                step = share * (other - here)
                pairs, size = zip(self.dimensions, (here + step).tolist(), strict=True), np.abs(step / spans).max()
                yield tuple(each.rounded(value, max(size / 8, 1e-9)) for each, value in pairs)


def _error(values: NDArray[np.float64]) -> float:
    return float(values.std()) / math.sqrt(len(values))
