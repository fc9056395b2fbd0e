"""A board, and what can be asked of one. `Walled` answers the same questions where there are walls."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from arena.board.steps import EAST, NORTH, SOUTH, WEST, aligned, away, manhattan, room_inside, toward
from arena.errors import InputError
from arena.files import File
from arena.text import counted

FLOOR, WALL = ".", "#"
WUMPUS_START, HUNTER_START, EXIT = "W", "H", "E"


class Cell(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Board:
    """A square of floor: an open grid, or a map without walls. The north-west cell is (0, 0)."""

    width: int
    height: int
    name: str = ""
    """A map's. An open grid has none, and no rows."""
    rows: tuple[str, ...] = field(default=(), repr=False)
    """Each cell is FLOOR, WALL, or a mark: a capital or a digit."""
    file: File | None = field(default=None, repr=False, compare=False)
    walled_off: int = field(default=0, repr=False, compare=False)
    """How many of the file's floor cells count as wall, because no walk leads to them."""

    has_walls = False

    @staticmethod
    def open(side: int) -> Board:
        return Board(side, side)

    def __str__(self) -> str:
        return f"the map {self.name}" if self.name else f"the {self.width:,}×{self.height:,} grid"

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """What is derived from it is not sent along."""
        return type(self), (self.width, self.height, self.name, self.rows, self.file, self.walled_off)

    @property
    def note(self) -> str:
        lost = counted(self.walled_off, "floor cell")
        return f"{self.name}: {lost} can't be reached, and will count as wall." if self.walled_off else ""

    @property
    def grid(self) -> int:
        return max(self.width, self.height)

    @property
    def floor_count(self) -> int:
        return self.width * self.height

    @cached_property
    def floor(self) -> tuple[Cell, ...]:
        """In reading order."""
        return self._cells(f"[^{WALL}]", self.rows or (FLOOR * self.width,) * self.height)

    @cached_property
    def marks(self) -> dict[str, tuple[Cell, ...]]:
        names = sorted(set().union(*self.rows) - {FLOOR, WALL})
        return {name: self._cells(name, self.rows) for name in names}

    @property
    def centre(self) -> Cell:
        return Cell(self.width // 2, self.height // 2)

    @cached_property
    def waypoints(self) -> tuple[str | Cell, ...]:
        """The marks that have no meaning of their own. With fewer than two, a cell in each quarter is added."""
        marks = tuple(mark for mark in self.marks if mark not in (WUMPUS_START, HUNTER_START, EXIT))
        quarters = (Cell(self.width * x // 4, self.height * y // 4) for x, y in ((1, 1), (3, 1), (3, 3), (1, 3)))
        return marks if len(marks) > 1 else (*marks, *map(self.nearest_floor, quarters))

    def starts(self, is_hunter: bool) -> tuple[Cell, ...] | None:
        """The cells on which a side may start; None stands for every cell of a square."""
        own, other = (HUNTER_START, WUMPUS_START) if is_hunter else (WUMPUS_START, HUNTER_START)
        if own in self.marks:
            return self.marks[own]
        if other in self.marks:
            return tuple(cell for cell in self.floor if self.rows[cell.y][cell.x] != other)
        return self.floor if self.has_walls else None

    def nearest_floor(self, cell: Cell) -> Cell:
        return cell

    def nearest_marked(self, x: float, y: float, mark: str) -> Cell:
        """Of equally near cells, the first in reading order."""
        return min(self.marked(mark), key=lambda cell: self.distance(x, y, *cell))

    def marked(self, mark: str) -> tuple[Cell, ...]:
        if mark not in self.marks:
            hint = f"it has {', '.join(self.marks) or 'none'}" if self.name else "play on a map, with --map"
            raise InputError(f"{self} has no mark {mark!r}; {hint}")
        return self.marks[mark]

    def is_exit(self, x: int, y: int) -> bool:
        return bool(self.rows) and self.rows[y][x] == EXIT

    def is_floor(self, x: float, y: float) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def open_steps(self, x: float, y: float) -> int:
        north, south, east, west = room_inside(x, y, self.width - 1)
        return NORTH * (north > 0) | SOUTH * (south > 0) | EAST * (east > 0) | WEST * (west > 0)

    def passage_steps(self, x: float, y: float) -> int:
        """On a map with walls, the steps along a tree that spans the floor."""
        raise NotImplementedError

    def distance(self, x: float, y: float, to_x: float, to_y: float) -> float:
        """The length of the shortest walk."""
        return manhattan(to_x - x, to_y - y)

    def in_line(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        """In one row or column, with only floor between."""
        return aligned(to_x - x, to_y - y)

    def way(self, x: float, y: float, to_x: float, to_y: float) -> int:
        """The steps that shorten the walk; if `toward` gives any of them, only those."""
        return toward(to_x - x, to_y - y)

    def way_out(self, x: float, y: float, to_x: float, to_y: float) -> int:
        """The steps that lengthen the walk."""
        return away(to_x - x, to_y - y)

    @staticmethod
    def _cells(pattern: str, rows: tuple[str, ...]) -> tuple[Cell, ...]:
        return tuple(Cell(found.start(), y) for y, row in enumerate(rows) for found in re.finditer(pattern, row))
