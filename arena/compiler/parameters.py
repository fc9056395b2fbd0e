"""A node's numbers are data at run time, so that every node of one class and shape shares its compiled loop."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from arena.compiler.code import storage
from arena.compiler.library.sequences import Route
from arena.compiler.shapes import Constant
from arena.compiler.values import Number, Value, View

SIZE_CLASSES = (15, 10_000, 10_000_000, 2**31 - 1)
LONGEST_UNROLLED = 16
DEEPEST_UNROLLED = 3
LENGTHS = (8, 16, 64)
Path = tuple[Value, ...]


class Whole(NamedTuple):
    low: int
    high: int


@dataclass(frozen=True)
class ShortTuple:
    items: tuple[Hashable, ...]


@dataclass(frozen=True)
class Padded:
    """A tuple of like items that is only indexed, as a route is. Its length is data too."""

    item: Hashable
    length: int


def shape(value: Value, known: Mapping[int, Hashable], room: int = 0, depth: int = 0) -> Hashable:
    """All that the generated code may assume about an attribute. `known` has some shapes by their value's id.

    Whole numbers up to `room` all have one shape.
    """
    if id(value) in known:
        return known[id(value)]
    if type(value) is float:
        return float
    if type(value) is int and abs(value) <= SIZE_CLASSES[-1]:
        size = next(size for size in SIZE_CLASSES if max(abs(value), room) <= size)
        return Whole(-size if value < 0 else 0 if depth else min(value, 1), size)
    if type(value) is tuple and len(value) <= LONGEST_UNROLLED and depth < DEEPEST_UNROLLED:
        return ShortTuple(tuple(shape(item, known, room, depth + 1) for item in value))
    return Constant(value)


def padded_shape(value: Value, room: int) -> Padded | None:
    if type(value) is not tuple or not 0 < len(value) <= LENGTHS[-1]:
        return None
    shapes: set[Value] = {shape(item, {}, room, 1) for item in value}
    item, *others = [max(shapes)] if all(isinstance(each, Whole) and not each.low for each in shapes) else shapes
    is_data = all(isinstance(part, Whole) for part in (item.items if isinstance(item, ShortTuple) else [item]))
    return Padded(item, next(length for length in LENGTHS if len(value) <= length)) if is_data and not others else None


class Parameters:
    """The parameters that one generated loop reads, and where in a node their values are found."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.is_particular = False
        """Whether the loop and its parameters hold only for the very node that they were made for."""
        self._integers: list[Path] = []
        self._reals: list[Path] = []

    def declare(self, of: Hashable, path: Path) -> Value:
        """What the attribute at `path`, which has the shape `of`, stands for in the generated code."""
        match of:
            case View():
                return of
            case Constant():
                return of.value
            case Whole():
                return self._integer(path, of)
            case ShortTuple():
                return tuple(self.declare(item, (*path, index)) for index, item in enumerate(of.items))
            case Padded():
                items = tuple(self.declare(of.item, (*path, index)) for index in range(of.length))
                return Route(items, self._integer((*path, len), Whole(1, of.length)))
        self._reals.append(path)
        return self.scalar(f"reals[{len(self._reals) - 1}]", float, 0, 0)

    def scalar(self, expression: str, kind: type, low: int = 0, high: int = 1) -> Number:
        """A value that all games share, read once before the loop."""
        variable = Number(f"p{len(self.statements)}", kind, low, high)
        value = f"{storage(kind, low, high)}({expression})"
        self.statements.append(f"{variable.name} = " + (f"opaque({value})" if kind is int else value))
        return variable

    def values(self, attributes: Mapping[str, Value]) -> tuple[tuple[int, ...], tuple[float, ...]]:
        def found(path: Path) -> Value:
            return reduce(_part, path, attributes)

        return tuple(map(found, self._integers)), tuple(map(found, self._reals))

    def _integer(self, path: Path, bounds: Whole) -> Number:
        self._integers.append(path)
        return self.scalar(f"integers[{len(self._integers) - 1}]", int, *bounds)


def _part(whole: Value, step: Value) -> Value:
    """A route is padded with its last item."""
    return len(whole) if step is len else whole[min(step, len(whole) - 1) if type(whole) is tuple else step]
