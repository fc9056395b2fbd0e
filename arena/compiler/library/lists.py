"""Lists and deques that change."""

import copy
import gc
from collections import deque
from collections.abc import Iterator

from arena.compiler.library import sequences
from arena.compiler.library.basics import CAPACITY, Stored, bounded, position, whole
from arena.compiler.values import Obstacle, Value
from arena.compiler.variables import Scope, Variable

COPYABLE_ITERATORS: tuple[type, ...] = type(iter([])), type(iter(())), type(iter("")), type(iter(range(0)))


class _Sequence(Stored):
    def __init__(self, like: Value, scope: Scope, room: int = CAPACITY + 1) -> None:
        if len(like) > CAPACITY:
            raise Obstacle(f"it changes a {type(like).__name__} of more than {CAPACITY:,} items")
        self.kind = type(like)
        self._length: Value = Variable(scope, [len(like)])
        self._items: Value = Variable(scope, list(like), room)

    def _slot(self, place: int) -> int:
        return place

    def __len__(self) -> Value:
        return self._length

    def __getitem__(self, index: int) -> Value:
        return self._items[self._slot(position(index, self._length))]

    def __setitem__(self, index: int, item: Value) -> None:
        self._items[self._slot(position(index, self._length))] = item

    def __delitem__(self, index: int) -> None:
        place = position(index, self._length)
        self._length = bounded(self._length - 1)
        while place < self._length:
            self._items[self._slot(place)] = self._items[self._slot(place + 1)]
            place = bounded(place + 1)

    def __iter__(self) -> Iterator[Value]:
        place = 0
        while place < self._length:
            yield self._items[self._slot(place)]
            place = bounded(place + 1)

    def append(self, item: Value, /) -> None:
        self._items[self._slot(self._length)] = item
        self._length = bounded(self._length + 1)

    def extend(self, items: Value, /) -> None:
        for item in sequences.list_(items):
            self.append(item)

    def remove(self, item: Value, /) -> None:
        del self[sequences.index(self, item)]

    def clear(self) -> None:
        self._length = 0

    def reverse(self) -> None:
        self._refill(sequences.list_(reversed(self)))

    def _refill(self, items: Value) -> None:
        self.clear()
        for item in items:
            self.append(item)

    index, count = sequences.index, sequences.count


class List(_Sequence):
    def pop(self, index: int = -1, /) -> Value:
        item = self[index]
        del self[index]
        return item

    def insert(self, index: int, item: Value, /) -> None:
        index, place = max(0, index + self._length) if whole(index) < 0 else index, self._length
        self._length = bounded(place + 1)
        while place > index:
            self._items[place] = self._items[place - 1]
            place = bounded(place - 1)
        self._items[place] = item

    def sort(self, *, key: Value = None, reverse: bool = False) -> None:
        self._refill(sorted(self, key=key, reverse=reverse))

    copy = sequences.list_


class Deque(_Sequence):
    """A ring, whose size is a power of two."""

    def __init__(self, like: deque[Value], scope: Scope) -> None:
        self.maxlen = like.maxlen
        self._size = 1 << min(CAPACITY, CAPACITY if like.maxlen is None else like.maxlen).bit_length()
        super().__init__(like, scope, self._size)
        self._first: Value = Variable(scope, [0])
        self._changes: Value = Variable(scope, [0])

    def _slot(self, place: int) -> Value:
        return (self._first + place) % self._size

    def __iter__(self) -> Iterator[Value]:
        changes = self._changes
        for item in super().__iter__():
            yield item
            assert self._changes == changes  # Python raises

    def __delitem__(self, index: int) -> None:
        super().__delitem__(index)
        self._changes += 1

    def append(self, item: Value, /) -> None:
        super().append(item)
        self._changes += 1
        if self.maxlen is not None and self._length > self.maxlen:
            self.popleft()

    def appendleft(self, item: Value, /) -> None:
        self._first = self._slot(-1)
        self._items[self._first], self._length = item, bounded(self._length + 1)
        self._changes += 1
        if self.maxlen is not None and self._length > self.maxlen:
            self.pop()

    def pop(self) -> Value:
        item = self[-1]
        self._length, self._changes = bounded(self._length - 1), self._changes + 1
        return item

    def popleft(self) -> Value:
        item, self._first = self[0], self._slot(1)
        self._length, self._changes = bounded(self._length - 1), self._changes + 1
        return item

    def clear(self) -> None:
        self._first = self._length = 0
        self._changes += 1

    def rotate(self, steps: int = 1, /) -> None:
        for _ in range(-whole(steps) % max(1, self._length)):
            self.append(self.popleft())
        self._changes += 1


class Cycling(Stored):
    """`itertools.cycle`, of a list or the like, which nothing has yet advanced."""

    def __init__(self, like: Value, scope: Scope) -> None:
        self.kind, self.original = type(like), like
        source, *saved = (part for part in gc.get_referents(like) if not isinstance(part, type))
        is_copyable = type(source) in COPYABLE_ITERATORS
        if saved != [[]] or not is_copyable or not (items := tuple(copy.copy(source))):
            raise Obstacle("it uses a cycle that has been advanced, or that is not of a list")
        self._items, self.sources = items, gc.get_referents(source)
        self._place: Value = Variable(scope, [0])

    def __next__(self) -> Value:
        item, self._place = self._items[self._place], (self._place + 1) % len(self._items)
        return item
