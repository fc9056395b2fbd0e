"""A node's numbers are data at run time, so that every node of one class and shape shares its compiled loop."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from arena.compiler.arithmetic import storage
from arena.compiler.values import Number, Table, View
from arena.trees.nodes import DecisionTreeNode

SIZE_CLASSES = (15, 10_000, 10_000_000, 2**31 - 1)
LONGEST_UNROLLED = 16
DEEPEST_UNROLLED = 3
Path = tuple[Any, ...]


class Whole(NamedTuple):
    low: int
    high: int


@dataclass(frozen=True)
class Series:
    kind: type
    items: tuple[Hashable, ...]


@dataclass(frozen=True)
class LongSeries:
    each: Whole


class Constant:
    """A value that is compiled in."""

    def __init__(self, value: object) -> None:
        self.value = value
        self._key = (type(value), value) if type(value) in (str, bool, int) else id(value)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self._key == other._key


A_CHILD = Constant(DecisionTreeNode())
"""Stands for any child, so that a loop does not depend on what is below its node."""


def shape(value: Any, known: Mapping[int, Hashable], depth: int = 0) -> Hashable:
    """All that the generated code may assume about an attribute. `known` has some shapes by their value's id."""
    if id(value) in known:
        return known[id(value)]
    if type(value) is float:
        return float
    if _fits(value):
        return _size_class(value, value)
    if type(value) in (tuple, list):
        if len(value) <= LONGEST_UNROLLED and depth < DEEPEST_UNROLLED:
            return Series(type(value), tuple(shape(item, known, depth + 1) for item in value))
        if len(value) > LONGEST_UNROLLED and all(map(_fits, value)):
            return LongSeries(_size_class(min(value), max(value)))
    return Constant(value)


def _fits(value: object) -> bool:
    return type(value) is int and abs(value) <= SIZE_CLASSES[-1]


def _size_class(low: int, high: int) -> Whole:
    size = next(size for size in SIZE_CLASSES if max(-low, high) <= size)
    return Whole(-size if low < 0 else min(low, 1), size)


class Parameters:
    """The parameters that one generated loop reads, and where in a node their values are found."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self._integers: list[tuple[str, Path]] = []
        self._reals: list[Path] = []

    def declare(self, of: Hashable, path: Path) -> Any:
        """What the attribute at `path`, which has the shape `of`, stands for in the generated code."""
        match of:
            case View():
                return of
            case Constant():
                return of.value
            case Whole():
                return self._integer("value", path, of)
            case Series():
                return of.kind(self.declare(item, (*path, index)) for index, item in enumerate(of.items))
            case LongSeries():
                sizes = Whole(1, SIZE_CLASSES[-1])
                return Table(self._integer("offset", path, sizes), self._integer("length", path, sizes), *of.each)
        self._reals.append(path)
        return self.scalar(f"reals[{len(self._reals) - 1}]", float, 0, 0)

    def scalar(self, expression: str, kind: type, low: int = 0, high: int = 1) -> Number:
        """A value that all games share, read once before the loop."""
        variable = Number(f"p{len(self.statements)}", kind, low, high)
        value = f"{storage(kind, low, high)}({expression})"
        self.statements.append(f"{variable.name} = " + (f"opaque({value})" if kind is int else value))
        return variable

    def values(self, attributes: Mapping[str, Any]) -> tuple[tuple[int, ...], tuple[float, ...]]:
        integers: list[int] = []
        tables: list[int] = []
        for part, path in self._integers:
            value: Any = reduce(getitem, path, attributes)
            if part == "offset":
                integers.append(len(self._integers) + len(tables))
                tables.extend(value)
            else:
                integers.append(len(value) if part == "length" else value)
        reals: list[Any] = [reduce(getitem, path, attributes) for path in self._reals]
        return (*integers, *tables), tuple(reals)

    def _integer(self, part: str, path: Path, bounds: Whole) -> Number:
        self._integers.append((part, path))
        return self.scalar(f"integers[{len(self._integers) - 1}]", int, *bounds)
