"""Where a game's characters are and have been, in memory that does not grow with the game."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.board.steps import SOUTH, toward
from arena.settings.values import Cell

LARGEST_TRAIL_MAP = 512


class Capture(NamedTuple):
    turn: int
    wumpus: int
    hunter: int
    at: Cell


class Tracks:
    """Characters are numbered in the order of play, which has the Wumpuses first."""

    def __init__(self, start: Sequence[Cell], grid: int) -> None:
        self.cells: list[Cell | None] = list(start)
        """None for a hunter that has been caught."""
        self.headings = [SOUTH] * len(start)
        self.captures: list[Capture] = []
        self._scale = -(-grid // LARGEST_TRAIL_MAP)
        self._trails = np.zeros((2, LARGEST_TRAIL_MAP, LARGEST_TRAIL_MAP), bool)

    def add(self, moves: pd.DataFrame) -> None:
        is_hunter, x, y = moves[["is_hunter", "to_x", "to_y"]].to_numpy(int).T
        self._trails[is_hunter, x // self._scale, y // self._scale] = True
        steps = moves[(moves["x"] != x) | (moves["y"] != y)]
        for move in steps.drop_duplicates("piece", keep="last").itertuples():
            self.cells[move.piece] = move.to_x, move.to_y
            self.headings[move.piece] = toward(move.to_x - move.x, move.to_y - move.y)
        for move in moves[moves["caught"]].itertuples():
            self.captures.append(Capture(move.turn, move.piece, move.opponent, (move.x, move.y)))
            self.cells[move.opponent] = None

    def trail(self, is_hunter: bool) -> list[Cell]:
        """The cells that a side has stepped on. On a large grid, one cell stands for those near it."""
        return [(x, y) for x, y in (np.argwhere(self._trails[int(is_hunter)]) * self._scale).tolist()]
