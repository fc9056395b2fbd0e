"""Truth, and what Python's comparisons do with values that need not be numbers."""

from __future__ import annotations

from enum import Enum
from functools import partial
from typing import TYPE_CHECKING

from arena.compiler import numpy_numbers
from arena.compiler.arithmetic import OPERATORS
from arena.compiler.library import sequences, world
from arena.compiler.library.arrays import NumpyArray
from arena.compiler.library.basics import Stored
from arena.compiler.values import (
    Condition,
    Method,
    Model,
    Number,
    Obstacle,
    Symbolic,
    Value,
    View,
    WouldRaise,
    describe,
    fold,
    in_class,
    is_key,
    is_number,
    is_plain,
    is_plain_member,
    is_tuple,
)

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter


class Comparisons:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math = run, run.math

    def truth(self, value: Value) -> Condition:
        condition: Condition = self.run.each(value, self._truth)
        return condition

    def compare(self, symbol: str, a: Value, b: Value) -> Value:
        if symbol in ("is not", "not in"):
            return self.math.negate(self.compare("is" if symbol == "is not" else "in", a, b))
        if symbol == "in":
            return self.run.items.contains(b, a)
        return self.run.each_pair(a, b, self._is if symbol == "is" else partial(self._compare, symbol))

    def same(self, a: Value, b: Value) -> Condition:
        """Containers take anything to equal itself, even a NaN."""

        def one(left: Value, right: Value) -> Condition:
            if is_number(left) and not (is_key(left) or getattr(left, "kind", float) is not float):
                self.math.doubt_if(self.math.compare("!=", left, left))
            return self.truth(self._compare("==", left, right))

        condition: Condition = self.run.each_pair(a, b, one)
        return condition

    def _truth(self, value: Value) -> Value:
        if isinstance(value, Number):
            return numpy_numbers.bare(value) if value.kind is bool else self.math.compare("!=", value, 0)
        if isinstance(value, View):
            return value.present
        if is_plain(value) or is_plain_member(value):
            return bool(value)
        if hasattr(type(value), "__bool__") and not isinstance(value, range):
            return self.truth(self.run.call_special(value, "__bool__", "tests"))
        if hasattr(type(value), "__len__"):
            return self.truth(self.run.items.length(value))
        if isinstance(value, Model) and type(value) not in (world.WorldMember, world.Copy, world.Name):
            raise Obstacle(f"it tests {describe(value)}")
        return True

    def _compare(self, symbol: str, a: Value, b: Value) -> Value:
        if is_number(a) and is_number(b):
            if numpy_numbers.dtype_of(a) or numpy_numbers.dtype_of(b):
                return numpy_numbers.operate(self.math, symbol, a, b)
            return self.math.compare(symbol, a, b)
        if is_key(a) and is_key(b):
            return fold(OPERATORS[symbol], a, b)
        if symbol in ("==", "!="):
            return self._equal(a, b) if symbol == "==" else self.math.negate(self._equal(a, b))
        if (is_tuple(a) and is_tuple(b)) or type(a) is type(b) is list:
            return self._in_order(symbol, a, b)
        if _is_simple(a) and _is_simple(b):
            raise WouldRaise(TypeError)
        raise Obstacle(f"it compares {describe(a)} with {describe(b)}")

    def _in_order(self, symbol: str, a: Value, b: Value) -> Value:
        if not a or not b:
            return OPERATORS[symbol](len(a), len(b))
        return self.math.branch(
            self.same(a[0], b[0]),
            lambda: self._in_order(symbol, a[1:], b[1:]),
            lambda: self.compare(symbol, a[0], b[0]),
        )

    def _equal(self, a: Value, b: Value) -> Value:
        if (is_tuple(a) and is_tuple(b)) or type(a) is type(b) is list:
            holds: Condition = len(a) == len(b)
            for pair in zip(a, b, strict=False):
                holds = holds and self.math.both(holds, self.same(*pair))
            return holds
        if _is_list(a) and _is_list(b):
            return self.run.call(sequences.equal, a, b, truth=True)
        for one, other in (a, b), (b, a):
            if isinstance(one, View) and one.role == "state" and is_plain(other):
                return self.run.situation.is_state(other)
            if isinstance(one, View) and other is not None and (data := self.run.as_data(one)) is not one:
                return self.compare("==", data, other)
            if isinstance(one, world.Name):
                if isinstance(other, world.Name) and type(one) is type(other) is world.Name:
                    return self.math.compare("==", one._number, other._number)
                return world.of_name(self.run, one, OPERATORS["=="], other)
            if (
                one is None
                and isinstance(other, View | Stored | Number | world.Copy)
                and not isinstance(other, NumpyArray)
            ):
                return self._is(one, other)
        spreads = any(numpy_numbers.dtype_of(one) and (is_tuple(two) or _is_list(two)) for one, two in ((a, b), (b, a)))
        if not spreads and all(_is_simple(each) or _is_list(each) for each in (a, b)):
            return False
        if all(_is_simple(each) or _is_equal_only_to_itself(each) for each in (a, b)):
            return not (_is_simple(a) or _is_simple(b)) and self._is(a, b)
        raise Obstacle(f"it compares {describe(a)} with {describe(b)}")

    def _is(self, a: Value, b: Value) -> Value:
        for one, other in (a, b), (b, a):
            if one is None and isinstance(other, View):
                return self.math.negate(other.present)
            if one is None or one is ... or (isinstance(one, Enum) and not isinstance(other, View)):
                return one is other
            if isinstance(one, bool) and isinstance(other, Number) and other.kind is bool and not other.dtype:
                return other if one else self.math.negate(other)
            if isinstance(one, bool) and not isinstance(other, Number):
                return one is other
        if isinstance(a, world.WorldMember) or isinstance(b, world.WorldMember):
            return world.is_same_character(self.run, a, b)
        if all(isinstance(each, View) and each.role in ("me", "target") for each in (a, b)):
            return a == b
        if all(_is_equal_only_to_itself(each) and not isinstance(each, Symbolic) for each in (a, b)):
            self.run.parameters.is_particular = True
            return a is b
        raise Obstacle(f"it uses `is` with {describe(a)} and {describe(b)}")


def _is_list(value: Value) -> bool:
    return type(value) is list or (isinstance(value, Stored) and value.kind is list)


def _is_simple(value: Value) -> bool:
    return is_number(value) or is_plain(value) or is_plain_member(value) or is_tuple(value)


def _is_equal_only_to_itself(value: Value) -> bool:
    if isinstance(value, Symbolic | Method):
        return isinstance(value, View | world.WorldMember)
    return in_class(type(value), "__eq__") is vars(object)["__eq__"]
