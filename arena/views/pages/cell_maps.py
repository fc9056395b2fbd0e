"""A board seen from above, with its walls and marks, and each cell shaded by a figure."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.board.board import EXIT, HUNTER_START, WALL, WUMPUS_START, Board

SHADES = 24
MOST_SQUARES = 64
"""Along the longer side. On a larger board, each square sums several cells."""
MOST_LETTERS = 40
MARKS = {EXIT: "exit", HUNTER_START: "hunter", WUMPUS_START: "wumpus"}


class Mark(NamedTuple):
    letter: str
    kind: str
    cells: str
    lettered: list[tuple[int, int]]


class CellMap(NamedTuple):
    """What the macro `cell_map` draws. Sets of cells are SVG paths."""

    board: Board
    walls: str
    marks: list[Mark]
    shades: list[tuple[float, str]]
    """Each opacity that is used, with its squares."""
    square: int
    peak: float
    hottest: tuple[int, ...]
    """The middle cell of the square that has the peak."""


def cell_map(board: Board, values: NDArray[np.float64]) -> CellMap:
    """`values` is indexed by `[x, y]`. Opacity follows their square root, so that one hot cell hides no others."""
    square = -(-board.grid // MOST_SQUARES)
    for axis in 0, 1:
        values = np.add.reduceat(values, range(0, values.shape[axis], square), axis)
    peak = float(values.max())
    # In single precision, so that cells which mirror each other get one shade.
    levels = np.ceil(np.sqrt(np.maximum(values, 0) / (peak or 1)).astype(np.float32) * SHADES)
    shades = [
        (
            round(float(level) / SHADES, 3),
            "".join(f"M{x} {y}h1v1h-1z" for x, y in np.argwhere(levels == level).tolist()),
        )
        for level in np.unique(levels[levels > 0])
    ]
    marks = [
        Mark(
            mark, MARKS.get(mark, "place"), _path(board, mark), list(cells[: 1 if len(cells) > MOST_LETTERS else None])
        )
        for mark, cells in board.marks.items()
    ]
    hottest = tuple(int(at) * square + square // 2 for at in np.unravel_index(values.argmax(), values.shape))
    return CellMap(board, _path(board, WALL), marks, shades, square, peak, hottest)


def _path(board: Board, letter: str) -> str:
    runs = ((run.start(), y, len(run[0])) for y, row in enumerate(board.rows) for run in re.finditer(f"{letter}+", row))
    return "".join(f"M{x} {y}h{length}v1h-{length}z" for x, y, length in runs)
