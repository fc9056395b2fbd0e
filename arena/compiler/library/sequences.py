"""Functions of any sequence, or of anything that a loop can go over."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from arena.compiler.library.basics import bounded, is_one_of, item_at, picked, position, refuse, same, whole
from arena.compiler.values import Model, Value

SUM_CORRECTS = sys.version_info >= (3, 12)


@dataclass(eq=False)
class Range(Model):
    noun = "a range"
    start: int
    stop: int
    step: int

    def __len__(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def __getitem__(self, index: int) -> Value:
        return self.start + position(index, len(self)) * self.step

    def __contains__(self, value: int) -> bool:
        steps = (whole(value) - self.start) // self.step
        return bool(0 <= steps < len(self) and value == self.start + steps * self.step)

    def __iter__(self) -> Iterator[int]:
        value = self.start
        while value < self.stop if self.step > 0 else value > self.stop:
            yield value
            value += self.step


@dataclass(eq=False)
class Route(Model):
    """The first items of a tuple."""

    noun = "a tuple"
    _items: tuple[Value, ...]
    _length: Value

    def __len__(self) -> Value:
        return self._length

    def __getitem__(self, index: int) -> Value:
        return picked(self._items, position(index, self._length))


def range_(start: int, stop: int | None = None, step: int = 1, /) -> Range:
    assert step != 0
    return Range(0, whole(start), 1) if stop is None else Range(whole(start), whole(stop), whole(step))


def one_by_one(items: Value) -> Iterator[Value]:
    """Where a sequence is too long to unroll a loop over it."""
    index = 0
    while index < len(items):
        yield items[index]
        index += 1


def contains(items: Value, value: Value) -> bool:
    return any(same(item, value) for item in items)


def index(items: Value, value: Value, /) -> int:
    for place, item in enumerate(items):
        if same(item, value):
            return place
    raise ValueError


def count(items: Value, value: Value, /) -> int:
    return sum(same(item, value) for item in items)


def any_(items: Value, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Value, /) -> bool:
    return not any(not item for item in items)


def sum_(items: Value, /, start: Value = 0) -> Value:
    for item in items:
        start = start + item
        if SUM_CORRECTS and is_one_of(start, float):
            refuse("it calls sum() with a float, which this Python adds with a correction")
    return start


def min_(*items: Value, key: Value = None, default: Value = ...) -> Value:
    return _extreme(items[0] if len(items) == 1 else items, key, default, least=True)


def max_(*items: Value, key: Value = None, default: Value = ...) -> Value:
    return _extreme(items[0] if len(items) == 1 else items, key, default, least=False)


def _extreme(items: Value, key: Value, default: Value, least: bool) -> Value:
    """The first of equals wins."""
    best = None
    for item in items:
        rank = item if key is None else key(item)
        if best is None or (rank < best[0] if least else rank > best[0]):
            best = rank, item
    if best is not None:
        return best[1]
    if default is ...:
        raise ValueError
    return default


def enumerate_(items: Value, start: int = 0) -> Iterator[tuple[int, Value]]:
    start = whole(start)
    for item in items:
        yield start, item
        start += 1


def zip_(*sequences: Value, strict: bool = False) -> Iterator[tuple[Value, ...]]:
    lengths = tuple(len(items) for items in sequences)
    assert not strict or min(lengths) == max(lengths)
    for place in range(min(lengths)):
        yield tuple(item_at(items, place) for items in sequences)
        assert lengths == tuple(len(items) for items in sequences)


def reversed_(items: Value, /) -> Iterator[Value]:
    length = len(items)
    for place in range(length - 1, -1, -1):
        yield item_at(items, place)
        assert len(items) == length


def map_(function: Value, items: Value, /) -> Iterator[Value]:
    for item in items:
        yield function(item)


def filter_(function: Value, items: Value, /) -> Iterator[Value]:
    for item in items:
        if item if function is None else function(item):
            yield item


def product(a: Value, b: Value = None, /, *, repeat: int = 1) -> Iterator[Value]:
    if repeat != (2 if b is None else 1):
        refuse("it calls product() with other than two sequences")
    rows = list_(a)
    columns = rows if b is None else list_(b)
    return ((row, column) for row in rows for column in columns)


def itemgetter(index: Value, /) -> Value:
    return lambda items: items[index]


def first(items: Value, default: Value = ..., /) -> Value:
    """`next`, of a generator that nothing else uses."""
    for item in items:
        return item
    if default is ...:
        raise StopIteration
    return default


def list_(items: Value = (), /) -> list[Value]:
    return [item for item in items]  # noqa: C416


def joined(a: Value, b: Value) -> list[Value]:
    return [item for items in (a, b) for item in items]


def repeated(items: Value, times: int) -> list[Value]:
    return [item for _ in range(times) for item in items]


def sliced(items: Value, start: int | None, stop: int | None, step: int | None) -> list[Value]:
    length, step = len(items), 1 if step is None else step
    low, high = (0, length) if step > 0 else (-1, length - 1)
    begin = (low if step > 0 else high) if start is None else _clipped(start, length, low, high)
    end = (high if step > 0 else low) if stop is None else _clipped(stop, length, low, high)
    return [items[place] for place in range(begin, end, step)]


def _clipped(place: int, length: int, low: int, high: int) -> int:
    return max(low, min(place + length if whole(place) < 0 else place, high))


def equal(a: Value, b: Value) -> bool:
    return len(a) == len(b) and all(same(a[place], b[place]) for place in range(len(a)))


def sorted_(items: Value, key: Value, reverse: bool) -> list[Value]:
    """By insertion, which keeps equals in their order as Python does."""
    ranked: list[Value] = []
    for item in list_(items):
        rank = item if key is None else key(item)
        place = len(ranked)
        ranked.append((rank, item))
        while place > 0 and comes_before(rank, ranked[place - 1][0], reverse):
            ranked[place] = ranked[place - 1]
            place = bounded(place - 1)
        ranked[place] = rank, item
    return [item for _, item in ranked]


def comes_before(a: Value, b: Value, reverse: bool) -> Value:
    assert same(a, a) and same(b, b)  # where a NaN ends up depends on the algorithm
    return b < a if reverse else a < b
