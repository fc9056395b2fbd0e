"""The functions of Python's own that can be compiled."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from arena.compiler.arithmetic import describe, fold, number
from arena.compiler.operations import Operations, is_plain
from arena.compiler.values import Items, Number, Obstacle
from arena.limits import MAX_GRID


class Functions:
    def __init__(self, operations: Operations) -> None:
        self.operations, self.math = operations, operations.math
        self._known: dict[Any, tuple[Callable[..., Any], Sequence[int]]] = {
            # Each with the numbers of arguments that it may take.
            abs: (self.math.absolute, [1]),
            bool: (operations.truth, [1]),
            int: (self._int, [1]),
            float: (self._float, [1]),
            len: (operations.length, [1]),
            range: (self._range, [1, 2, 3]),
            min: (lambda *values: self.extreme(min, values, lambda value: value), range(1, 256)),
            max: (lambda *values: self.extreme(max, values, lambda value: value), range(1, 256)),
            sum: (self._sum, [1]),
            any: (lambda values: reduce(self.math.either, self._truths(values), False), [1]),
            all: (lambda values: reduce(self.math.both, self._truths(values), True), [1]),
            math.sqrt: (self.math.square_root, [1]),
            math.hypot: (self._hypot, [2]),
            math.dist: (self._dist, [2]),
            dict.get: (self._get, [2, 3]),
            dict.items: (lambda table: Items(tuple(fold(dict.items, table))), [1]),
            dict.keys: (lambda table: Items(tuple(fold(dict.keys, table))), [1]),
            dict.values: (lambda table: Items(tuple(fold(dict.values, table))), [1]),
        }

    def call(self, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        for known, (operation, counts) in self._known.items():
            if function is known and len(arguments) in counts and not keywords:
                return operation(*arguments)
        raise Obstacle(f"it calls {getattr(function, '__name__', describe(function))}()")

    def extreme(self, function: Any, arguments: Sequence[Any], key: Callable[[Any], Any]) -> Any:
        """`min` or `max`. The first of equals wins."""
        values = self.operations.items(arguments[0]) if len(arguments) == 1 else arguments
        if not values:
            raise Obstacle("it may raise ValueError")
        best = key(values[0]), values[0]
        for value in values[1:]:
            rival = key(value), value
            best = self.math.select(self.math.compare("<" if function is min else ">", rival[0], best[0]), rival, best)
        return best[1]

    def _truths(self, values: Any) -> list[Any]:
        return [self.operations.truth(value) for value in self.operations.items(values)]

    def _int(self, value: Any) -> Any:
        if is_plain(value):
            return fold(int, value)
        return self.math.binary("+", _whole(value, "int"), 0)

    def _float(self, value: Any) -> Any:
        return fold(float, value) if is_plain(value) else self.math.binary("*", value, 1.0)

    def _range(self, *bounds: Any) -> Any:
        if not all(map(is_plain, bounds)):
            raise Obstacle("it calls range() with a parameter or a position, not a constant")
        return fold(range, *bounds)

    def _sum(self, values: Any) -> Any:
        # Python adds floats with a correction that depends on its version.
        terms = (_whole(value, "sum") for value in self.operations.items(values))
        return reduce(lambda total, term: self.math.binary("+", total, term), terms, 0)

    def _hypot(self, *sides: Any) -> Any:
        """For whole sides of these sizes, Python's answer is the square root of the exact sum."""
        if any(max(-side.low, side.high) > MAX_GRID for side in (number(_whole(side, "hypot")) for side in sides)):
            raise Obstacle("it calls hypot() with a side that may be longer than a grid")
        return self.math.square_root(self.math.binary("+", *(self.math.binary("*", side, side) for side in sides)))

    def _dist(self, *points: Any) -> Any:
        if any(type(point) not in (tuple, list) or len(point) != 2 for point in points):
            raise Obstacle("it calls dist() with something other than two pairs")
        return self._hypot(*(self.math.binary("-", *pair) for pair in zip(*points, strict=True)))

    def _get(self, table: Any, key: Any, default: Any = None) -> Any:
        return self.operations.entry(table, key, [(True, default)])


def _whole(value: Any, function: str) -> Number | int:
    if number(value).kind is float:
        raise Obstacle(f"it calls {function}() with a float")
    return value  # type: ignore[no-any-return]
