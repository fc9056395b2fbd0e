"""Containers that never change, and are too large to compile in. They become arrays, which all games share."""

from __future__ import annotations

import math
from collections.abc import Hashable
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from arena.compiler import numpy_numbers
from arena.compiler.code import number
from arena.compiler.library.arrays import Array, Nested, NumpyArray, is_ndarray, levels
from arena.compiler.parameters import LONGEST_UNROLLED
from arena.compiler.values import UNSET, Choice, Condition, Number, Symbolic, Value, is_number, is_tuple
from arena.compiler.variables import Scope, Variable

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

FEWEST_KEYS = 33
SPARSEST, ALWAYS_AFFORDABLE = 16, 1 << 20


class Box(NamedTuple):
    """The values of a dictionary whose keys are whole numbers, or tuples of them, laid out as a grid."""

    nesting: Hashable
    ranges: tuple[range, ...]
    values: Variable


def of_sequence(run: Interpreter, sequence: Value) -> Array | None:
    """None for a short one, or one that holds what only a game knows."""
    key = Array, id(sequence)
    if key not in run.memory.tables:
        table: Array | None = None
        if is_ndarray(sequence):
            table = NumpyArray(sequence, Scope.TABLE)
        elif type(sequence) in (list, tuple) and not run.containers.is_new_and_short(sequence):
            *rows, items = levels(sequence)
            holds_memory = any(id(row) in run.memory.containers for level in rows for row in level)
            is_large = len(items) > LONGEST_UNROLLED or (len(rows) > 1 and type(sequence) is list)
            if is_large and not holds_memory and not _holds_symbols(items):
                table = Nested(sequence, Scope.TABLE)
        run.memory.tables[key] = sequence, table  # with the sequence, so that its id is not used again
    found: Array | None = run.memory.tables[key][1]
    return found


def look_up(run: Interpreter, container: Value, key: Value) -> tuple[Value] | None:
    """The key's value, or UNSET. In a set or a list, the value of every member is None."""
    if len(container) < FEWEST_KEYS or id(container) in run.memory.variables:
        return None
    if (Box, id(container)) not in run.memory.tables:
        run.memory.tables[Box, id(container)] = container, _boxed(container)
    box: Box | None = run.memory.tables[Box, id(container)][1]
    nesting, numbers = _flattened(key)
    if box is None or nesting != box.nesting:
        return None
    arithmetic, place = run.math, 0
    is_outside: Condition = False
    for value, span in zip(map(numpy_numbers.bare, numbers), box.ranges, strict=True):
        is_outside = arithmetic.either(is_outside, arithmetic.outside(value, span[0], span[-1]))
        inside = arithmetic.within(arithmetic.binary("-", value, span[0]), 0, len(span) - 1, lambda _: None)
        place = arithmetic.binary("+", arithmetic.binary("*", place, len(span)), inside)
    return (arithmetic.select(is_outside, UNSET, run.access.read(box.values, place)),)


def _boxed(container: Value) -> Box | None:
    if _holds_symbols(container):
        return None
    nestings, keys = zip(*map(_flattened, container), strict=True)
    if len(set(nestings)) > 1 or None in nestings or not keys[0]:
        return None
    ranges = tuple(range(min(column), max(column) + 1) for column in zip(*keys, strict=True))
    size = math.prod(map(len, ranges))
    if size > max(ALWAYS_AFFORDABLE, SPARSEST * len(keys)):
        return None
    values: list[Value] = [UNSET] * size
    for key, value in zip(keys, container.values() if type(container) is dict else [None] * len(keys), strict=True):
        place = 0
        for each, span in zip(key, ranges, strict=True):
            place = place * len(span) + each - span[0]
        values[place] = value
    return Box(nestings[0], ranges, Variable(Scope.TABLE, values, size))


def _flattened(key: Value) -> tuple[Hashable, list[Value]]:
    """How its tuples are nested, and the whole numbers in them. The first is None if it holds anything else."""
    if type(key) is int:
        return int, [key]
    if is_tuple(key):
        parts = [_flattened(field) for field in key]
        nesting = tuple(each for each, _ in parts)
        return None if None in nesting else nesting, [each for _, numbers in parts for each in numbers]
    key = key.item() if numpy_numbers.is_numpy(key) else key
    is_whole = is_number(key) and number(key).kind is not float
    return (int, [key if isinstance(key, Number) else int(key)]) if is_whole else (None, [])


def _holds_symbols(items: Value) -> bool:
    """Only what is made in play can, and that is never long."""
    values = islice(items.values() if type(items) is dict else items, 10_000)
    return any(isinstance(item, Symbolic | Choice) or (is_tuple(item) and _holds_symbols(item)) for item in values)
