"""Every position of a duel, and the moves between positions, as the rules give them."""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.board.board import Board
from arena.board.steps import DIRECTIONS, STAY
from arena.game.compiled.tile import allocate
from arena.game.rules import STEP_BY_ROLL

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MOVES = {"stay": STAY, **DIRECTIONS}
SHIFTS = [STEP_BY_ROLL[step][0] for step in MOVES.values()]
MOVE_ODDS = np.array([[rolls.count(shift) / len(rolls) for rolls in STEP_BY_ROLL] for shift in SHIFTS])
"""The chance of each move, by the steps that are offered and open."""
STRIP = 16
"""Positions are worked on this many at a time."""


class Cells(NamedTuple):
    """One character's cell in every position, as arrays that broadcast."""

    x: NDArray[np.int16]
    y: NDArray[np.int16]
    open_steps: NDArray[np.int16]
    """No step is open from a wall."""
    is_exit: Mask
    offsets: NDArray[np.int64]
    """How far along a plane each of its moves leads."""


class Positions:
    """A plane holds a number for each position, in the order Wumpus x, Wumpus y, hunter x, hunter y.

    It has a margin at each end, so that a move off the board, whose chance is zero, still reads a number.
    """

    def __init__(self, board: Board) -> None:
        self.board, self.cells = board, board.width * board.height
        self.shape, self.size = (board.width, board.height) * 2, self.cells**2
        self.margin, self.span = _whole_strips(self.cells * board.height), _whole_strips(self.size)
        steps, exits = np.zeros(self.shape[:2], np.int16), np.zeros(self.shape[:2], bool)
        for cell in board.floor:
            steps[cell], exits[cell] = board.open_steps(*cell), board.is_exit(*cell)
        x, y, to_x, to_y = np.indices(self.shape, np.int16, sparse=True)
        offsets = np.array([dx * board.height + dy for dx, dy in SHIFTS])
        self.wumpus = Cells(x, y, steps[x, y], exits[x, y], offsets * self.cells)
        self.hunter = Cells(to_x, to_y, steps[to_x, to_y], exits[to_x, to_y], offsets)
        self.together = (x == to_x) & (y == to_y)
        self.on_floor = (
            (self.wumpus.open_steps > 0) & (self.hunter.open_steps > 0) if board.has_walls else np.ones(1, bool)
        )
        self.wumpus_moves = np.where(steps.reshape(-1, 1) & list(MOVES.values()), self.wumpus.offsets, 0)
        """The offsets of the moves from each cell. One that is blocked stays put."""

    def blank(self, *counts: int) -> Floats:
        """Planes of zeros."""
        shape = *counts, self.span + 2 * self.margin
        return allocate(np.dtype(float), prod(shape)).reshape(shape)

    def by_coordinate(self, planes: Floats) -> Floats:
        """A view with an axis for each coordinate."""
        return planes[..., self.margin : self.margin + self.size].reshape(*planes.shape[:-1], *self.shape)

    def shared_cells(self, planes: Floats) -> Floats:
        """A view of the positions in which both are on one cell."""
        return planes[..., self.margin : self.margin + self.size : self.cells + 1]

    def start_odds(self, start: tuple[tuple[int, int], ...] | None) -> Floats:
        wumpus, hunter = np.zeros((2, *self.shape[:2]))
        for is_hunter, side in enumerate((wumpus, hunter)):
            cells = [start[is_hunter]] if start else self.board.starts(bool(is_hunter)) or self.board.floor
            side[*np.array(cells).T] = 1
        odds = np.multiply.outer(wumpus, hunter) * (1 if start else ~self.together)
        return np.asarray(odds / odds.sum())


def _whole_strips(count: int) -> int:
    return -(-count // STRIP) * STRIP
