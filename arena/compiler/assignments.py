"""Assigning to an attribute, a global or an item, which makes it memory."""

from __future__ import annotations

from collections.abc import Hashable
from types import MethodType, ModuleType, SimpleNamespace
from typing import TYPE_CHECKING

from arena.compiler.attributes import FIELDS
from arena.compiler.library.arrays import NumpyArray
from arena.compiler.library.basics import Stored
from arena.compiler.library.world import Copy, Name, WorldMember
from arena.compiler.shapes import constants_in
from arena.compiler.values import (
    UNSET,
    FrozenList,
    Model,
    Obstacle,
    Symbolic,
    Value,
    View,
    WouldRaise,
    describe,
    from_fields,
    in_class,
    is_key,
    is_number,
    is_tuple,
)
from arena.compiler.variables import Scope, Variable
from arena.trees.chance import RandomDecision, RandomMultiDecision
from arena.trees.nodes import DecisionNode, DecisionTreeNode, MultiDecision
from arena.trees.states import ChangeState

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

READ_BY_THE_WALK = {
    DecisionTreeNode: ("get_branch", "make_decision"),
    DecisionNode: ("if_true", "if_false"),
    MultiDecision: ("children",),
    RandomDecision: ("p", "odds"),
    RandomMultiDecision: ("weights", "odds"),
    ChangeState: ("name",),
}
PLAIN_SETTERS = tuple(in_class(kind, "__setattr__") for kind in (object, type, ModuleType, SimpleNamespace))
MOST_ITEM_VARIABLES = 32


def read_by_the_walk(kind: type) -> list[str]:
    return [name for base, names in READ_BY_THE_WALK.items() if issubclass(kind, base) for name in names]


class Assignments:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math, self.memory = run, run.math, run.memory

    def set_variable(self, owner: object, name: Hashable, initial: Value, value: Value) -> None:
        variable = self.memory.variable(owner, name) or self.memory.add_variable(owner, name, initial)
        self.run.access.write(variable, self.run.each(value, lambda one: self._kept_in(variable, one)))

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, Model) and isinstance(variable := vars(owner).get(name), Variable):
            return self.run.access.write(variable, value)
        if owner is None:
            raise WouldRaise(AttributeError)
        kind, found = type(owner), in_class(type(owner), name)
        if (
            isinstance(owner, Symbolic)
            or in_class(kind, "__setattr__") not in PLAIN_SETTERS
            or is_key(owner)
            or is_tuple(owner)
        ):
            raise Obstacle(f"it assigns to .{name} of {describe(owner)}")
        if name in read_by_the_walk(owner if isinstance(owner, type) else kind) or name.startswith("__"):
            raise Obstacle(f"it changes a node's {name} during a game")
        if type(found) is property and found.fset:
            return self.run.call(found.fset, owner, value)  # type: ignore[no-any-return]
        if isinstance(owner, ModuleType):
            return self.set_variable(vars(owner), name, vars(owner).get(name, UNSET), value)
        if type(found) is FIELDS[0]:
            return self.set_variable(owner, name, getattr(owner, name, UNSET), value)
        if hasattr(type(found), "__set__") or not hasattr(owner, "__dict__"):
            raise Obstacle(f"it assigns to .{name} of {describe(owner)}")
        return self.set_variable(owner, name, self._initial(owner, name, found), value)

    def set_item(self, container: Value, index: Value, value: Value) -> None:
        run = self.run
        if isinstance(container, Variable):
            return run.access.write(container, self._data(value, container), index)
        if isinstance(index, slice) and not isinstance(container, NumpyArray):
            raise Obstacle(f"it assigns to a slice of {describe(container)}")
        if type(container) is dict and not run.containers.is_new(container):
            return run.each(index, lambda key: self._set_entry(container, key, value))  # type: ignore[no-any-return]
        run.call_special(self.changeable(container), "__setitem__", "assigns to an item of", index, value)
        return None

    def changeable(self, container: Value) -> Value:
        if container is None or is_tuple(container) or is_number(container):
            raise WouldRaise(TypeError)
        return container if isinstance(container, Symbolic) else self.run.containers.make_changeable(container)

    def _set_entry(self, table: dict[Value, Value], key: Value, value: Value) -> None:
        """A small dictionary that is only assigned to at fixed keys is as good as an object."""
        if not is_key(key) or len(table) + len(self.memory.variables.get(id(table), ())) > 2 * MOST_ITEM_VARIABLES:
            self.run.containers.make_changeable(table)
        self.set_variable(table, key, table.get(key, UNSET), value)

    def _initial(self, owner: Value, name: str, in_its_class: Value) -> Value:
        """Taking the class's value spares a tag that says whether the object has one of its own yet."""
        if isinstance(owner, type) and name in self.memory.inherited:
            raise Obstacle(f"it assigns to {name} both in a class and in one of its objects")
        may_change = any(self.memory.variable(kind, name) for kind in type(owner).__mro__)
        if name in vars(owner) or may_change or isinstance(owner, type) or hasattr(type(in_its_class), "__get__"):
            return vars(owner).get(name, UNSET)
        if in_its_class is not UNSET:
            self.memory.inherited.add(name)
        return in_its_class

    def _kept_in(self, variable: Variable, value: Value) -> Value:
        """A variable has room of its own for a container that is made in play, and takes a copy of it."""
        run = self.run
        if not run.containers.is_new(value) or run.containers.is_thawed(value):
            room = isinstance(value, Stored) and value.original is None and self._room(variable, value)
            return value if room is value else self._data(value, variable)
        room = self._room(variable, value)
        if any(room is each for each in run.looped_over):
            raise Obstacle(f"it replaces {describe(room)} while it loops over it")
        run.call_special(room, "_refill", "", value)
        rows = [row for row in value if run.containers.is_new(row)] if type(value) is list else []
        # Whatever still names the old container, or the original of the copy, would now part ways with Python.
        for name, held in list(self.math.names.items()):
            if any(
                each is room or each is value or any(each is row for row in rows) for each in self._reached_from(held)
            ):
                del self.math.names[name]
        return room

    def _room(self, variable: Variable, container: Value) -> Value:
        has_model = not isinstance(container, Stored) or hasattr(container, "_refill")
        return has_model and self.run.containers.like(variable, container, variable.scope)

    def _reached_from(self, value: Value) -> list[Value]:
        found = list(constants_in(value))
        for each in list(found):
            if self.run.containers.is_new(each) and type(each) in (list, dict):
                found += self._reached_from(tuple(each.values() if type(each) is dict else each))
            elif isinstance(each, Symbolic) and not isinstance(each, Stored):
                found += self._reached_from((*getattr(each, "arguments", {}).values(), *vars(each).values()))
        return found

    def _data(self, value: Value, variable: Variable) -> Value:
        """The value as a variable can hold it, in any game and for whoever shares the variable."""

        def one(option: Value) -> Value:
            if type(option := self.run.containers.frozen(option)) is FrozenList or is_tuple(option):
                return from_fields(type(option), [self._data(field, variable) for field in option])
            if is_number(option) or is_key(option) or type(option) in (Name, Copy):
                return option
            if isinstance(option, WorldMember) and variable.scope is Scope.SCRATCH:
                return option
            if isinstance(option, View) and option.role in ("me", "target") and variable.scope is not Scope.TEAM:
                return option
            original = option.original if isinstance(option, Stored) else option
            if original is None or isinstance(original, Symbolic) or self.run.containers.is_new(original):
                raise Obstacle(f"it keeps {describe(option)} where only numbers, text, enums and tuples can be kept")
            owner = original.__self__ if isinstance(original, MethodType) else original
            if variable.scope is Scope.TEAM and self.memory.owners.scope(owner) is not Scope.TEAM:
                raise Obstacle(f"it hands {describe(option)} of its own to its teammates")
            self.run.parameters.is_particular = True
            return original

        return self.run.each(value, lambda option: self.run.each(self.run.as_data(option), one))
