"""How a figure responds to an entry's parameters. Every setting plays the same games, and none plays a game twice."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.entries.sweeps import Axis, OpenEntry, Span
from arena.entries.tree import Entry
from arena.errors import InputError
from arena.search.task import Allowance, GameScores, Task, Team

Point = tuple[float, ...]
"""A setting: the value of each range, and the position in each list."""


class Dimension(NamedTuple):
    low: float
    high: float
    is_whole: bool

    @classmethod
    def of(cls, axis: Axis) -> "Dimension":
        values = axis.values
        return (
            cls(values.low, values.high, values.is_whole) if isinstance(values, Span) else cls(0, len(values) - 1, True)
        )

    @property
    def span(self) -> float:
        return self.high - self.low

    def rounded(self, value: float, share: float) -> float:
        """To the fewest digits that move it by no more than that share of the span."""
        digits = 0 if self.is_whole or not self.span else math.ceil(-math.log10(2 * share * self.span))
        value = min(max(round(value, digits), self.low), self.high)
        return int(value) if self.is_whole else float(value)

    def spread(self, count: int) -> list[float]:
        """So many values or fewer, from end to end."""
        return list(
            dict.fromkeys(self.rounded(self.low + self.span * n / (count - 1), 0.1 / count) for n in range(count))
        )


class Response:
    def __init__(self, task: Task, sweep: OpenEntry, figure: str, allowance: Allowance) -> None:
        self.task, self.sweep, self.figure, self.allowance = task, sweep, figure, allowance
        self.dimensions = list(map(Dimension.of, sweep.axes))
        self.values: dict[Point, NDArray[np.float64]] = {}
        """For each setting that plays, its figure in each game so far."""
        self.failures: dict[Point, str] = {}
        self.mean_turns: dict[Point, float] = {}
        self._teams: dict[Point, Team] = {}

    def arguments(self, point: Point) -> list[object]:
        pairs = zip(self.sweep.axes, point, strict=True)
        return [each if isinstance(axis.values, Span) else axis.values[int(each)].value for axis, each in pairs]

    def entry(self, point: Point) -> Entry:
        return self.sweep.entry(self.arguments(point))

    def admit(self, points: Iterable[Point]) -> list[Point]:
        """Those that are new, and can be built, as far as the allowance goes."""
        new = self._new(points)
        new = new[: int(min(len(new), self.allowance.candidates - self.allowance.tried))]
        self.build(new)
        self.allowance.spend(len(new))
        return [point for point in new if point in self._teams]

    def build(self, points: Iterable[Point]) -> None:
        self.task.map(self._build, self._new(points))

    def compiles(self, point: Point) -> bool:
        return self.task.compiles(self._teams[point])

    def extend(self, points: Sequence[Point], games: int) -> list[Point]:
        """Play each up to so many games, and return those that did not raise."""
        done = {point: len(self.values.get(point, ())) for point in points if point not in self.failures}
        for first in sorted({count for count in done.values() if count < games}):
            group = [point for point, count in done.items() if count == first]
            played = self.task.play_each([self._teams[point] for point in group], range(first, games))
            for point, scores in zip(group, played, strict=True):
                if isinstance(scores, GameScores):
                    self.values[point] = np.append(self.values.get(point, []), scores.figure(self.figure))
                    self.mean_turns[point] = float(scores.turns.mean())
                else:
                    self.failures[point] = str(scores)
                    self.values.pop(point, None)
        return [point for point in points if point in self.values]

    def has_played_under(self, point: Point, games: int) -> bool:
        return point in self._teams and len(self.values.get(point, ())) < games

    def require_any(self, preferred: Sequence[Point]) -> Point:
        """The first of these, or else any setting that has not failed."""
        if not self.values:
            raise InputError(f"no setting can be played: {self.failures[min(self.failures)]}")
        return next(iter(preferred or self.values))

    def mean(self, point: Point, games: int | None = None) -> float:
        return float(self.values[point][:games].mean())

    def _new(self, points: Iterable[Point]) -> list[Point]:
        return [point for point in dict.fromkeys(points) if point not in self._teams and point not in self.failures]

    def _build(self, point: Point) -> None:
        try:
            self._teams[point] = self.task.team(self.entry(point).trees)
        except InputError as error:
            self.failures[point] = str(error)
