"""A list of equally long lists that is made in play, as when a grid of counts is started afresh."""

from dataclasses import dataclass

from arena.compiler.library import sequences
from arena.compiler.library.basics import CAPACITY, Stored, bounded, position
from arena.compiler.values import Model, Value
from arena.compiler.variables import Scope, Variable


@dataclass(eq=False)
class Row(Model):
    noun = "a row of a grid"
    _grid: "Grid"
    _start: int

    def __len__(self) -> Value:
        return self._grid._columns

    def __getitem__(self, index: int) -> Value:
        return self._grid._items[self._start + position(index, len(self))]

    def __setitem__(self, index: int, item: Value) -> None:
        self._grid._items[self._start + position(index, len(self))] = item

    __iter__, index, count = sequences.one_by_one, sequences.index, sequences.count


class Grid(Stored):
    kind = list

    def __init__(self, _: Value, scope: Scope) -> None:
        self._rows: Value = Variable(scope, [0])
        self._columns: Value = Variable(scope, [0])
        self._items: Value = Variable(scope, [], CAPACITY + 1)

    def __len__(self) -> Value:
        return self._rows

    def __getitem__(self, index: int) -> Row:
        return Row(self, position(index, self._rows) * self._columns)

    def clear(self) -> None:
        self._rows = 0

    def _add(self, row: Value) -> None:
        """A copy of a row that nothing else refers to."""
        assert self._rows == 0 or len(row) == self._columns
        place, self._rows, self._columns = self._rows * len(row), bounded(self._rows + 1), len(row)
        for item in row:
            self._items[bounded(place)] = item
            place += 1

    def _refill(self, rows: Value) -> None:
        self.clear()
        for row in rows:
            self._add(row)

    __iter__ = sequences.one_by_one
