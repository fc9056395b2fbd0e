"""Branches. Each is compiled in turn, and the local variables are merged where they meet again."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from arena.compiler.code import Code, number, storage
from arena.compiler.values import (
    Choice,
    Condition,
    Number,
    Obstacle,
    Value,
    WouldRaise,
    family,
    fields_of,
    from_fields,
    is_scalar,
    options_of,
)

MAX_OPTIONS = 64


class End(NamedTuple):
    """Where some games have got to, their local variables there, and the value that they bring."""

    path: Condition
    names: dict[Hashable, Value]
    value: Value = None


class DeadEnd(Exception):
    """No game gets to the end of the expression being compiled."""


class Flow(Code):
    def __init__(self) -> None:
        super().__init__()
        self.names: dict[Hashable, Value] = {}
        """The local variables of all the functions that are running."""
        self.jumps: list[tuple[object, End]] = []
        """The games that have left by `return`, `break` or `continue`, each with a label for where to."""
        self.allocations: dict[Hashable, int] = {}
        """How many containers each statement has made."""

    def jump(self, label: object, value: Value = None) -> None:
        self.jumps.append((label, End(self.path, dict(self.names), value)))
        self.path = False

    def block(self, label: object, run: Callable[[], object]) -> Value:
        """Go on with the games that get through `run`, and those that jump to this label. Returns their value."""
        before, jumps = self.path, len(self.jumps)
        self.attempt(run)
        ends = [end for to, end in self.jumps if to is label] + [End(self.path, self.names)]
        self.jumps = [jump for jump in self.jumps if jump[0] is not label]
        return self._join([(end.path, end) for end in ends], before, jumps)

    def branch(self, condition: Condition, yes: Callable[[], Value], no: Callable[[], Value] = lambda: None) -> Value:
        return self.cases([(condition, yes), (self.negate(condition), no)])

    def each(self, value: Value, use: Callable[[Value], Value]) -> Value:
        """`use(value)`, for each value that a Choice may have."""
        if not isinstance(value, Choice):
            return use(value)
        return self.cases([(condition, partial(use, option)) for condition, option in value.options])

    def cases(self, cases: Iterable[tuple[Condition, Callable[[], Value]]]) -> Value:
        """In each game, exactly one of the conditions must be true."""
        before, names = self.path, self.names
        taken = [(path, condition, run) for condition, run in cases if (path := self.both(before, condition))]
        if len(taken) == 1:
            return taken[0][2]()
        ends, jumps = [], len(self.jumps)
        for path, condition, run in taken:
            self.path, self.names = path, dict(names)
            value = self.attempt(run)
            ends.append((condition, End(self.path, self.names, value)))
        return self._join(ends, before, jumps)

    def attempt(self, run: Callable[[], Value]) -> Value:
        """`run()`, which may end the path."""
        try:
            return run()
        except WouldRaise:
            if self.path is True:
                raise
            self.doubt_if(True)
        except DeadEnd:
            pass
        self.path = False
        return None

    def select(self, condition: Condition, yes: Value, no: Value) -> Value:
        if isinstance(condition, bool):
            return yes if condition else no
        if yes is no:
            return yes
        sides = [{family(value): (when, value) for when, value in options_of(side)} for side in (yes, no)]
        options = []
        for key in sides[0] | sides[1]:
            (if_yes, a), (if_no, b) = (side.get(key) or (False, other[key][1]) for side, other in (sides, sides[::-1]))
            options.append((self._select_number(condition, if_yes, if_no), self._select_alike(condition, a, b)))
        return self.choice(options)

    def choice(self, options: Iterable[tuple[Condition, Value]]) -> Value:
        possible = tuple(option for option in options if option[0] is not False)
        if len(possible) > MAX_OPTIONS:
            raise Obstacle(f"it chooses among more than {MAX_OPTIONS} values that are not numbers")
        return Choice(possible) if len(possible) > 1 else possible[0][1]

    def first(self, options: Sequence[tuple[Condition, Value]]) -> Value:
        """Of these (condition, value) pairs, the value of the first that holds, or else of the last."""
        *earlier, (_, value) = options
        for condition, option in reversed(earlier):
            value = self.select(condition, option, value)
        return value

    def _select_alike(self, condition: Number, yes: Value, no: Value) -> Value:
        if yes is no:
            return yes
        if (fields := fields_of(yes)) is not None:
            pairs = zip(fields, fields_of(no) or (), strict=True)
            return from_fields(type(yes), [self.select(condition, *pair) for pair in pairs])
        return self._select_number(condition, yes, no) if is_scalar(yes) else yes

    def _select_number(self, condition: Number, yes: Value, no: Value) -> Value:
        a, b = number(yes), number(no)
        if a == b:
            return yes
        if a.kind is b.kind is bool and bool in (type(yes), type(no)):
            if isinstance(no, bool):
                return self.either(self.negate(condition), yes) if no else self.both(condition, yes)
            return self.either(condition, no) if yes else self.both(self.negate(condition), no)
        kind = a.kind if a.kind is b.kind else float if float in (a.kind, b.kind) else int
        low, high = min(a.low, b.low), max(a.high, b.high)
        cast = storage(kind, low, high)
        choice = f"select({condition.name}, {self.cast(a.name, cast)}, {self.cast(b.name, cast)})"
        merged = self.let(choice, kind, low, high, is_typed=True)
        return replace(merged, dtype=a.dtype)

    def _join(self, ends: list[tuple[Condition, End]], before: Condition, jumps: int) -> Value:
        """A variable that some of the games lack has no value afterwards."""
        ends = [(condition, end) for condition, end in ends if end.path is not False]
        if not ends:
            self.path = False
            raise DeadEnd
        # Games that have raised may as well come along, since their answers are not used.
        self.path = before if len(self.jumps) == jumps else reduce(self.either, (end.path for _, end in ends))
        shared = [name for name in ends[0][1].names if all(name in end.names for _, end in ends)]
        self.names = {name: self.first([(when, end.names[name]) for when, end in ends]) for name in shared}
        return self.first([(when, end.value) for when, end in ends])
