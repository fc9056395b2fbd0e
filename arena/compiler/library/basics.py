"""The few things that the library can't say in plain Python."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from arena.compiler import numpy_numbers
from arena.compiler.shapes import SHORT
from arena.compiler.values import Model, Number, Obstacle, Value, describe, primitive

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

CAPACITY = SHORT
"""The most items in a list, set or dictionary that changes. A game that needs more is left to Python."""


class Stored(Model):
    """A container that changes. Its attributes hold variables, which its methods read and assign as usual."""

    kind: type
    original: Value = None
    """The object that it stands for, if that was there before the game."""

    @property
    def noun(self) -> str:  # type: ignore[override]
        return "an array" if self.kind.__name__ == "ndarray" else f"a {self.kind.__name__}"


@primitive
def refuse(_: Interpreter, reason: str, *values: Value) -> None:
    raise Obstacle(reason.format(*map(describe, values)))


@primitive
def whole(run: Interpreter, value: Value) -> Value:
    """As `operator.index`."""
    return run.math.each(value, lambda option: run.math.binary("+", numpy_numbers.index(option), 0))


@primitive
def bounded(run: Interpreter, value: Value, high: int = CAPACITY) -> Value:
    """A count that must be from 0 to `high`. Saying so keeps its type narrow."""
    return run.math.within(value, 0, high)


@primitive
def position(run: Interpreter, index: Value, length: Value) -> Value:
    """Where `index`, which may count from the end, points."""
    math, index = run.math, whole.write(run, index)
    if isinstance(length, Number) and length.low > 0 and math.divisors.get(index) == length:
        return index
    index = math.select(math.compare("<", index, 0), math.binary("+", index, length), index)
    is_outside = math.either(math.compare("<", index, 0), math.compare(">=", index, length))
    math.raise_if(is_outside)
    inside = math.select(is_outside, 0, index)
    most = length.high if isinstance(length, Number) else length
    if not isinstance(inside, Number):
        return inside
    return replace(inside, low=0, high=max(0, min(inside.high, most - 1)))


@primitive
def same(run: Interpreter, a: Value, b: Value) -> Value:
    """Equality, as containers test it."""
    return run.comparisons.same(a, b)


@primitive
def is_one_of(run: Interpreter, value: Value, *kinds: type) -> Value:
    return run.each(value, lambda one: (one.kind if isinstance(one, Stored | Number) else type(one)) in kinds)


@primitive
def item_at(run: Interpreter, items: Value, index: Value) -> Value:
    """What a loop over a sequence meets at this index."""

    def item(sequence: Value) -> Value:
        if isinstance(sequence, dict) or getattr(sequence, "is_keyed", False):
            raise Obstacle(f"it takes the items of {describe(sequence)} by their number")
        return run.items.item(sequence, index)

    return run.each(items, item)


@primitive
def picked(run: Interpreter, options: tuple[Value, ...], index: Value) -> Value:
    return run.math.pick(index, options)
