"""The items of any container: to index, count, search and loop over.

Python's own containers are constants here, though the items of one that is made in play need not be. Those that change
have been replaced by their models.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import EnumType
from functools import partial, reduce
from typing import TYPE_CHECKING

from arena.compiler import numpy_numbers, tables
from arena.compiler.library import sequences, world
from arena.compiler.library.basics import item_at, position
from arena.compiler.parameters import LONGEST_UNROLLED
from arena.compiler.scopes import Generator
from arena.compiler.values import (
    UNSET,
    Choice,
    Condition,
    Model,
    Number,
    Obstacle,
    Value,
    WouldRaise,
    describe,
    fold,
    is_key,
    is_number,
    is_plain,
    is_plain_member,
    is_tuple,
    options_of,
)
from arena.compiler.variables import Variable

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

MAX_COPIES = 64
"""Of the innermost body, when loops are unrolled."""


def is_sequence(value: Value) -> bool:
    return is_tuple(value) or type(value) in (list, str, range)


class Items:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math = run, run.math
        self._copies = 1

    def item(self, container: Value, index: Value) -> Value:
        return self._on(container, lambda one: self._item(one, index))

    def length(self, container: Value) -> Value:
        return self._on(container, self._length)

    def contains(self, container: Value, value: Value) -> Value:
        return self._on(container, lambda one: self._contains(one, value))

    def iterate(self, container: Value, body: Callable[[Value], object]) -> None:
        self._on(container, lambda one: self._iterate(one, body))

    def fixed(self, container: Value) -> Sequence[Value]:
        """All the items, whose number must not vary."""
        if isinstance(container, Choice) or not is_sequence(found := self.run.containers.collected(container)):
            raise Obstacle(f"it needs a fixed number of items from {describe(container)}")
        return list(found)

    def unpacked(self, container: Value, count: int) -> tuple[Value, ...]:
        def unpack(one: Value) -> tuple[Value, ...]:
            items = one if is_sequence(one) else self.run.containers.collected(one)
            wrong = self.math.compare("!=", self.length(items), count)
            if wrong is True:
                raise WouldRaise(ValueError)
            self.math.raise_if(wrong)
            return tuple(item_at.write(self.run, items, index) for index in range(count))

        return tuple(self._on(container, unpack))

    def _on(self, container: Value, use: Callable[[Value], Value]) -> Value:
        def checked(one: Value) -> Value:
            if one is None or is_number(one):
                raise WouldRaise(TypeError)
            return use(one)

        return self.run.each(container, lambda one: self.run.each(self.run.as_data(one), checked))

    def _item(self, container: Value, index: Value) -> Value:
        run = self.run
        if isinstance(container, Variable):
            return run.access.read(container, index)
        if isinstance(container, world.Name):
            return world.of_name(run, container, str.__getitem__, index)
        if isinstance(container, sequences.Route) and not isinstance(index, Number):
            raise Obstacle("a tuple whose items are taken one by one is better unrolled")
        if isinstance(index, slice) and not (is_sequence(container) and run.is_constant(index)):
            if getattr(container, "kind", type(container)) is not list:
                raise Obstacle(f"it slices {describe(container)}")
            return run.call(sequences.sliced, container, index.start, index.stop, index.step)
        if type(container) is dict:
            return run.each(run.as_data(index), lambda key: self._entry(container, key))
        if is_sequence(container):
            return run.each(index, lambda one: self._at(container, one))
        return run.call_special(container, "__getitem__", "indexes", index)

    def _at(self, sequence: Value, index: Value) -> Value:
        if not isinstance(index, Number):
            if not (is_plain(index) or is_plain_member(index) or isinstance(index, slice) or is_tuple(index)):
                raise Obstacle(f"it indexes {describe(sequence)} with {describe(index)}")
            found = fold(type(sequence).__getitem__, sequence, index)
            return self.run.containers.new(found) if isinstance(index, slice) else found
        if type(sequence) is range:
            return self.item(sequences.Range(sequence.start, sequence.stop, sequence.step), index)
        if not sequence:
            raise WouldRaise(IndexError)
        if table := tables.of_sequence(self.run, sequence):
            return self.item(table, index)
        place = position.write(self.run, numpy_numbers.index(index), len(sequence))
        return self.math.pick(place, [self.run.recognise(item) for item in sequence])

    def _entry(self, table: dict[Value, Value], key: Value) -> Value:
        def present(value: Value) -> Value:
            if value is UNSET:
                raise WouldRaise(KeyError)
            return value

        return self.math.each(self._value_or_unset(table, key), present)

    def _value_or_unset(self, table: Value, key: Value) -> Value:
        """In a dictionary or a set."""

        def value_at(known: Value) -> Value:
            if variable := self.run.memory.variable(table, known):
                return self.run.access.read(variable)
            return UNSET if known not in table else self.run.recognise(table[known]) if type(table) is dict else None

        if not _is_hashable(key):
            raise Obstacle(f"it looks up {describe(key)} in {describe(table)}")
        if found := tables.look_up(self.run, table, key):
            return found[0]
        keys = list(table) if type(table) is dict else sorted(table, key=repr)  # the same text in every process
        keys += [added for added in self.run.memory.variables.get(id(table), ()) if added not in table]
        if not all(is_key(each) or numpy_numbers.literal(each) is not each for each in keys):
            raise Obstacle(f"it looks in {describe(table)} whose keys are not numbers, text, enums or tuples")
        if is_key(key):
            return value_at(key)
        matches = [(self.run.comparisons.same(key, each), each) for each in keys]
        return self.math.first([*((match, value_at(each)) for match, each in matches if match), (True, UNSET)])

    def _length(self, container: Value) -> Value:
        if isinstance(container, world.Name):
            return world.of_name(self.run, container, len)
        if is_sequence(container) or type(container) in (dict, set, frozenset, EnumType):
            self._require_fixed_keys(container)
            return fold(len, container)
        return self.run.call_special(container, "__len__", "takes the length of")

    def _contains(self, container: Value, value: Value) -> Value:
        run = self.run
        if type(container) in (dict, set, frozenset):
            found = run.each(run.as_data(value), lambda key: self._value_or_unset(container, key))
            is_unset = (condition for condition, option in options_of(found) if option is UNSET)
            return self.math.negate(next(is_unset, False))
        if isinstance(container, world.Name):
            return world.of_name(run, container, str.__contains__, value)
        if type(container) is str:
            return run.each(value, partial(self._in_text, container))
        if type(container) is range and len(container) > LONGEST_UNROLLED:
            container = sequences.Range(container.start, container.stop, container.step)
        if is_sequence(container) and _is_hashable(value) and (found := tables.look_up(run, container, value)):
            return self.math.each(found[0], lambda option: option is not UNSET)
        if is_sequence(container) and len(container) <= MAX_COPIES:
            matches: list[Condition] = [False, *(run.comparisons.same(item, value) for item in container)]
            return reduce(self.math.either, matches)
        if isinstance(container, Model) and hasattr(container, "__contains__"):
            return run.comparisons.truth(run.call_special(container, "__contains__", "searches", value))
        return run.call(sequences.contains, container, value, truth=True)

    def _in_text(self, text: str, value: Value) -> Value:
        if isinstance(value, world.Name):
            return world.of_name(self.run, value, text.__contains__)
        if not is_key(value):
            raise Obstacle(f"it searches text for {describe(value)}")
        return fold(text.__contains__, value)

    def _iterate(self, container: Value, body: Callable[[Value], object]) -> None:
        run = self.run
        if isinstance(container, Generator):
            return run.drive(container, body)
        if type(container) in (set, frozenset):
            raise Obstacle("it loops over a set, whose order depends on Python's hashes")
        if type(container) in (dict, EnumType):
            self._require_fixed_keys(container)
            container = tuple(container)
        if not is_sequence(container):
            if not isinstance(container, Model):
                raise Obstacle(f"it loops over {describe(container)}")
            return self.iterate(run.call_special(container, "__iter__", "loops over"), body)
        copies = self._copies
        if len(container[:2]) > 1 and copies * len(container[: MAX_COPIES + 1]) > MAX_COPIES:
            if type(container) is range:
                return self.iterate(sequences.Range(container.start, container.stop, container.step), body)
            return self.iterate(run.call(sequences.one_by_one, container), body)
        self._copies *= len(container)
        try:
            for item in container:
                if self.math.path is not False:
                    body(item)
        finally:
            self._copies = copies
        return None

    def _require_fixed_keys(self, container: Value) -> None:
        if any(key not in container for key in self.run.memory.variables.get(id(container), ())):
            self.run.containers.make_changeable(container)


def _is_hashable(value: Value) -> bool:
    if is_tuple(value) or isinstance(value, Choice):
        return all(_is_hashable(part) for part in (value if is_tuple(value) else (v for _, v in value.options)))
    return isinstance(value, Number | world.Name) or is_key(value)
