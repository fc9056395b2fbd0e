"""What users' code keeps outside its nodes: globals, class attributes, closures and default arguments.

Putting it back before each game makes game 500 alone the same as game 500 of a batch.
"""

import copy
import functools
import io
import pickle
import site
import sys
from collections.abc import Iterable
from pathlib import Path
from types import CellType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from arena.compiler.source import code_objects
from arena.errors import InputError

_LIBRARIES = (str(Path(__file__).parents[1]), str(Path(functools.__file__).parent), *site.getsitepackages(), "<frozen")
_ABSENT = object()
_CODE = (type, FunctionType, ModuleType, property, staticmethod, classmethod)


class SharedState:
    def __init__(self, code: Iterable[object]) -> None:
        self._slots: dict[tuple[int, str], tuple[Any, str]] = {}
        self._open_ended: list[tuple[Any, set[str]]] = []
        self._seen: set[int] = set()
        for root in code:
            self._explore(root, trusted=True)
        self._originals = self._read()
        self._mutable = [index for index, value in enumerate(self._originals) if _is_mutable(value)]
        self._pristine = copy.deepcopy([self._originals[index] for index in self._mutable])
        self._clean = self._fingerprint()
        self._current = list(self._originals)

    def changed(self) -> bool:
        return (
            any(now is not then for now, then in zip(self._read(), self._current, strict=True))
            or any(vars(owner).keys() != names for owner, names in self._open_ended)
            or self._fingerprint() != self._clean
        )

    def reset(self) -> None:
        if not self.changed():
            return
        for index, value in zip(self._mutable, copy.deepcopy(self._pristine), strict=True):
            self._current[index] = value
        for (owner, name), now, value in zip(self._slots.values(), self._read(), self._current, strict=True):
            if now is not value:
                _write(owner, name, value)
        for owner, names in self._open_ended:
            for name in vars(owner).keys() - names:
                delattr(owner, name)
        self._clean = self._fingerprint()

    def _read(self) -> list[Any]:
        return [_read(owner, name) for owner, name in self._slots.values()]

    def _fingerprint(self) -> bytes:
        """Far quicker than a copy, so a large table that is only read costs little."""
        if not self._mutable:
            return b""
        values, stream = self._read(), io.BytesIO()
        _Fingerprinter(stream).dump([values[index] for index in self._mutable])
        return stream.getvalue()

    def _watch(self, owner: Any, name: str) -> None:
        if (id(owner), name) not in self._slots:
            self._slots[id(owner), name] = owner, name
            value = _read(owner, name)
            if isinstance(value, GeneratorType):
                raise InputError(f"the generator {name!r} can't be reset between games; make it in build() or a node")
            self._explore(value)

    def _watch_all(self, owner: Any) -> None:
        self._open_ended.append((owner, set(vars(owner))))
        for name, value in list(vars(owner).items()):
            if not name.startswith("__") or isinstance(value, FunctionType):
                self._watch(owner, name)

    def _explore(self, value: Any, trusted: bool = False) -> None:
        """Follow what the code names, but not into libraries."""
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        if isinstance(value, FunctionType | ModuleType | type) and not (trusted or _is_users(value)):
            return
        if isinstance(value, FunctionType):
            self._explore_function(value)
        elif isinstance(value, ModuleType | type):
            self._watch_all(value)
            for base in getattr(value, "__bases__", ()):
                self._explore(base)
        elif isinstance(value, functools.partial | MethodType | property | staticmethod | classmethod):
            for part in "func", "__func__", "__self__", "fget":
                self._explore(getattr(value, part, None), trusted)
        elif isinstance(value, list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                if callable(item):
                    self._explore(item)
        else:
            self._explore(type(value))

    def _explore_function(self, function: FunctionType) -> None:
        for name in {name for code in code_objects(function.__code__) for name in code.co_names}:
            self._watch(function.__globals__, name)
        for cell in function.__closure__ or ():
            self._watch(cell, "cell_contents")
        self._watch(function, "__defaults__")
        self._watch(function, "__kwdefaults__")
        self._watch_all(function)


def _is_users(code: Any) -> bool:
    if isinstance(code, FunctionType):
        return not code.__code__.co_filename.startswith(_LIBRARIES)
    module = code if isinstance(code, ModuleType) else sys.modules.get(code.__module__)
    if module is None or module.__name__ == "__main__":
        return True
    return not (getattr(module, "__file__", None) or "<frozen").startswith(_LIBRARIES)


def _read(owner: Any, name: str) -> Any:
    if isinstance(owner, CellType) or name in ("__defaults__", "__kwdefaults__"):
        try:
            return getattr(owner, name)
        except ValueError:
            return _ABSENT
    return (owner if isinstance(owner, dict) else vars(owner)).get(name, _ABSENT)


def _write(owner: Any, name: str, value: Any) -> None:
    if isinstance(owner, dict):
        owner.pop(name) if value is _ABSENT else owner.update({name: value})
    elif value is _ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)


def _is_mutable(value: Any) -> bool:
    """Whether this is data that can change and be copied. A lock, an open file or `random.choice` is not."""
    if value is _ABSENT or type(value) is object or isinstance(value, _CODE):
        return False
    if getattr(value, "__self__", None) is not None or hasattr(type(value), "__get__"):
        return False
    try:
        _Fingerprinter(io.BytesIO()).dump(value)
        return copy.deepcopy(value) is not value
    except Exception:
        return False


class _Fingerprinter(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType | ModuleType) and value is not int:
            return int, (id(value),)
        return NotImplemented
