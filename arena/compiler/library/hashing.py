"""The hash table behind a set or a dictionary that changes. It keeps its entries in the order of insertion."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.code import number
from arena.compiler.library.basics import CAPACITY, Stored, bounded, same
from arena.compiler.library.world import NAMES, Name
from arena.compiler.numpy_numbers import bare, literal
from arena.compiler.values import Obstacle, Value, describe, is_key, is_number, is_tuple, primitive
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
def _first_slot(run: Interpreter, table: HashTable, key: Value) -> Value:
    return hash_of(run.math, key, table.numbered)


class HashTable(Stored):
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
