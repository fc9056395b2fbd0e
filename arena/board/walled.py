"""A map with walls. No walk leads to a cell that is not floor, so questions about one get plain geometry's answer."""

from __future__ import annotations

import hashlib
import mmap
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from arena.board.board import Board, Cell
from arena.board.steps import ANY_STEP, EAST, NORTH, SHIFTS, SOUTH, WEST, manhattan, toward
from arena.board.walks import UNREACHED, in_line, measure_walks, ways
from arena.cache_folder import cache_folder
from arena.errors import InputError
from arena.files import File

PAIR_TABLES = {"walks": 2, "ways": 1}
"""The tables over all pairs of floor cells, and the bytes of an item."""
WALKS_KEPT = 1 << 25
"""Without the table of all walks, how many a process remembers."""


class Walled(Board):
    has_walls = True

    def __reduce__(self) -> tuple[Callable[..., Board], tuple[object, ...]]:  # type: ignore[override]
        return walled, super().__reduce__()[1]

    @property
    def floor_count(self) -> int:
        return len(self.floor)

    @cached_property
    def numbers(self) -> dict[tuple[float, float], int]:
        return {cell: number for number, cell in enumerate(self.floor)}

    @cached_property
    def neighbours(self) -> array[int]:
        beside, cells = self.numbers.get, enumerate(self.floor)
        return array("H", [beside((x + dx, y + dy), cell) for cell, (x, y) in cells for dx, dy in SHIFTS.values()])

    @cached_property
    def openings(self) -> bytes:
        """Each floor cell's open steps."""
        sides = zip(*(self.neighbours[side::4] for side in range(4)), strict=True)
        return bytes(
            NORTH * (north != cell) | SOUTH * (south != cell) | EAST * (east != cell) | WEST * (west != cell)
            for cell, (north, south, east, west) in enumerate(sides)
        )

    @cached_property
    def stretches(self) -> list[int]:
        """For each floor cell, which of its column's stretches of floor it is in, counted from the top."""
        counts, found = [-1] * self.width, []
        for (x, _), steps in zip(self.floor, self.openings, strict=True):
            counts[x] += not steps & NORTH
            found.append(counts[x])
        return found

    @cached_property
    def passages(self) -> bytes:
        """Each floor cell's steps along a tree that spans the floor, depth first and by rows."""
        found, path = bytearray(len(self.floor)), [0]
        while path:
            cell = path[-1]
            for side in 2, 3, 1, 0:
                if (beside := self.neighbours[4 * cell + side]) != cell and not found[beside]:
                    found[cell] |= 1 << side
                    found[beside] |= 1 << (side ^ 1)
                    path.append(beside)
                    break
            else:
                path.pop()
        return bytes(found)

    @cached_property
    def centre(self) -> Cell:
        return self.nearest_floor(super().centre)

    def nearest_floor(self, cell: Cell) -> Cell:
        return min(self.floor, key=lambda floor: manhattan(floor.x - cell.x, floor.y - cell.y))

    def nearest_marked(self, x: float, y: float, mark: str) -> Cell:
        return self.nearest_cells(mark)[self.numbers[x, y]]

    @cached_property
    def nearest_cells(self) -> Callable[[str], list[Cell]]:
        """For a mark, its nearest cell from each floor cell."""
        return lru_cache(maxsize=None)(self._nearest_cells)

    def table_path(self, kind: str) -> Path:
        """Where a table over all pairs of floor cells is kept. It depends on the walls alone."""
        return cache_folder() / "maps" / f"{self._digest}.{kind}"

    def is_floor(self, x: float, y: float) -> bool:
        return (x, y) in self.numbers

    def open_steps(self, x: float, y: float) -> int:
        return self.openings[self.numbers[x, y]]

    def passage_steps(self, x: float, y: float) -> int:
        return self.passages[self.numbers[x, y]]

    def distance(self, x: float, y: float, to_x: float, to_y: float) -> float:
        here, there = self.numbers.get((x, y)), self.numbers.get((to_x, to_y))
        return super().distance(x, y, to_x, to_y) if here is None or there is None else self._walks_to(there)[here]

    def in_line(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        if x != to_x and y != to_y:
            return False
        here, there = self.numbers.get((x, y)), self.numbers.get((to_x, to_y))
        if here is None or there is None:
            return False
        return in_line(to_x - x, to_y - y, there - here, self.stretches[here] == self.stretches[there])

    def way(self, x: float, y: float, to_x: float, to_y: float) -> int:
        found = self._ways(x, y, to_x, to_y)
        return super().way(x, y, to_x, to_y) if found is None else found & ANY_STEP

    def way_out(self, x: float, y: float, to_x: float, to_y: float) -> int:
        found = self._ways(x, y, to_x, to_y)
        return super().way_out(x, y, to_x, to_y) if found is None else found >> 4

    def _ways(self, x: float, y: float, to_x: float, to_y: float) -> int | None:
        here, there = self.numbers.get((x, y)), self.numbers.get((to_x, to_y))
        if here is None or there is None:
            return None
        return ways(self.neighbours, self._walks_to(there), here, toward(to_x - x, to_y - y))

    @cached_property
    def _walks_to(self) -> Callable[[int], Sequence[int]]:
        """From the machine's table if it has been built, and otherwise measured for one goal at a time."""
        count = len(self.floor)
        with suppress(OSError, ValueError), self.table_path("walks").open("rb") as stream:
            table = memoryview(mmap.mmap(stream.fileno(), 2 * count**2, access=mmap.ACCESS_READ)).cast("H")
            return lru_cache(maxsize=None)(lambda goal: table[goal * count : (goal + 1) * count])
        return lru_cache(WALKS_KEPT // count)(lambda goal: self._measured([goal])[0])

    def _measured(self, goals: list[int]) -> tuple[Sequence[int], list[int]]:
        """Each cell's walk to the nearest goal, and the cells from the nearest to the farthest."""
        walks, queue = array("H", [UNREACHED]) * len(self.floor), goals + [0] * (len(self.floor) - len(goals))
        measure_walks(self.neighbours, len(goals), queue, walks)
        return walks, queue

    def _nearest_cells(self, mark: str) -> list[Cell]:
        walks, order = self._measured([self.numbers[cell] for cell in self.marked(mark)])
        nearest = list(range(len(order)))
        for cell in order:
            nearer = (beside for beside in self.neighbours[4 * cell : 4 * cell + 4] if walks[beside] < walks[cell])
            nearest[cell] = min((nearest[beside] for beside in nearer), default=cell)
        return [self.floor[cell] for cell in nearest]

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.neighbours).hexdigest()[:24]


def require_memory(board: Board, tables: Iterable[str]) -> None:
    import psutil

    needed = board.floor_count**2 * sum(PAIR_TABLES[name] for name in tables)
    if needed and needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{board} is too large: the tables for its {board.floor_count:,} floor cells need about "
            f"{needed / 2**30:,.1f} GiB of memory, and {free / 2**30:,.1f} GiB are free"
        )


@lru_cache(maxsize=64)
def walled(
    width: int, height: int, name: str, rows: tuple[str, ...], file: File | None = None, walled_off: int = 0
) -> Walled:
    """Equal maps are one object in a process, so that what is derived from them is derived once."""
    return Walled(width, height, name, rows, file, walled_off)
