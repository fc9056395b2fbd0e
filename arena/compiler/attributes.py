"""Python's attribute lookup, done without running anyone's code."""

import inspect
from enum import Enum, EnumType
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from arena.compiler.arithmetic import describe
from arena.compiler.parameters import A_CHILD
from arena.compiler.situation import Situation
from arena.compiler.values import Method, Obstacle, Super, Symbolic, View
from arena.trees.nodes import DecisionTreeNode, derived
from arena.world import Sighting

MISSING = object()
DICTIONARY_METHODS = ("get", "items", "keys", "values")
FIELDS = (MemberDescriptorType, type(vars(Sighting)["x"]))
"""What `__slots__` and named tuples put in a class."""


class Getter(NamedTuple):
    """A property, whose value is what calling this returns."""

    method: Method


def attribute(owner: Any, name: str, node: DecisionTreeNode, situation: Situation) -> Any:
    if isinstance(owner, View):
        return situation.read(owner, name)
    if type(owner) is dict and name in DICTIONARY_METHODS:
        return Method(getattr(dict, name), owner)
    if isinstance(owner, EnumType) and name in owner.__members__:
        return owner.__members__[name]
    instance = owner.owner if isinstance(owner, Super) else owner
    unreadable = Obstacle(f"it reads .{name} of {describe(instance)}")
    if not _has_plain_attributes(owner):
        raise unreadable
    found = _in_class(owner, name)
    if isinstance(owner, Enum) and name in ("name", "value") and found is vars(Enum)[name]:
        return getattr(owner, name)
    if type(found) in FIELDS and owner is not node and _is_instance(owner) and hasattr(owner, name):
        return getattr(owner, name)
    if _is_instance(owner) and not inspect.isdatadescriptor(found):
        if owner is node and name in situation.shapes:
            return situation.own_attribute(name)
        if name in getattr(owner, "__dict__", ()):
            return vars(owner)[name]
    if found is MISSING or (bound := _bound(found, instance)) is MISSING:
        raise unreadable
    return bound


def _bound(found: Any, instance: Any) -> Any:
    """What something in a class stands for, when it is read through `instance`, which may be the class."""
    is_class = isinstance(instance, type)
    if type(found) is staticmethod:
        return found.__func__
    if type(found) is classmethod:
        return Method(found.__func__, instance if is_class else type(instance))
    if isinstance(found, FunctionType):
        return found if is_class else Method(found, instance)
    if type(found) in (property, derived) and not is_class:
        return Getter(Method(found.fget, instance))
    return MISSING if hasattr(type(found), "__get__") else found


def _is_instance(owner: Any) -> bool:
    return not isinstance(owner, Super | type)


def _in_class(owner: Any, name: str) -> Any:
    instance = owner.owner if isinstance(owner, Super) else owner
    classes = (instance if isinstance(instance, type) else type(instance)).__mro__
    if isinstance(owner, Super):
        classes = classes[classes.index(owner.after) + 1 :] if owner.after in classes else ()
    return next((vars(kind)[name] for kind in classes if name in vars(kind)), MISSING)


def _has_plain_attributes(owner: Any) -> bool:
    """Whether reading an attribute of this does nothing but look it up."""
    if isinstance(owner, Super | ModuleType | type):
        return True
    if isinstance(owner, Symbolic | FunctionType) or owner is A_CHILD.value:
        return False
    return any(_in_class(owner, "__getattribute__") is vars(kind)["__getattribute__"] for kind in (object, tuple, int))
