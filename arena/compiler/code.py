"""The statements of one node's loop. Every branch is computed, and conditions say for which games each counts."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import NamedTuple

from arena.compiler.values import Condition, Number, Obstacle, Value, WouldRaise, describe, is_number

MAX_STATEMENTS = 1500
"""Numba takes one or two milliseconds for each."""
EXACT_IN_FLOAT64 = 2**53
HERE = Number("here", bool)
"""True in the games that are at the node."""
VARIABLE = re.compile(r"\bv\d+\b")


class Statement(NamedTuple):
    depth: int
    text: str
    sets: str | None
    """None for one that is kept for its effect."""


def number(value: Value) -> Number:
    """A variable as it is, and a constant as a literal."""
    if isinstance(value, Number):
        return value
    if type(value) is float:
        return Number(f"({value!r})", float, 0, 0)
    if not is_number(value):
        raise WouldRaise(TypeError) if value is None else Obstacle(f"it uses {describe(value)} as a number")
    value = value if type(value) is bool else int(value)
    storage(int, value, value)
    return Number(repr(value), type(value), int(value), int(value))


def storage(kind: type, low: int, high: int) -> str:
    """The narrowest type that holds these values."""
    if max(-low, high) >= EXACT_IN_FLOAT64:
        raise Obstacle("it uses a whole number of 2**53 or more")
    if kind is not int:
        return "boolean" if kind is bool else "float64"
    return next(f"int{bits}" for bits in (16, 32, 64) if -(2 ** (bits - 1)) <= low and high < 2 ** (bits - 1))


class Code:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.path: Condition = True
        """True in the games that take the branch being compiled."""
        self.raised: Condition = False
        """True in the games where Python would have raised by now."""
        self.blinded: Condition = False
        """True in the games where the method has ended by reading a position that the fog hides."""
        self.unsure: Condition = False
        """True in the games where the code may no longer be doing what Python would. They are played again there."""
        self.is_scalar = False
        """Whether the loop takes one game at a time, and so can skip those that are not at the node."""
        self.depth = 0
        """How many loops the next statement is in."""
        self.loops = 0
        """How many have begun. Memory that was read before a loop may have changed by its second round."""
        self.computed: dict[Hashable, Number] = {}
        self._names = (f"v{serial}" for serial in count())
        self._types = {HERE.name: "boolean"}
        self._opposites: dict[Number, Number] = {}
        self._implied: dict[Number, frozenset[Number]] = {}

    def let(
        self, expression: str, kind: type, low: int = 0, high: int = 1, version: Hashable = None, is_typed: bool = False
    ) -> Number:
        """An expression is computed once for each `version` of the memory that it reads. `is_typed` spares a cast."""
        if (expression, version) not in self.computed:
            self.computed[expression, version] = self.variable(expression, kind, low, high, is_typed)
        return self.computed[expression, version]

    def variable(
        self, expression: str, kind: type, low: int = 0, high: int = 1, is_typed: bool = False, has_effect: bool = False
    ) -> Number:
        new = Number(next(self._names), kind, low, high)
        cast = self._types[new.name] = storage(kind, low, high)
        self.emit(
            f"{new.name} = {expression if is_typed else self.cast(expression, cast)}", None if has_effect else new.name
        )
        return new

    def cast(self, expression: str, to: str) -> str:
        """Numba spends most of its time on calls, so a variable that has the type already is not cast."""
        return expression if self._types.get(expression) == to else f"{to}({expression})"

    def emit(self, text: str, sets: str | None = None) -> None:
        if len(self.statements) >= 20 * MAX_STATEMENTS:
            raise Obstacle("it is too long")
        self.statements.append(Statement(self.depth, text, sets))

    def lines(self) -> list[str]:
        """Without what no effect depends on, and numbered afresh, so that like nodes give the same text."""
        inputs: defaultdict[str | None, list[str]] = defaultdict(list)
        for statement in self.statements:
            inputs[statement.sets] += VARIABLE.findall(statement.text)
        needed: set[str | None] = set()
        waiting: list[str | None] = [None]
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed.add(name)
                waiting += inputs[name]
        kept = ["    " * depth + text for depth, text, sets in self.statements if sets in needed]
        if len(kept) > MAX_STATEMENTS:
            raise Obstacle("it is too long")
        names: dict[str, str] = {}
        return [VARIABLE.sub(lambda found: names.setdefault(found[0], f"v{len(names)}"), line) for line in kept]

    def running(self) -> Condition:
        """True in the games where Python is carrying out the present statement."""
        return self.both(self.path, self.negate(self.blinded))

    def effective(self) -> str:
        """The condition for an effect, such as a store, as text."""
        return number(self.both(HERE, self.running())).name

    def raise_if(self, condition: Condition) -> None:
        if condition is not False:
            self.raised = self.either(self.raised, self.both(self.running(), condition))

    def doubt_if(self, condition: Condition) -> None:
        if condition is not False:
            self.unsure = self.either(self.unsure, self.both(self.running(), condition))

    def blind_if(self, condition: Condition) -> None:
        self.blinded = self.either(self.blinded, self.both(self.path, condition))

    def both(self, a: Condition, b: Condition) -> Condition:
        if isinstance(a, bool):
            return a and b
        if isinstance(b, bool):
            return b and a
        from_a, from_b = self._implications(a), self._implications(b)
        if any(self._opposites.get(each) in from_a for each in from_b):
            return False
        if b in from_a or a in from_b:
            return a if b in from_a else b
        return self._implying(self.let(f"{a.name} & {b.name}", bool, is_typed=True), from_a | from_b)

    def either(self, a: Condition, b: Condition) -> Condition:
        if isinstance(a, bool):
            return a or b
        if isinstance(b, bool):
            return b or a
        from_a, from_b = self._implications(a), self._implications(b)
        if self._opposites.get(a) == b:
            return True
        if b in from_a or a in from_b:
            return b if b in from_a else a
        return self._implying(self.let(f"{a.name} | {b.name}", bool, is_typed=True), from_a & from_b)

    def negate(self, a: Condition) -> Condition:
        if isinstance(a, bool):
            return not a
        if a not in self._opposites:
            opposite = self.let(f"not {a.name}", bool, is_typed=True)
            self._opposites[a], self._opposites[opposite] = opposite, a
        return self._opposites[a]

    def _implications(self, condition: Number) -> frozenset[Number]:
        """The conditions that are true wherever this one is. They rule out branches, as after `if x is None`."""
        return self._implied.get(condition) or frozenset([condition])

    def _implying(self, condition: Number, others: Iterable[Number]) -> Number:
        self._implied[condition] = frozenset([condition, *others])
        return condition
