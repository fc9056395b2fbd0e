"""What Python's operators and built-in functions do with values that need not be numbers."""

import math
from enum import Enum
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any

from arena.compiler.arithmetic import OPERATORS, Arithmetic, describe, fold, is_number, number
from arena.compiler.situation import Situation
from arena.compiler.values import Method, Number, Obstacle, Super, Symbolic, Table, View
from arena.trees.nodes import DecisionTreeNode

SEQUENCES = (tuple, list)
COLLECTIONS = (tuple, list, set, frozenset, dict)
MISSING = object()


def is_plain(value: object) -> bool:
    """Whether this is a constant on which Python's operators run nobody's code."""
    return value is None or type(value) in (bool, int, float, str)


class Operations:
    def __init__(self, math: Arithmetic, situation: Situation) -> None:
        self.math, self.situation = math, situation

    def truth(self, value: Any) -> Any:
        if isinstance(value, Number):
            return value if value.kind is bool else self.math.compare("!=", value, 0)
        if isinstance(value, View):
            return value.present
        if is_plain(value) or type(value) in COLLECTIONS:
            return bool(value)
        raise Obstacle(f"it tests {describe(value)}")

    def compare(self, symbol: str, a: Any, b: Any) -> Any:
        if symbol in ("is not", "not in"):
            return self.math.negate(self.compare("is" if symbol == "is not" else "in", a, b))
        if symbol == "is":
            return self._is(a, b)
        if symbol == "in":
            return self._contains(b, a)
        if is_number(a) and is_number(b):
            return self.math.compare(symbol, a, b)
        if is_plain(a) and is_plain(b):
            return fold(OPERATORS[symbol], a, b)
        if symbol in ("==", "!="):
            return self._equal(a, b) if symbol == "==" else self.math.negate(self._equal(a, b))
        raise Obstacle(f"it compares {describe(a)} with {describe(b)}")

    def item(self, container: Any, index: Any) -> Any:
        if type(container) in (*SEQUENCES, str, dict) and is_plain(index):
            return fold(container.__getitem__, index)
        if (type(container) not in SEQUENCES and not isinstance(container, Table)) or number(index).kind is float:
            raise Obstacle(f"it looks up {describe(index)} in {describe(container)}")
        math, length = self.math, self.length(container)
        if length == 0:
            raise Obstacle("it may raise IndexError")
        index = math.select(math.compare("<", index, 0), math.binary("+", index, length), index)
        outside = math.either(math.compare("<", index, 0), math.compare(">=", index, length))
        math.raise_if(outside)
        if not isinstance(container, Table):
            return math.pick(index, container)
        inside = number(math.select(outside, 0, index))
        return math.let(f"integers[{container.offset.name} + {inside.name}]", int, container.low, container.high)

    def length(self, container: Any) -> Any:
        if isinstance(container, Table):
            return container.length
        if type(container) in (*COLLECTIONS, str):
            return len(container)
        raise Obstacle(f"it takes the length of {describe(container)}")

    def call_built_in(self, function: Any, arguments: list[Any]) -> Any:
        """The result, or MISSING if the function is not one that can be compiled."""
        if function is min or function is max:
            return self._extreme("<" if function is min else ">", arguments)
        for known, operation in (
            (abs, self.math.absolute),
            (math.sqrt, self.math.square_root),
            (len, self.length),
            (bool, self.truth),
            (int, self._int),
            (float, lambda value: self.math.binary("*", value, 1.0)),
        ):
            if function is known and len(arguments) == 1:
                return operation(arguments[0])
        return MISSING

    def _extreme(self, better: str, arguments: list[Any]) -> Any:
        values = arguments[0] if len(arguments) == 1 else arguments
        if type(values) not in SEQUENCES or not values:
            return MISSING
        return reduce(lambda best, rival: self.math.select(self.math.compare(better, rival, best), rival, best), values)

    def _int(self, value: Any) -> Any:
        if not isinstance(value, Number):
            return fold(int, value) if is_plain(value) else MISSING
        return MISSING if value.kind is float else self.math.binary("+", value, 0)

    def _is(self, a: Any, b: Any) -> Any:
        if a is None or b is None:
            other = b if a is None else a
            return self.math.negate(other.present) if isinstance(other, View) else other is None
        if isinstance(a, Enum | bool) and isinstance(b, Enum | bool):
            return a is b
        raise Obstacle("it uses `is` with something other than None")

    def _equal(self, a: Any, b: Any) -> Any:
        if type(a) is type(b) and type(a) in SEQUENCES:
            if len(a) != len(b):
                return False
            return reduce(self.math.both, (self.compare("==", *pair) for pair in zip(a, b, strict=True)), True)
        for one, other in (a, b), (b, a):
            if isinstance(one, View) and one.role == "state" and is_plain(other):
                return self.situation.is_state(other)
            if one is None and isinstance(other, Number | View):
                return self._is(one, other)
        raise Obstacle(f"it compares {describe(a)} with {describe(b)}")

    def _contains(self, container: Any, value: Any) -> Any:
        if type(container) is type(value) is str:
            return value in container
        if type(container) not in COLLECTIONS:
            raise Obstacle(f"it searches {describe(container)}")
        return reduce(self.math.either, (self.compare("==", value, item) for item in container), False)


def class_attribute(owner: Any, name: str) -> Any:
    """What the class of `owner` has under this name, found without running any code."""
    classes = type(owner.owner if isinstance(owner, Super) else owner).__mro__
    if isinstance(owner, Super):
        classes = classes[classes.index(owner.after) + 1 :]
    elif isinstance(owner, type):
        classes = owner.__mro__
    return next((vars(kind)[name] for kind in classes if name in vars(kind)), MISSING)


def has_plain_attributes(owner: Any, node: DecisionTreeNode) -> bool:
    """Whether reading an attribute of this does nothing but look it up."""
    if isinstance(owner, Super | ModuleType | type):
        return True
    if isinstance(owner, Symbolic | Method | FunctionType) or (
        isinstance(owner, DecisionTreeNode) and owner is not node
    ):
        return False
    return class_attribute(owner, "__getattribute__") is vars(object)["__getattribute__"]
