"""Every position of a duel, and the moves between positions, as the rules give them."""

from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.compiled.tile import allocate
from arena.game.rules import STEP_BY_ROLL, steps_inside
from arena.settings.values import Cell
from arena.trees.steps import DIRECTIONS, STAY

Floats = NDArray[np.float64]

MOVES = {"stay": STAY, **DIRECTIONS}
SHIFTS = [STEP_BY_ROLL[step][0] for step in MOVES.values()]
MOVE_ODDS = np.array([[rolls.count(shift) / len(rolls) for rolls in STEP_BY_ROLL] for shift in SHIFTS])
"""The chance of each move, by the steps that are offered and on the grid."""

STRIP = 16
"""Positions are worked on this many at a time."""


class Place(NamedTuple):
    """One character's cell in every position, as arrays that broadcast."""

    x: NDArray[np.int16]
    y: NDArray[np.int16]
    offsets: NDArray[np.int64]
    """How far along a plane each of its moves leads."""


class Board:
    """A plane holds a number for each position, in the order Wumpus x, Wumpus y, hunter x, hunter y.

    It has a margin at each end, so that a move off the grid, whose chance is zero, still reads a number.
    """

    def __init__(self, grid: int) -> None:
        self.grid, self.shape, self.size = grid, (grid,) * 4, grid**4
        self.margin, self.span = _whole_strips(grid**3), _whole_strips(self.size)
        axes = np.indices(self.shape, np.int16, sparse=True)
        hunter_offsets = np.array([dx * grid + dy for dx, dy in SHIFTS])
        self.wumpus = Place(axes[0], axes[1], hunter_offsets * grid**2)
        self.hunter = Place(axes[2], axes[3], hunter_offsets)
        self.together = (self.wumpus.x == self.hunter.x) & (self.wumpus.y == self.hunter.y)
        inside = self.steps_inside(self.wumpus).reshape(-1, 1)
        self.wumpus_moves = np.where(inside & list(MOVES.values()), self.wumpus.offsets, 0)
        """The offsets of the moves from each cell. One that would leave the grid stays put."""

    def steps_inside(self, place: Any) -> Any:
        return steps_inside(place.x, place.y, self.grid - 1)

    def blank(self, *counts: int) -> Floats:
        """Planes of zeros."""
        shape = *counts, self.span + 2 * self.margin
        return allocate(np.dtype(float), prod(shape)).reshape(shape)  # type: ignore[no-any-return]

    def positions(self, planes: Floats) -> Floats:
        """A view with an axis for each coordinate."""
        return planes[..., self.margin : self.margin + self.size].reshape(*planes.shape[:-1], *self.shape)

    def shared_cells(self, planes: Floats) -> Floats:
        """A view of the positions in which both are on one cell."""
        return planes[..., self.margin : self.margin + self.size : self.grid**2 + 1]

    def start_odds(self, start: tuple[Cell, ...] | None) -> Floats:
        if start is None:
            return ~self.together / (self.size - self.grid**2)  # type: ignore[no-any-return]
        odds = np.zeros(self.shape)
        odds[*start[0], *start[1]] = 1
        return odds


def _whole_strips(count: int) -> int:
    return -(-count // STRIP) * STRIP
