"""Whatever compiled code keeps outside its own statements: memory, tables and scratch space.

Each part of a variable's shape is one region, an array that the engine provides.
"""

import hashlib
from collections.abc import Sequence
from enum import IntEnum
from typing import ClassVar, NamedTuple
from weakref import WeakValueDictionary

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.code import storage
from arena.compiler.numpy_numbers import is_numpy, literal
from arena.compiler.shapes import Shape, Slot, parts, split, widened
from arena.compiler.values import Number, Symbolic, Value

TABLE_PADDING = 3
"""Bytes that must follow a table: processors gather nothing narrower than 32 bits."""


class Scope(IntEnum):
    """Who shares a variable."""

    OWN = 0  # one character, for one game
    TEAM = 1  # the teammates that play one entry, for one game
    GAME = 2  # everyone in one game
    SCRATCH = 3  # nobody: it lasts for one decision
    TABLE = 4  # all games, since it is never written
    DRAW = 5  # no data, but the engine's function that draws from a generator


class Image:
    """The bytes that a region starts with. A process holds one copy, however many trees bring them."""

    _known: ClassVar["WeakValueDictionary[bytes, Image]"] = WeakValueDictionary()
    data: bytes

    def __new__(cls, data: bytes) -> "Image":
        new = super().__new__(cls)
        new.data = data
        return cls._known.setdefault(hashlib.sha256(data).digest(), new)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Image, (self.data,)


class Region(NamedTuple):
    scope: Scope
    dtype: str
    items: int
    """In each game; 0 for a single number, which is kept as a column with one lane per game."""
    image: Image
    is_seeded: bool = False
    """Whether it is the state of a generator, which each game seeds."""
    generator: int = 0
    """For one that is kept in a global, its place in `Program.generators`."""
    shared_as: int | None = None
    """The same number at each node of the tree that uses it; None if only one does."""


class Variable(Symbolic):
    """One value, or an array of `items` values that begins with the `initial` ones."""

    def __init__(self, scope: Scope, initial: Sequence[Value] = (), items: int = 0) -> None:
        self.scope, self.items = scope, items
        self.shape: Shape = {}
        self.start_with(initial)

    def start_with(self, initial: Sequence[Value]) -> None:
        self._initial, self._numbers = initial, _as_array(initial)
        if self._numbers is None:
            samples = list({id(value): value for value in initial}.values())
        else:
            extremes = self._numbers.min(), self._numbers.max()
            samples = [each if is_numpy(initial[0]) else each.item() for each in extremes]
        for sample in samples:
            self.shape = widened(self.shape, literal(sample))

    def stored_as(self, part: Slot) -> str:
        return "int16" if part.kind is bool else storage(*part[:3])

    def region(self, part: int) -> Region:
        import numpy as np

        dtype = self.stored_as(parts(self.shape)[part])
        if self._numbers is not None and len(self.shape) == 1:
            values = self._numbers
        else:
            math, distinct = Arithmetic(), {id(value): value for value in self._initial}
            numbers = {key: _plain(split(math, self.shape, literal(value))[part]) for key, value in distinct.items()}
            values = [numbers[id(value)] for value in self._initial]
        data = np.asarray(values if len(values) else [0], dtype).tobytes()
        data += bytes(TABLE_PADDING * (self.scope is Scope.TABLE))
        return Region(self.scope, dtype, self.items, Image(data))


def _as_array(values: Sequence[Value]) -> Value:
    """A long run of numbers is best left to NumPy."""
    import numpy as np

    if not isinstance(values, np.ndarray):
        kinds = set(map(type, values))
        is_uniform = len(kinds) == 1 and issubclass(type(values[0]), np.number | np.bool_)
        if len(values) < 2 or not (is_uniform or kinds <= {bool, int} or kinds == {float}):
            return None
    array = np.asarray(values)
    return array if array.dtype.kind in "biuf" else None


def _plain(value: Value) -> Value:
    if not isinstance(value, Number):
        return value
    return float(value.name.strip("()")) if value.kind is float else value.low
