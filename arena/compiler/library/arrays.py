"""Arrays of a fixed size: NumPy's, lists of lists, and long lists. One that is never written is a shared table."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from arena.compiler import numpy_numbers
from arena.compiler.library import sequences
from arena.compiler.library.basics import Stored, is_one_of, position
from arena.compiler.values import LONGEST_CELL, Obstacle, Value, describe, is_number, is_tuple, primitive
from arena.compiler.variables import Scope, Variable

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter


def is_ndarray(value: Value) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ == "ndarray"


def levels(rows: Value) -> list[list[Value]]:
    """The sequence itself, its rows, their rows and so on, for as long as they are alike; and last, the items."""
    found = [[rows], list(rows)]
    while found[-1] and all(type(row) is type(rows) and len(row) == len(found[-1][0]) > 0 for row in found[-1]):
        if type(rows) is tuple and len(found[-1][0]) <= LONGEST_CELL:
            break
        found.append(list(chain.from_iterable(found[-1])))
    return found


class Array(Stored):
    def __init__(self, like: Value, scope: Scope) -> None:
        self.kind, self.root, self.original, self._start = type(like), like, like, 0
        if is_ndarray(like):
            items, self._sizes, self._dtype = like.ravel(), like.shape, like.dtype.type
            if not like.size or not like.ndim or not numpy_numbers.is_numpy(items[0]):
                raise Obstacle(f"it uses an array of {like.dtype} with the shape {like.shape}")
        else:
            *rows, items = levels(like)
            self._sizes, self._dtype = tuple(len(level[0]) for level in rows), None
        self._items: Value = Variable(scope, items, len(items))

    def part(self, start: Value, depth: int = 1, original: Value = None) -> Array:
        row = copy.copy(self)
        row._start, row._sizes, row.original = start, self._sizes[depth:], original
        return row

    def __len__(self) -> Value:
        return self._sizes[0]

    def __getitem__(self, index: Value) -> Value:
        if is_one_of(index, tuple) and self._dtype is not None:
            return self[index[0]] if len(index) == 1 else self[index[0]][index[1:]]
        start = _start_of(self, index)
        return self._items[start] if len(self._sizes) == 1 else _row(self, start)

    def __setitem__(self, index: Value, item: Value) -> None:
        _make_writable(self)
        if self._dtype is not None and _is_everything(index):
            NumpyArray.fill(self, item)
        elif is_one_of(index, tuple) and self._dtype is not None:
            row = self if len(index) == 1 else self[index[:-1]]
            row[index[-1]] = item
        else:
            self._items[_start_of(self, index)] = _as_item(self, item)

    def __iter__(self) -> Iterator[Value]:
        for index in range(self._sizes[0]):
            yield self[index]


class Nested(Array):
    index, count = sequences.index, sequences.count


class NumpyArray(Array):
    @property
    def shape(self) -> Value:
        return self._sizes

    def __bool__(self) -> Value:
        return _refuse_whole("tests")

    def __contains__(self, value: Value) -> Value:
        return sequences.contains(_flat(self), value)

    def fill(self: Array, value: Value, /) -> None:
        _make_writable(self)
        for place in range(math.prod(self._sizes)):
            self._items[self._start + place] = _as_number(self, value)

    def argmax(self) -> Value:
        return argmax(self)

    def argmin(self) -> Value:
        return argmin(self)

    def max(self) -> Value:
        return self[argmax(self)]

    def min(self) -> Value:
        return self[argmin(self)]


def argmax(items: Value, /) -> Value:
    return _int64(max(range(len(_flat(items))), key=lambda index: _ordered(items[index])))


def argmin(items: Value, /) -> Value:
    return _int64(min(range(len(_flat(items))), key=lambda index: _ordered(items[index])))


def _ordered(value: Value) -> Value:
    assert value == value  # NumPy takes a NaN for the extreme
    return float(value)


@primitive
def _start_of(run: Interpreter, array: Array, index: Value) -> Value:
    def start(option: Value) -> Value:
        if isinstance(option, slice) or (
            array._dtype and (not is_number(option) or is_one_of.write(run, option, bool))
        ):
            raise Obstacle(f"it indexes {describe(array)} with {describe(option)}")
        offset = run.math.binary("*", position.write(run, option, array._sizes[0]), math.prod(array._sizes[1:]))
        return run.math.binary("+", offset, array._start)

    return run.each(index, start)


@primitive
def _row(_: Interpreter, array: Array, start: Value) -> Array:
    return array.part(start)


@primitive
def _make_writable(run: Interpreter, array: Array) -> None:
    if array._items.scope is Scope.TABLE:
        run.containers.make_changeable(array.root)


@primitive
def _as_item(run: Interpreter, array: Array, item: Value) -> Value:
    if len(array._sizes) > 1 or (is_tuple(item) and array._dtype):
        _refuse_whole.write(run, "assigns to")
    return _as_number.write(run, array, item) if array._dtype else item


@primitive
def _as_number(run: Interpreter, array: Array, item: Value) -> Value:
    return run.each(item, lambda option: numpy_numbers.typed(run.math, numpy_numbers.bare(option), array._dtype))


@primitive
def _is_everything(_: Interpreter, index: Value) -> bool:
    return type(index) is slice and index == slice(None)


@primitive
def _flat(run: Interpreter, items: Value) -> Value:
    if isinstance(items, Array) and len(items._sizes) > 1:
        _refuse_whole.write(run, "searches")
    return items


@primitive
def _int64(run: Interpreter, value: Value) -> Value:
    import numpy as np

    return numpy_numbers.typed(run.math, value, np.int64)


@primitive
def _refuse_whole(_: Interpreter, verb: str) -> None:
    raise Obstacle(f"it {verb} a whole array, or a whole row of one")
