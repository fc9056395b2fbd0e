"""The rules of stepping on a board, as one table."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from arena.board.board import Board
from arena.board.steps import ANY_STEP, LEAVE, step_of
from arena.game.rules import STEP_BY_ROLL

Picks = list[list[tuple[int, int, int]]]
"""By the moves that are offered, and then by the roll: dx, dy and the step."""
_BY_ROLL = [[(dx, dy, step_of(dx, dy)) for dx, dy in by_roll] for by_roll in STEP_BY_ROLL]
_PICKS = [[_BY_ROLL[moves & open_steps] for moves in range(LEAVE + 1)] for open_steps in range(ANY_STEP + 1)]


@lru_cache(maxsize=16)
def picks_by_cell(board: Board) -> Sequence[Sequence[Picks] | Mapping[int, Picks]]:
    """By y, and then by x. On an open grid, all the rows but the first and the last are one."""
    if board.has_walls:
        rows: list[dict[int, Picks]] = [{} for _ in range(board.height)]
        for x, y in board.floor:
            rows[y][x] = _PICKS[board.open_steps(x, y)]
        return rows
    top, inner, bottom = (
        [_PICKS[board.open_steps(x, y)] for x in range(board.width)] for y in (0, 1, board.height - 1)
    )
    return [top, *[inner] * (board.height - 2), bottom]
