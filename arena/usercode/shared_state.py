"""What users' code keeps outside its nodes: globals, class attributes, closures, caches and arguments.

Each game plays on a fresh copy of it, which makes game 500 alone the same as game 500 of a batch.
"""

import dis
import functools
from collections.abc import Iterable
from types import CellType, FunctionType, MethodType
from typing import Any, Protocol

from arena.errors import InputError
from arena.usercode.generators import is_generator
from arena.usercode.ownership import code_objects, is_users, module_name
from arena.usercode.patches import BOOKKEEPING
from arena.usercode.snapshot import CACHED, WRAPPERS, Snapshot, UncopyableIterator

Variable = tuple[object, str]
"""A name in a module's globals, a class, an object, a function or a closure's cell."""
_ABSENT = object()


class LoadedTree(Protocol):
    @property
    def code(self) -> tuple[object, ...]: ...

    @property
    def build(self) -> object: ...


class SharedState:
    """`reset` puts copies in the variables, and `restore` puts back what they held, untouched."""

    def __init__(self, trees: Iterable[LoadedTree]) -> None:
        self.variables: dict[tuple[int, str], Variable] = {}
        """All that the code can reach, by the owner's id and the name."""
        self.generators: list[object] = []
        """Those that the code keeps for itself. They are not copied, but seeded for each game."""
        self._mutable: list[Variable] = []
        self._open_ended: list[tuple[object, set[str]]] = []
        self._caches: list[Any] = []
        self._explored: dict[int, object] = {}
        self._own_packages: set[str] = set()
        """Those that hold users' code, even if they are installed among libraries."""
        for tree in trees:
            for root in tree.code:
                self._explore(root, trusted=True)
            if tree.code:
                self._explore(tree.build)
        self._originals = self._fresh = _read_all(self.variables.values())
        self._data = Snapshot(_read_all(self._mutable))

    def changed(self) -> bool:
        """Since the last reset. This reads all the data, which is too slow for every game."""
        try:
            return (
                any(now is not then for now, then in zip(_read_all(self.variables.values()), self._fresh, strict=True))
                or any(vars(owner).keys() - names - BOOKKEEPING for owner, names in self._open_ended)
                or any(cached.cache_info().currsize for cached in self._caches)
                or not Snapshot(_read_all(self._mutable)).equals(Snapshot(self._data.copy()))
            )
        except Exception:
            return True  # it now holds something that can't be copied

    def reset(self) -> None:
        self.restore()
        _write_all(self._mutable, self._data.copy())
        self._fresh = _read_all(self.variables.values())

    def resume(self) -> None:
        """Put the copies of the last reset back, after `restore`."""
        _write_all(self.variables.values(), self._fresh)

    def restore(self) -> None:
        _write_all(self.variables.values(), self._originals)
        for owner, names in self._open_ended:
            for name in vars(owner).keys() - names:
                _write(owner, name, _ABSENT)
        for cached in self._caches:
            cached.cache_clear()

    def _watch(self, owner: object, name: str) -> None:
        if (id(owner), name) in self.variables:
            return
        self.variables[id(owner), name] = owner, name
        value = _read(owner, name)
        try:
            snapshot = Snapshot(value)
            if snapshot.copies(value):
                self._mutable.append((owner, name))
        except UncopyableIterator:
            cause = f"the iterator in {name!r} can't be reset between games; make it in build() or a node"
            raise InputError(cause) from None
        except Exception:
            self._explore(value)
            return
        for part in snapshot.shared:
            if not isinstance(part, str | tuple):
                self._explore(part)

    def _watch_all(self, owner: object) -> None:
        self._open_ended.append((owner, set(vars(owner))))
        for name, value in list(vars(owner).items()):
            if name not in BOOKKEEPING and (not name[0] == name[-1] == "_" or isinstance(value, FunctionType)):
                self._watch(owner, name)

    def _explore(self, value: object, trusted: bool = False) -> None:
        """Follow what is not copied to the variables that it uses, but not into libraries."""
        if id(value) in self._explored:
            return
        self._explored[id(value)] = value
        if is_generator(value):
            self.generators.append(value)
        elif isinstance(value, (functools.partial, MethodType, *WRAPPERS)):
            self._explore_wrapper(value, trusted)
        elif trusted or self._is_users(value):
            if trusted and _package(value) not in ("arena", "builtins"):
                self._own_packages.add(_package(value))
            if isinstance(value, FunctionType):
                self._explore_function(value)
            if hasattr(value, "__dict__"):
                self._watch_all(value)
            for kind in value.__bases__ if isinstance(value, type) else [type(value)]:
                self._explore(kind)

    def _explore_wrapper(self, wrapper: Any, trusted: bool) -> None:
        for part in "func", "__func__", "__self__", "__wrapped__", "fget", "fset":
            if (inner := getattr(wrapper, part, None)) is not None:
                self._explore(inner, trusted)
        for name in getattr(wrapper, "keywords", ()):
            self._watch(wrapper.keywords, name)
        if isinstance(wrapper, CACHED) and self._is_users(wrapper.__wrapped__):
            self._caches.append(wrapper)

    def _explore_function(self, function: FunctionType) -> None:
        for code in code_objects(function.__code__):
            for instruction in dis.get_instructions(code):
                if instruction.opname.endswith(("_GLOBAL", "LOAD_NAME")):
                    self._watch(function.__globals__, instruction.argval)
        for cell in function.__closure__ or ():
            self._watch(cell, "cell_contents")
        self._watch(function, "__defaults__")
        self._watch(function, "__kwdefaults__")

    def _is_users(self, value: object) -> bool:
        return _package(value) in self._own_packages or is_users(value)


def _package(value: object) -> str:
    return module_name(value).partition(".")[0]


def _read_all(variables: Iterable[Variable]) -> list[object]:
    return [_read(owner, name) for owner, name in variables]


def _write_all(variables: Iterable[Variable], values: Iterable[object]) -> None:
    for (owner, name), value in zip(variables, values, strict=True):
        if _read(owner, name) is not value:
            _write(owner, name, value)


def _read(owner: object, name: str) -> object:
    if isinstance(owner, CellType) or name in ("__defaults__", "__kwdefaults__"):
        try:
            return getattr(owner, name)
        except ValueError:
            return _ABSENT
    return (owner if isinstance(owner, dict) else vars(owner)).get(name, _ABSENT)


def _write(owner: object, name: str, value: object) -> None:
    if isinstance(owner, type | CellType | FunctionType):
        delattr(owner, name) if value is _ABSENT else setattr(owner, name, value)
    else:
        variables = owner if isinstance(owner, dict) else vars(owner)
        variables.pop(name) if value is _ABSENT else variables.update({name: value})
