"""Sets and dictionaries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from arena.compiler.library.basics import CAPACITY, refuse
from arena.compiler.library.hashing import HashTable
from arena.compiler.values import Model, Value, primitive
from arena.compiler.variables import Scope, Variable

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter


class Set(HashTable):
    def __iter__(self) -> Value:
        refuse("it loops over a set, whose order depends on Python's hashes")

    def add(self, key: Value, /) -> None:
        self._entry_for(key)

    def update(self, keys: Value, /) -> None:
        for key in _unordered(keys):
            self.add(key)

    def discard(self, key: Value, /) -> None:
        self._discard(key)

    def remove(self, key: Value, /) -> None:
        if not self._discard(key)[0]:
            raise KeyError

    def _refill(self, keys: Value) -> None:
        self.clear()
        self.update(keys)


@primitive
def _unordered(run: Interpreter, keys: Value) -> Value:
    """Something to loop over, where the order does not matter."""
    if isinstance(keys, Set):
        return run.call(Set._members, keys)
    return tuple(sorted(keys, key=repr)) if type(keys) in (set, frozenset) else keys


def set_(keys: Value = (), /) -> Value:
    return {key for key in _unordered(keys)}  # noqa: C416


def _union(a: Value, b: Value) -> Value:
    return {key for keys in (a, b) for key in _unordered(keys)}


def _difference(a: Value, b: Value) -> Value:
    return {key for key in _unordered(a) if key not in b}


def _intersection(a: Value, b: Value) -> Value:
    return {key for key in _unordered(a) if key in b}


SET_OPERATORS = {"|": _union, "-": _difference, "&": _intersection}


def get(table: Value, key: Value, default: Value = None, /) -> Value:
    return table[key] if key in table else default  # noqa: SIM401


@dataclass(eq=False)
class Entries(Model):
    """What `keys`, `values` and `items` give."""

    noun = "a view of a dictionary"
    _table: Value
    _part: int | None

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Value]:
        for key in self._table:
            yield key if self._part == 0 else self._table[key] if self._part == 1 else (key, self._table[key])


def keys(table: Value) -> Entries:
    return Entries(table, 0)


def values(table: Value) -> Entries:
    return Entries(table, 1)


def items(table: Value) -> Entries:
    return Entries(table, None)


class Dictionary(HashTable):
    def __init__(self, like: Value, scope: Scope) -> None:
        super().__init__(like, scope)
        self._values: Value = Variable(scope, list(like.values()), CAPACITY + 1)
        self._factory = getattr(like, "default_factory", None)

    def __getitem__(self, key: Value) -> Value:
        found, entry, _ = self._find(key)
        return self._values[entry] if found else self.__missing__(key)

    def __missing__(self, key: Value) -> Value:
        if self._factory is None:
            raise KeyError
        value = self[key] = self._factory()
        return value

    def __setitem__(self, key: Value, value: Value) -> None:
        self._values[self._entry_for(key)] = value

    def __delitem__(self, key: Value) -> None:
        if not self._discard(key)[0]:
            raise KeyError

    def get(self, key: Value, default: Value = None, /) -> Value:
        found, entry, _ = self._find(key)
        return self._values[entry] if found else default

    def setdefault(self, key: Value, default: Value = None, /) -> Value:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Value, default: Value = ..., /) -> Value:
        found, entry = self._discard(key)
        if not found and default is ...:
            raise KeyError
        return self._values[entry] if found else default

    def _refill(self, table: Value) -> None:
        self.clear()
        for key in table:
            self[key] = table[key]

    __iter__, keys, values, items = HashTable._members, keys, values, items


class CounterOf(Dictionary):
    """A `Counter`."""

    def __missing__(self, key: Value) -> int:
        return 0

    def __delitem__(self, key: Value) -> None:
        self._discard(key)
