"""What users' code keeps outside its nodes: globals, class attributes, closures, caches and arguments.

Each game plays on a fresh copy of it, which makes game 500 alone the same as game 500 of a batch.
"""

import copy
import dis
import functools
import io
import os
import pickle
import site
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import BuiltinMethodType, CellType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from arena.compiler.source import code_objects
from arena.entries.tree import Tree
from arena.errors import InputError
from arena.usercode.generators import is_generator

_LIBRARY_FOLDERS = (Path(__file__).parents[1], Path(os.__file__).parent, *site.getsitepackages(), site.USER_SITE)
_LIBRARIES = ("<frozen", *(f"{folder}{os.sep}" for folder in _LIBRARY_FOLDERS))
_ABSENT = object()
_BOOKKEEPING = {"__slotnames__", "__annotations__", "__warningregistry__"}
"""What Python itself adds to a class or a module as it is used."""
_CACHED: Any = type(functools.cache(int))
_WRAPPERS = (_CACHED, property, functools.cached_property, staticmethod, classmethod)
_RESOURCES = (io.IOBase, type(threading.Lock()), type(threading.RLock()))
_NEVER_COPIED = (type, FunctionType, ModuleType, *_WRAPPERS, *_RESOURCES)


class SharedState:
    """`reset` puts copies in the variables, and `restore` puts back what they held, untouched."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        self.generators: list[Any] = []
        """Those that the code keeps for itself. They are not copied, but seeded for each game."""
        self._variables: dict[tuple[int, str], tuple[Any, str]] = {}
        self._mutable: list[tuple[Any, str]] = []
        self._open_ended: list[tuple[Any, set[str]]] = []
        self._caches: list[Any] = []
        self._never_copied: dict[int, Any] = {}
        self._explored: set[int] = set()
        self._own_packages = {"__main__"}
        """Those that hold users' code, even if they are installed among libraries."""
        for tree in trees:
            for root in tree.code:
                self._explore(root, trusted=True)
            if tree.code:
                self._explore(tree.build)
        self._originals = _read_all(self._variables.values())
        self._original_data = _read_all(self._mutable)
        self._fresh: tuple[list[Any], bytes | None] | None = None

    def changed(self) -> bool:
        """Since the last reset."""
        if self._fresh is None:
            return True
        values, fingerprint = self._fresh
        return (
            any(now is not then for now, then in zip(_read_all(self._variables.values()), values, strict=True))
            or any(vars(owner).keys() - names - _BOOKKEEPING for owner, names in self._open_ended)
            or any(cached.cache_info().currsize for cached in self._caches)
            or self._fingerprint() != fingerprint
        )

    def reset(self) -> None:
        if self.changed():
            self.restore()
            memo = dict(self._never_copied)
            for (owner, name), value in zip(self._mutable, self._original_data, strict=True):
                _write(owner, name, _copied(value, memo))
            self._fresh = _read_all(self._variables.values()), self._fingerprint()

    def restore(self) -> None:
        for (owner, name), value in zip(self._variables.values(), self._originals, strict=True):
            if _read(owner, name) is not value:
                _write(owner, name, value)
        for owner, names in self._open_ended:
            for name in vars(owner).keys() - names:
                _write(owner, name, _ABSENT)
        for cached in self._caches:
            cached.cache_clear()
        self._fresh = None

    def _fingerprint(self) -> bytes | None:
        """Far quicker than a copy, so a large table that is only read costs little."""
        try:
            return _Fingerprinter().of(_read_all(self._mutable)) if self._mutable else b""
        except Exception:
            return None  # a game has put something in it that wasn't there

    def _watch(self, owner: Any, name: str) -> None:
        if (id(owner), name) in self._variables:
            return
        self._variables[id(owner), name] = owner, name
        value, fingerprinter = _read(owner, name), _Fingerprinter()
        try:
            fingerprinter.of(value)
            is_mutable = value is not _ABSENT and _copied(value, dict(fingerprinter.never_copied)) is not value
        except Exception:
            if fingerprinter.met_iterator:
                cause = f"the iterator in {name!r} can't be reset between games; make it in build() or a node"
                raise InputError(cause) from None
            self._explore(value)
            return
        if is_mutable:
            self._mutable.append((owner, name))
        self._never_copied |= fingerprinter.never_copied
        for part in fingerprinter.never_copied.values():
            self._explore(part)

    def _watch_all(self, owner: Any) -> None:
        self._open_ended.append((owner, set(vars(owner))))
        for name, value in list(vars(owner).items()):
            if not name[0] == name[-1] == "_" or isinstance(value, FunctionType):
                self._watch(owner, name)

    def _explore(self, value: Any, trusted: bool = False) -> None:
        """Follow what is not copied to the variables that it uses, but not into libraries."""
        if id(value) in self._explored:
            return
        self._explored.add(id(value))
        if is_generator(value):
            self.generators.append(value)
        elif isinstance(value, (functools.partial, MethodType, *_WRAPPERS)):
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
        if isinstance(wrapper, _CACHED) and self._is_users(wrapper.__wrapped__):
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

    def _is_users(self, value: Any) -> bool:
        if _package(value) in self._own_packages:
            return True
        if isinstance(value, FunctionType):
            return not value.__code__.co_filename.startswith(_LIBRARIES)
        module = value if isinstance(value, ModuleType) else sys.modules.get(_module_name(value))
        if module is None or module.__name__ not in sys.modules:
            return True  # one that an entry imported from beside it
        return not (getattr(module, "__file__", None) or "<frozen").startswith(_LIBRARIES)


def _module_name(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    return str((value if isinstance(value, type | FunctionType) else type(value)).__module__)


def _package(value: Any) -> str:
    return _module_name(value).partition(".")[0]


def _read_all(variables: Iterable[tuple[Any, str]]) -> list[Any]:
    return [_read(owner, name) for owner, name in variables]


def _read(owner: Any, name: str) -> Any:
    if isinstance(owner, CellType) or name in ("__defaults__", "__kwdefaults__"):
        try:
            return getattr(owner, name)
        except ValueError:
            return _ABSENT
    return (owner if isinstance(owner, dict) else vars(owner)).get(name, _ABSENT)


def _write(owner: Any, name: str, value: Any) -> None:
    if isinstance(owner, type | CellType | FunctionType):
        delattr(owner, name) if value is _ABSENT else setattr(owner, name, value)
    else:
        variables = owner if isinstance(owner, dict) else vars(owner)
        variables.pop(name) if value is _ABSENT else variables.update({name: value})


def _copied(value: Any, memo: dict[int, Any]) -> Any:
    if isinstance(value, BuiltinMethodType | MethodWrapperType) and not isinstance(value.__self__, ModuleType):
        owner = copy.deepcopy(value.__self__, memo)  # as in `take = QUEUE.pop`, which deepcopy leaves as it is
        return value if owner is value.__self__ else getattr(owner, value.__name__)
    return copy.deepcopy(value, memo)


class _Fingerprinter(pickle.Pickler):
    """Pickles data, and notes the code and other things in it that are known by their identity."""

    def __init__(self) -> None:
        self._stream = io.BytesIO()
        super().__init__(self._stream)
        self.never_copied: dict[int, Any] = {}
        self.met_iterator = False

    def of(self, value: Any) -> bytes:
        self.dump(value)
        return self._stream.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if value is not int and (isinstance(value, _NEVER_COPIED) or type(value) is object or is_generator(value)):
            self.never_copied[id(value)] = value
            return int, (id(value),)
        self.met_iterator = isinstance(value, Iterator)
        return NotImplemented
