"""The search for parameters: races among settings that are drawn ever nearer to the best so far."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np
import pandas as pd

from arena.errors import InputError
from arena.search.confirmation import bounded
from arena.search.response import Point, Response

FEW_SETTINGS = 64
"""So many are all tried."""
RUNG_GROWTH = 4
FIRST_GAMES = {True: 512, False: 32}
MOST_MOVES = {True: 200_000_000, False: 2_000_000}
"""For one setting. Both go by whether it is compiled."""
FINEST = {True: 1 / 8192, False: 1 / 128}
"""The smallest step, as a share of a range, by whether there is a target."""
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
        if not response.extend(built, self.first):
            raise InputError(f"no setting can be played: {next(iter(response.failures.values()))}")
        self.target: float | None = None
        self.best = next(iter(response.values))

    def tune(self, target: float | None) -> Point:
        """`best` is the best so far at every moment."""
        self.target, radius = target, 0.25
        self.best = min(self.response.values, key=self._loss)
        rivals = list(self.response.values)
        while not self.is_exhaustive and radius > FINEST[target is not None] and self.response.allowance.used < 1:
            old = self.best
            self._race(rivals, min(int(self.first / radius), self.games_needed(old)))
            if self._is_on_target():
                return self.best
            radius *= 0.5 if self.best == old else 0.8
            rivals = self.response.admit([*self._between(radius), *self._around(radius)])
        if self.response.allowance.is_late:
            return self.best
        self._race(list(self.response.values), self.games_needed(self.best))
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

    def _loss(self, point: Point, games: int | None = None) -> float:
        mean = self.response.mean(point, games)
        return self.response.task.sign * mean if self.target is None else abs(mean - self.target)

    def _race(self, rivals: list[Point], most_games: int) -> None:
        """At each rung, at most a third go on. The best so far stays until the last."""
        games = self.first
        while True:
            runners = self.response.extend(list(dict.fromkeys([self.best, *rivals])), games)
            if not runners:
                self.best = min(self.response.values, key=self._loss, default=self.best)
                return
            leader, *_ = ranked = sorted(runners, key=lambda point: self._loss(point, games))
            close = [point for point in ranked if point == leader or self._may_catch_up(point, leader, games)]
            rivals = [point for point in close[: max(3, len(ranked) // 3)] if point != self.best]
            if games >= most_games or not rivals or self.best not in runners:
                self.best = leader if rivals else self.best
                return
            games = min(games * RUNG_GROWTH, most_games)

    def _may_catch_up(self, point: Point, leader: Point, games: int) -> bool:
        own, leaders = (self.response.values[each][:games] for each in (point, leader))
        spread = (own - leaders).std() if self.target is None else own.std() + leaders.std()
        return bool(self._loss(point, games) - self._loss(leader, games) < 2.5 * spread / math.sqrt(games))

    def _is_on_target(self) -> bool:
        def is_near() -> bool:
            assert self.target is not None
            return self._loss(self.best) < tolerance(self.response.figure, self.target) / 4

        if self.target is None or not is_near():
            return False
        return bool(self.response.extend([self.best], self.games_needed(self.best))) and is_near()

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

    def _between(self, radius: float) -> Iterator[Point]:
        """On the line to the nearest setting on the target's other side: where it should cross, and halfway."""
        if self.target is None:
            return
        errors = {point: self.response.mean(point) - self.target for point in self.response.values}
        here, spans = np.array(self.best), np.array([each.span or 1 for each in self.dimensions])
        across = [point for point, error in errors.items() if error * errors[self.best] < 0]
        if other := min(across, key=lambda point: np.abs((point - here) / spans).sum(), default=None):
            gap = float(np.abs((other - here) / spans).max())
            for share in errors[self.best] / (errors[self.best] - errors[other]), 0.5:
                pairs = zip(self.dimensions, (here + share * (other - here)).tolist(), strict=True)
                yield tuple(each.rounded(value, min(gap, radius) / 32) for each, value in pairs)
