"""Python's attribute lookup, done without running anyone's code."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from enum import Enum, EnumType
from functools import partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import TYPE_CHECKING

from arena.compiler.containers import MODELS
from arena.compiler.library import chance, mappings, sequences, text, world
from arena.compiler.situation import RECORDS
from arena.compiler.values import (
    UNSET,
    Builtin,
    Method,
    Model,
    Obstacle,
    Super,
    Symbolic,
    Value,
    View,
    WouldRaise,
    describe,
    fold,
    in_class,
    is_tuple,
)
from arena.compiler.variables import Variable
from arena.trees.nodes import derived
from arena.world import Character, Sighting

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

FIELDS = (MemberDescriptorType, type(vars(Sighting)["x"]))
"""What `__slots__` and named tuples put in a class."""
PLAIN_GETTERS = tuple(
    in_class(kind, "__getattribute__") for kind in (object, tuple, int, str, SimpleNamespace, FunctionType)
)
READING_METHODS: dict[tuple[type, str], Value] = {
    **{(kind, name): getattr(sequences, name) for kind in (list, tuple) for name in ("index", "count")},
    **{(dict, name): getattr(mappings, name) for name in ("get", "keys", "values", "items")},
    (list, "copy"): sequences.list_,
    (set, "copy"): mappings.set_,
}


class Attributes:
    def __init__(self, run: Interpreter) -> None:
        self.run = run
        self.own_names: set[str] = set()
        """The node's parameters that have been read."""

    def read(self, owner: Value, name: str, missing: Callable[[], Value] | None = None) -> Value:
        """`missing` gives the value where there is no such attribute."""

        def absent() -> Value:
            if not isinstance(owner, Symbolic) and not _answers_for_anything(owner):
                if missing is None:
                    raise WouldRaise(AttributeError)
                return missing()
            raise Obstacle(f"it reads .{name} of {describe(owner.owner if isinstance(owner, Super) else owner)}")

        if isinstance(owner, View):
            return self._of_character(owner, name)
        if isinstance(owner, Model):
            return self._of_model(owner, name)
        if type(owner) is str or type(owner) in MODELS or (is_tuple(owner) and name in ("index", "count")):
            return self._of_container(owner, name)
        if isinstance(owner, ModuleType):
            return self.variable(vars(owner), name, vars(owner).get(name, UNSET), absent)
        if isinstance(owner, EnumType) and name in owner.__members__:
            return owner.__members__[name]
        if isinstance(owner, Super):
            bases = (owner.owner if isinstance(owner.owner, type) else type(owner.owner)).__mro__
            return self._inherited(bases[bases.index(owner.after) + 1 :], owner.owner, name, absent)
        if isinstance(owner, type):
            return self._inherited(owner.__mro__, owner, name, absent)
        if owner is not None and (
            isinstance(owner, Symbolic) or in_class(type(owner), "__getattribute__") not in PLAIN_GETTERS
        ):
            raise Obstacle(f"it reads .{name} of {describe(owner)}")
        return self._of_object(owner, name, absent)

    def variable(self, owner: object, name: str, constant: Value, otherwise: Callable[[], Value]) -> Value:
        """What is in memory under this name, if anything, or else the constant."""
        variable = self.run.memory.variable(owner, name)
        value = self.run.access.read(variable) if variable else constant
        return self.run.math.each(value, lambda option: otherwise() if option is UNSET else option)

    def _of_object(self, owner: Value, name: str, absent: Callable[[], Value]) -> Value:
        run, found = self.run, in_class(type(owner), name)
        inherited = partial(self._inherited, type(owner).__mro__, owner, name, absent)
        if isinstance(owner, Enum) and name in ("name", "value") and found is vars(Enum)[name]:
            return getattr(owner, name)
        if type(found) in FIELDS:
            run.parameters.is_particular |= owner is run.node
            return self.variable(owner, name, getattr(owner, name, UNSET), absent)
        if inspect.isdatadescriptor(found):
            return inherited()
        if owner is run.node and not run.memory.variable(owner, name):
            if name in run.situation.shapes:
                self.own_names.add(name)
                return run.situation.own_attribute(name)
            run.parameters.is_particular |= name in vars(owner)
        return self.variable(owner, name, getattr(owner, "__dict__", {}).get(name, UNSET), inherited)

    def _inherited(self, classes: Sequence[type], instance: Value, name: str, absent: Callable[[], Value]) -> Value:
        for place, kind in enumerate(classes):
            if name in vars(kind) or self.run.memory.variable(kind, name):
                further = partial(self._inherited, classes[place + 1 :], instance, name, absent)
                if not self.run.memory.variable(kind, name):
                    return self._bound(vars(kind)[name], instance, name)
                return self.run.math.each(
                    self.run.access.read(self.run.memory.variables[id(kind)][name]),
                    lambda option: further() if option is UNSET else self._bound(option, instance, name),  # noqa: B023
                )
        return absent()

    def _bound(self, found: Value, instance: Value, name: str) -> Value:
        """What something in a class stands for, when it is read through `instance`, which may be the class."""
        is_class = isinstance(instance, type)
        if type(found) is staticmethod:
            return found.__func__
        if type(found) is classmethod:
            return MethodType(found.__func__, instance if is_class else type(instance))
        if isinstance(found, FunctionType):
            return found if is_class else (Method if isinstance(instance, Symbolic) else MethodType)(found, instance)
        if type(found) in (property, derived) and not is_class:
            return self.run.call(found.fget, instance)
        if hasattr(type(found), "__get__"):
            raise Obstacle(f"it reads .{name} of {describe(instance)}")
        return found

    def _of_character(self, view: View, name: str) -> Value:
        if view.role == "me" and name in ("rng", "world"):
            return chance.generator(self.run, None) if name == "rng" else world.World()
        if view.role in ("me", "target", "ally") and name == "name":
            return world.name_of(self.run, view)
        if name == "open_steps" and view.role in RECORDS:
            return self.run.call(vars(Character)[name].fget, view)
        return self.run.situation.read(view, name)

    def _of_model(self, model: Model, name: str) -> Value:
        run = self.run
        if isinstance(model, world.Name) and hasattr(str, name):
            return Builtin(partial(world.of_name, run, model, getattr(str, name)))
        is_public = not name.startswith("_") and name not in ("kind", "noun", "original", "root", "part")
        if not (hasattr(type(model), name) or name in vars(model)) or not (is_public or run.is_in_library):
            raise Obstacle(f"it uses .{name} of {describe(model)}")
        if name not in vars(model):
            return self._bound(in_class(type(model), name), model, name)
        value = vars(model)[name]
        return run.access.read(value) if isinstance(value, Variable) and not value.items else value

    def _of_container(self, container: Value, name: str) -> Value:
        kind = tuple if is_tuple(container) else type(container)
        if (kind, name) in READING_METHODS:
            return Method(READING_METHODS[kind, name], container)
        if kind is str and hasattr(str, name):
            return Builtin(partial(self._text_method, container, name))
        if kind in MODELS and hasattr(MODELS[kind], name) and hasattr(kind, name):
            self.run.containers.make_changeable(container)
        raise Obstacle(f"it uses .{name} of {describe(container)}")

    def _text_method(self, owner: str, name: str, *arguments: Value, **keywords: Value) -> Value:
        if name == "format":
            return text.made_by(self.run, str.format, owner, *arguments, **keywords)
        if not self.run.is_constant((arguments, keywords)):
            raise Obstacle(f"it calls .{name}() of text with {describe(arguments[0] if arguments else keywords)}")
        return self.run.containers.new(fold(getattr(owner, name), *arguments, **keywords))


def _answers_for_anything(owner: Value) -> bool:
    """Whether an attribute that is not where we look may be found elsewhere."""
    has_hook = "__getattr__" in vars(owner) if isinstance(owner, ModuleType) else hasattr(type(owner), "__getattr__")
    return has_hook or isinstance(owner, type)
