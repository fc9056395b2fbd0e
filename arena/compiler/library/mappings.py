"""Sets and dictionaries. Those that change are hash tables, which keep their entries in the order of insertion."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.code import number
from arena.compiler.library.basics import CAPACITY, Stored, bounded, refuse, same
from arena.compiler.library.world import NAMES, Name
from arena.compiler.numpy_numbers import bare, literal
from arena.compiler.values import Model, Obstacle, Value, describe, is_key, is_number, is_tuple, primitive
from arena.compiler.variables import Scope, Variable

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

SLOTS = 1 << 14
SPREAD, PROBE = 131, 7919
"""With these, no two cells of a grid of up to 125 share a slot, and neighbours in a column share a cache line."""


def hash_of(math: Arithmetic, key: Value, numbered: dict[Value, int]) -> Value:
    """Equal keys have equal hashes. Text and the like are numbered as they are met."""

    def of_one(value: Value) -> Value:
        if is_tuple(value := literal(value)):
            hashes = (hash_of(math, field, numbered) for field in value)
            total = reduce(lambda a, b: math.binary("+", math.binary("*", masked(a), SPREAD), b), hashes, 0)
            return masked(total)
        if is_number(value) and number(value).kind is not float:
            return masked(bare(value))
        if type(value) is Name or (isinstance(value, str) and is_key(value) and value in NAMES):
            return masked(value._number if type(value) is Name else NAMES.index(value))
        if is_number(value) or not is_key(value):
            raise Obstacle(f"it uses {describe(value)} in a set or as a key")
        return numbered.setdefault(value, len(numbered)) % SLOTS

    def masked(value: Value) -> Value:
        return value if number(value).low >= 0 and number(value).high < SLOTS else math.binary("&", value, SLOTS - 1)

    return math.each(key, of_one)


@primitive
def _first_slot(run: Interpreter, table: _HashTable, key: Value) -> Value:
    return hash_of(run.math, key, table.numbered)


class _HashTable(Stored):
    """A slot counts only if its entry points back to it, so emptying the table touches no slot."""

    is_keyed = True

    def __init__(self, like: Value, scope: Scope) -> None:
        if len(like) > CAPACITY:
            raise Obstacle(f"it changes a {type(like).__name__} of more than {CAPACITY:,} items")
        self.kind, self.numbered = type(like), {}  # type: ignore[var-annotated]
        keys = list(like) if isinstance(like, dict) else sorted(like, key=repr)
        entries: dict[int, int] = {}
        for entry, key in enumerate(keys):
            slot = number(hash_of(Arithmetic(), key, self.numbered))
            if slot.low != slot.high:
                raise Obstacle("it changes a set or a dictionary that has NumPy's numbers as keys")
            free = next(each for probes in range(SLOTS) if (each := (slot.low + probes * PROBE) % SLOTS) not in entries)
            entries[free] = entry
        self._length: Value = Variable(scope, [len(keys)])
        self._entries: Value = Variable(scope, [len(keys)])
        """Removed ones included."""
        self._keys: Value = Variable(scope, keys, CAPACITY + 1)
        self._slots: Value = Variable(scope, list(entries), CAPACITY + 1)
        self._is_removed: Value = Variable(scope, [False] * len(keys), CAPACITY + 1)
        self._entry_in: Value = Variable(
            scope, [entries.get(slot, 0) for slot in range(max(entries, default=0) + 1)], SLOTS
        )

    def __len__(self) -> Value:
        return self._length

    def __contains__(self, key: Value) -> Value:
        return self._find(key)[0]

    def clear(self) -> None:
        self._length = self._entries = 0

    def _find(self, key: Value) -> tuple[Value, int, int]:
        """Whether the key is there, its entry if so, and its slot."""
        slot = _first_slot(self, key)
        while True:
            entry = self._entry_in[slot]
            if entry >= self._entries or self._slots[entry] != slot:
                return False, entry, slot
            if same(self._keys[entry], key):
                return not self._is_removed[entry], entry, slot
            slot = (slot + PROBE) % SLOTS

    def _entry_for(self, key: Value) -> int:
        found, entry, slot = self._find(key)
        if not found:
            entry = self._entry_in[slot] = self._entries
            self._keys[entry], self._slots[entry], self._is_removed[entry] = key, slot, False
            self._entries, self._length = bounded(entry + 1), bounded(self._length + 1)
        return entry

    def _discard(self, key: Value) -> tuple[Value, int]:
        found, entry, _ = self._find(key)
        if found:
            self._is_removed[entry], self._length = True, bounded(self._length - 1)
        return found, entry

    def _in_order(self) -> Iterator[int]:
        entry, sizes = 0, (self._entries, self._length)
        while entry < self._entries:
            if not self._is_removed[entry]:
                yield entry
                assert sizes == (self._entries, self._length)  # Python raises
            entry = bounded(entry + 1)

    def _members(self) -> Iterator[Value]:
        for entry in self._in_order():
            yield self._keys[entry]


class Set(_HashTable):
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


class Dictionary(_HashTable):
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

    __iter__, keys, values, items = _HashTable._members, keys, values, items


class Tally(Dictionary):
    """A `Counter`."""

    def __missing__(self, key: Value) -> int:
        return 0

    def __delitem__(self, key: Value) -> None:
        self._discard(key)
