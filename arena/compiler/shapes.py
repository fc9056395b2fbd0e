"""The shape of a variable: every kind of value that it may hold, and how those are spread over plain numbers.

A variable that is None or a pair takes three numbers: a tag that says which, and the pair's two.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.compiler.arithmetic import LARGEST, Arithmetic
from arena.compiler.code import number
from arena.compiler.flow import MAX_OPTIONS
from arena.compiler.values import Number, Obstacle, Value, family, fields_of, from_fields, is_scalar, options_of

SHORT, LONG = 10_000, 2**30 - 1
"""Bounds grow in these steps. A sum of two such numbers still fits 16 bits, or 32."""
DEEPEST = 4


class Slot(NamedTuple):
    """One number of a shape. Its bounds include 0, which is what unused lanes hold."""

    kind: type
    low: int = 0
    high: int = 1
    dtype: type | None = None

    def widened(self, by: Number) -> "Slot":
        kind = self.kind if self.kind is by.kind else float if float in (self.kind, by.kind) else int
        if kind is bool:
            return self
        return Slot(kind, -_step_up(max(-self.low, -by.low)), _step_up(max(self.high, by.high)), self.dtype)


class Fields(NamedTuple):
    kind: type
    fields: tuple["Shape", ...]


@dataclass(frozen=True, eq=False)
class Constant:
    """A value that is compiled in."""

    value: Value

    def __hash__(self) -> int:
        return hash(self._key())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self._key() == other._key()

    def _key(self) -> Hashable:
        return (id(type(self.value)), self.value) if type(self.value) in (str, bool, int) else id(self.value)


Shape = dict[Hashable, Slot | Fields | Constant]
"""By the family of the values. It is never changed in place."""


def _step_up(size: int) -> int:
    """A counter stops at LONG, where its overflow is checked for. Only what is far larger takes 64 bits."""
    return 0 if size <= 0 else SHORT if size <= SHORT else LONG if size <= 2 * LONG else LARGEST


def widened(shape: Shape, value: Value, depth: int = 0) -> Shape:
    """The shape, with room for this value too."""
    shape = dict(shape)
    for _, option in options_of(value):
        old = shape.get(key := family(option))
        if is_scalar(option):
            new = number(option)
            shape[key] = (old if isinstance(old, Slot) else Slot(new.kind, dtype=new.dtype)).widened(new)
        elif (fields := fields_of(option)) is not None:
            olds = old.fields if isinstance(old, Fields) else ({},) * len(fields)
            shape[key] = Fields(type(option), tuple(widened(*pair, depth + 1) for pair in zip(olds, fields)))  # noqa: B905
        else:
            shape.setdefault(key, Constant(option))
    if depth > DEEPEST or len(shape) > MAX_OPTIONS or sum(isinstance(each, Fields) for each in shape.values()) > 8:
        raise Obstacle("it keeps too many kinds of value in one variable, such as a tuple that grows")
    return shape


def parts(shape: Shape) -> list[Slot]:
    found = [Slot(int, 0, len(shape) - 1)] if len(shape) > 1 else []
    for option in shape.values():
        if isinstance(option, Slot):
            found.append(option)
        elif isinstance(option, Fields):
            found += [part for field in option.fields for part in parts(field)]
    return found


def split(math: Arithmetic, shape: Shape, value: Value) -> list[Value]:
    """The number for each part, of a value that the shape has room for."""
    given = {family(option): (condition, option) for condition, option in options_of(value)}
    tags = [(given[key][0], tag) for tag, key in enumerate(shape) if key in given]
    numbers = [math.first(tags)] if len(shape) > 1 else []
    for key, option in shape.items():
        if key not in given:
            numbers += [0] * len(parts({key: option}))
        elif isinstance(option, Slot):
            numbers.append(math.within(given[key][1], option.low, option.high))
        elif isinstance(option, Fields):
            for field, part in zip(option.fields, fields_of(given[key][1]) or (), strict=True):
                numbers += split(math, field, part)
    return numbers


def assembled(math: Arithmetic, shape: Shape, numbers: Iterator[Number]) -> Value:
    """The inverse of `split`."""
    conditions: list[Value] = [True]
    if len(shape) > 1:
        tag = next(numbers)
        conditions = [math.compare("==", tag, index) for index in range(len(shape))]
        if len(shape) == 2:
            conditions[1] = math.negate(conditions[0])
    values = []
    for option in shape.values():
        if isinstance(option, Slot):
            values.append(replace(next(numbers), dtype=option.dtype))
        elif isinstance(option, Fields):
            values.append(from_fields(option.kind, [assembled(math, field, numbers) for field in option.fields]))
        else:
            values.append(option.value)
    return math.choice(zip(conditions, values, strict=True))


def constants_in(value: Value) -> Iterator[Value]:
    """What a value holds besides numbers."""
    for _, option in options_of(value):
        if (fields := fields_of(option)) is not None:
            for field in fields:
                yield from constants_in(field)
        elif not is_scalar(option):
            yield option
