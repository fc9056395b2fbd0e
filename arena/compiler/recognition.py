"""What stands for each of Python's objects while a method is compiled."""

from __future__ import annotations

import itertools
import random
from enum import EnumType
from functools import partial
from types import BuiltinMethodType, MethodType
from typing import TYPE_CHECKING

from arena.compiler import functions, numpy_numbers, tables
from arena.compiler.containers import ALWAYS_MODELLED
from arena.compiler.library import chance
from arena.compiler.library.arrays import is_ndarray
from arena.compiler.shapes import constants_in
from arena.compiler.start import Later, MyGenerator
from arena.compiler.values import (
    LONGEST_CELL,
    Choice,
    FrozenList,
    Obstacle,
    Symbolic,
    Value,
    View,
    from_fields,
    is_key,
    is_plain,
    is_tuple,
)
from arena.compiler.variables import Scope, Variable
from arena.world import Sighting

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter


class Recognition:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math, self.memory, self.situation = run, run.math, run.memory, run.situation

    def recognise(self, value: Value) -> Value:
        """What stands for an object, however it was reached."""
        if type(value) is Later:
            return self._taken_at_start(value)
        if isinstance(value, Symbolic) or is_plain(value):
            return value
        if type(value) is FrozenList:
            return self.run.containers.thawed(value)
        if type(value) is itertools.cycle:
            return self.run.containers.cycle(value)
        if is_tuple(value):
            return self._with_numbers(value) if len(value) <= LONGEST_CELL else value
        if type(value) is MyGenerator:
            return chance.generator(self.run, None)
        if id(value) in self.memory.containers:
            return self.memory.containers[id(value)]
        if type(value) in ALWAYS_MODELLED:
            self.run.containers.make_changeable(value)
        if is_ndarray(value):
            return tables.of_sequence(self.run, value)
        if type(value) is random.Random:
            return chance.generator(self.run, value)
        if type(value) in (MethodType, BuiltinMethodType) and type(value.__self__) is random.Random:
            if not hasattr(chance.Random, value.__name__):
                raise Obstacle(f"it calls random.{value.__name__}()")
            return self.run.attribute(value.__self__, value.__name__)
        return self.situation.recognise(numpy_numbers.literal(value))

    def variable_of(self, later: Later) -> Variable:
        return self.memory.once(later, partial(Variable, Scope.OWN))

    def as_data(self, value: Value) -> Value:
        """A sighting as the tuple that it is, and a state as its name."""
        if isinstance(value, View) and value.role == "sighting":
            fields = (self.situation.read(View("sighting"), name) for name in Sighting._fields)
            return self.math.select(value.present, Sighting(*fields), None)
        if isinstance(value, View) and value.role == "state":
            return self.math.first([(self.situation.is_state(name), name) for name in self.situation.setting.states])
        return value

    def is_constant(self, value: Value, ordered: bool = False) -> bool:
        """Whether this is plain data that never changes. With `ordered`, sets don't count."""
        if id(value) in self.memory.containers or id(value) in self.memory.variables:
            return False
        if type(value) is slice:
            value = value.start, value.stop, value.step
        if is_tuple(value) or type(value) in (list, dict) or (type(value) in (set, frozenset) and not ordered):
            parts = (*value, *value.values()) if type(value) is dict else value
            return all(self.is_constant(part, ordered) for part in parts)
        return is_plain(value) or is_key(value) or type(value) in (range, EnumType)

    def _with_numbers(self, value: Value) -> Value:
        """A cell, or the like, with a Number for each of NumPy's and each placeholder."""
        if isinstance(value, Choice):
            return self.math.first([(when, self._with_numbers(option)) for when, option in value.options])
        if not is_tuple(value) or len(value) > LONGEST_CELL:
            return self.recognise(value) if type(value) is Later else numpy_numbers.literal(value)
        is_plain_already = not any(type(part) is Later or numpy_numbers.is_numpy(part) for part in constants_in(value))
        return value if is_plain_already else from_fields(type(value), map(self._with_numbers, value))

    def _taken_at_start(self, later: Later) -> Value:
        if later.how in ("+", "-", "*"):
            a, b = map(self.recognise, later.arguments)
            return self.run.each_pair(a, b, partial(functions.binary, self.run, later.how))
        return self.run.access.read(self.variable_of(later))
