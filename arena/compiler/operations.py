"""What Python's operators do with values that need not be numbers."""

from collections.abc import Sequence
from enum import Enum
from functools import reduce
from itertools import islice
from typing import Any

from arena.compiler.arithmetic import (
    MAX_STATEMENTS,
    OPERATORS,
    Arithmetic,
    describe,
    fold,
    is_number,
    is_plain_member,
    number,
)
from arena.compiler.situation import Situation
from arena.compiler.values import Items, Number, Obstacle, Table, View

SEQUENCES = (tuple, list)
COLLECTIONS = (tuple, list, set, frozenset, dict, range)


def is_plain(value: object) -> bool:
    """Whether this is a constant on which Python's operators run nobody's code."""
    return value is None or type(value) in (bool, int, float, str)


def is_key(value: object) -> bool:
    """Whether this is a constant that a dictionary finds by `==`."""
    if type(value) is tuple:
        return all(map(is_key, value))
    return (is_plain(value) and value == value) or is_plain_member(value)


class Operations:
    def __init__(self, math: Arithmetic, situation: Situation) -> None:
        self.math, self.situation = math, situation

    def truth(self, value: Any) -> Any:
        if isinstance(value, Number):
            return value if value.kind is bool else self.math.compare("!=", value, 0)
        if isinstance(value, View):
            return value.present
        if is_plain(value) or is_plain_member(value) or type(value) in COLLECTIONS:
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
        if type(container) is dict:
            return self.entry(container, index, [])
        if (type(container) not in SEQUENCES and not isinstance(container, Table)) or number(index).kind is float:
            raise Obstacle(f"it looks up {describe(index)} in {describe(container)}")
        math, length = self.math, self.length(container)
        if length == 0:
            raise Obstacle("it may raise IndexError")
        index = math.select(math.compare("<", index, 0), math.binary("+", index, length), index)
        outside = math.either(math.compare("<", index, 0), math.compare(">=", index, length))
        math.raise_if(outside)
        if not isinstance(container, Table):
            return math.pick(index, self.items(container))
        inside = number(math.select(outside, 0, index))
        return math.let(f"integers[{container.offset.name} + {inside.name}]", int, container.low, container.high)

    def length(self, container: Any) -> Any:
        if isinstance(container, Table):
            return container.length
        if type(container) in (*COLLECTIONS, str):
            return len(container)
        raise Obstacle(f"it takes the length of {describe(container)}")

    def items(self, container: Any) -> Sequence[Any]:
        """What a loop over it meets."""
        if isinstance(container, Items):
            return container.values
        if type(container) not in (*SEQUENCES, range, dict, str):
            raise Obstacle(f"it loops over or unpacks {describe(container)}")
        if len(first := list(islice(container, MAX_STATEMENTS + 1))) > MAX_STATEMENTS:
            raise Obstacle("it is too long")
        return first

    def entry(self, table: Any, key: Any, otherwise: list[tuple[Any, Any]]) -> Any:
        """`table[key]`, where `otherwise` is empty, or holds the value for a missing key."""
        if type(table) is not dict or not all(map(is_key, table)) or not _is_hashable(key):
            raise Obstacle(f"it looks up {describe(key)} in {describe(table)}")
        options = [(self.compare("==", key, known), table[known]) for known in self.items(table)] + otherwise
        options = [(matches, value) for matches, value in options if matches is not False]
        if not options:
            raise Obstacle("it may raise KeyError")
        if not otherwise:
            self.math.raise_if(self.math.negate(reduce(self.math.either, (matches for matches, _ in options))))
        return self.math.first(options)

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
        if is_key(a) and is_key(b):
            return a == b
        for one, other in (a, b), (b, a):
            if isinstance(one, View) and one.role == "state" and is_plain(other):
                return self.situation.is_state(other)
            if one is None and isinstance(other, Number | View):
                return self._is(one, other)
        raise Obstacle(f"it compares {describe(a)} with {describe(b)}")

    def _contains(self, container: Any, value: Any) -> Any:
        if type(container) is type(value) is str:
            return value in container
        if type(container) not in COLLECTIONS or not (type(container) in SEQUENCES or _is_hashable(value)):
            raise Obstacle(f"it searches {describe(container)}")
        # Sorted, so that the same text is generated in every process.
        items = self.items(sorted(container, key=repr) if type(container) in (set, frozenset) else container)
        if any(number(item).kind is float and not is_key(item) for item in items if is_number(item)):
            raise Obstacle("it searches among floats")  # `in` finds a NaN by its identity
        return reduce(self.math.either, (self.compare("==", value, item) for item in items), False)


def _is_hashable(value: Any) -> bool:
    return all(map(_is_hashable, value)) if type(value) is tuple else isinstance(value, Number | View) or is_key(value)
