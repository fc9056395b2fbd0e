"""Who shares each of a tree's objects.

What the entry's code can reach was there before build() ran, so teammates share it. What only the tree can reach was
made by build(), so each character has its own.
"""

import gc
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import FunctionType, ModuleType

from arena.compiler.values import Obstacle, describe
from arena.compiler.variables import Scope

Holders = dict[int, tuple[object, object]]
"""By an object's id: the object, and one that refers to it."""


class Owners:
    def __init__(self, nodes: Iterable[object], code: Iterable[object], characters: Iterable[object]) -> None:
        self._nodes, self._code, self._characters = list(nodes), list(code), list(characters)

    def scope(self, value: object) -> Scope:
        if self._code and id(value) in self._shared:
            return Scope.TEAM
        if not self._code or id(value) in self._own:
            return Scope.OWN
        raise Obstacle(f"it changes {describe(value)} in a module that other entries may share")

    def holder(self, value: object) -> object:
        return (self._shared.get(id(value)) or self._own.get(id(value)) or (None, None))[1]

    def everything(self) -> Iterator[object]:
        return (value for value, _ in (self._own | self._shared).values())

    @cached_property
    def _shared(self) -> Holders:
        return self._reached(self._code)

    @cached_property
    def _own(self) -> Holders:
        return self._reached(self._nodes)

    def _reached(self, roots: list[object]) -> Holders:
        found: Holders = {}
        waiting: list[tuple[object, object]] = [(root, None) for root in roots]
        ends = {id(each) for each in self._characters} | {id(vars(module)) for module in _imported_modules()}
        while waiting:
            value, holder = waiting.pop()
            if id(value) not in found and id(value) not in ends and not _is_imported(value):
                found[id(value)] = value, holder
                waiting += [(part, value) for part in gc.get_referents(value) if type(part) not in (int, float, str)]
        return found


def _imported_modules() -> list[ModuleType]:
    """An entry's own modules are loaded afresh for each side, without the import system."""
    return [module for module in list(sys.modules.values()) if isinstance(module, ModuleType) and _is_imported(module)]


def _is_imported(value: object) -> bool:
    if issubclass(type(value), ModuleType):
        names = object.__getattribute__(value, "__dict__")
        is_registered = sys.modules.get(names.get("__name__")) is value
        return is_registered and (names.get("__spec__") is not None or names["__name__"] == "__main__")
    if isinstance(value, type | FunctionType):
        module = sys.modules.get(str(value.__module__))
        return _is_imported(module) and vars(module).get(value.__name__) is value
    return False
