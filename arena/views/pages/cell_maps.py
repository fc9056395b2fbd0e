"""A board seen from above, with its walls and marks, and each cell shaded by a figure."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.board.board import EXIT, HUNTER_START, WALL, WUMPUS_START, Board, Cell
from arena.views.charts import colours

MOST_SQUARES = 64
"""Along the longer side. On a larger board, each square sums several cells."""
MOST_LETTERS, SPIKE = 40, 8
MARKS = {EXIT: colours.GREEN, HUNTER_START: colours.BLUE, WUMPUS_START: colours.INK}


class Mark(NamedTuple):
    letter: str
    colour: str
    outline: str
    lettered: tuple[Cell, ...]


class CellMap:
    """What `cell_map.html` draws. A set of cells is an SVG path."""

    RAMP, HALO, LABEL = colours.HEAT, colours.PAPER, colours.MUTED

    def __init__(self, board: Board, values: NDArray[np.float64]) -> None:
        """`values` is indexed by `[x, y]`."""
        self.board, self.square = board, -(-board.grid // MOST_SQUARES)
        for axis in 0, 1:
            values = np.add.reduceat(values, range(0, values.shape[axis], self.square), axis)
        self._values, self.peak = np.maximum(values, 0), float(values.max())
        # Where a few hot cells would wash out the rest, the shades follow the square root.
        self._power = 2 if self.peak > 0 and self.peak > SPIKE * np.median(values[values > 0]) else 1

    @property
    def scale(self) -> list[str]:
        """The figures at the start, middle and end of the ramp."""
        values = 0, self.peak / 2**self._power, self.peak
        return [f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values]

    @property
    def square_name(self) -> str:
        return "cell" if self.square == 1 else f"square of {self.square}×{self.square} cells"

    @property
    def hottest(self) -> list[int]:
        """The first cell of the square that has the peak."""
        return [int(at) * self.square for at in np.unravel_index(self._values.argmax(), self._values.shape)]

    @property
    def layers(self) -> list[tuple[str, str]]:
        """Each colour with its cells, from the floor up to the walls."""
        # In single precision, so that cells which mirror each other get one shade.
        shares = (self._values / (self.peak or 1)).astype(np.float32) ** (1 / self._power)
        levels, side = np.ceil(shares * len(self.RAMP)), self.square
        layers = [(colours.FLOOR, _box(0, 0, self.board.width, self.board.height))]
        for level, colour in enumerate(self.RAMP, 1):
            layers.append((colour, "".join(_box(x, y, side, side) for x, y in side * np.argwhere(levels == level))))
        return [(colour, path) for colour, path in (*layers, (colours.WALL, self._path(WALL))) if path]

    @property
    def marks(self) -> list[Mark]:
        return [
            Mark(
                letter,
                MARKS.get(letter, colours.MUTED),
                self._path(letter) if letter in MARKS else "",
                cells if len(cells) <= MOST_LETTERS else cells[:1],
            )
            for letter, cells in self.board.marks.items()
        ]

    def _path(self, letter: str) -> str:
        runs = ((y, run) for y, row in enumerate(self.board.rows) for run in re.finditer(f"{letter}+", row))
        return "".join(_box(run.start(), y, len(run[0]), 1) for y, run in runs)


def _box(x: int, y: int, width: int, height: int) -> str:
    return f"M{x} {y}h{width}v{height}h-{width}z"
