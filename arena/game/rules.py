"""The rules: their settings, and small pure functions that both engines, the solver and the replays call.

Those that take no board are told what they need of it, such as a distance. They have no branches, so they also run on
arrays and as vector loops.
"""

from dataclasses import dataclass, fields
from functools import partial
from typing import Annotated

from arena import validate
from arena.board.board import Board
from arena.board.eyes import Eyes, in_view
from arena.board.steps import GRAB, LEAVE
from arena.game.randomness import ROLLS, half_word, word
from arena.limits import MAX_TURNS

RULES_VERSION = 1
"""Changes whenever a seed would play out differently."""
FAR = 1 << 16


@dataclass(frozen=True)
class Rules:
    """Every list of the rules, in settings, tables and checks, is derived from these fields."""

    max_turns: Annotated[int, partial(validate.whole, low=1, high=MAX_TURNS)] = 1000
    hold: Annotated[bool, validate.flag] = True
    fog: Annotated[int | None, partial(validate.whole, low=0)] = None
    start: tuple[tuple[int, int], ...] | None = None


RULE_NAMES = tuple(field.name for field in fields(Rules))


def remoteness(distance: float, passed_over: bool, far: int = FAR) -> float:
    """The target, or the ally, is the candidate for which this is least. Ties go to the lowest index.

    An opponent out of view is passed over, unless the tree asks for the nearest. `far` is more than any distance.
    """
    return distance + far * passed_over


def is_held(is_hunter: bool, hold: bool, together: bool) -> bool:
    """A Wumpus on a hunter's cell is always that hunter's target, so `together` need only speak of the target."""
    return is_hunter & hold & together


def shows_through_fog(in_line: bool, distance: float, fog: int) -> bool:
    return in_line | (distance <= fog)


def is_known(board: Board, fog: int | None, x: int, y: int, to_x: int, to_y: int) -> bool:
    if fog is None:
        return True
    in_line = board.in_line(x, y, to_x, to_y)
    return shows_through_fog(in_line, 0 if in_line else board.distance(x, y, to_x, to_y), fog)


def sees(board: Board, fog: int | None, eyes: Eyes | None, heading: int, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether a cell is in view. The target's, if so, becomes the character's sighting."""
    return in_view(board, eyes, heading, x, y, to_x, to_y) and (not eyes or is_known(board, fog, x, y, to_x, to_y))


def catches(moves: int, together: bool) -> bool:
    return (moves == GRAB) & together


def leaves(moves: int, on_exit: bool) -> bool:
    return (moves == LEAVE) & on_exit


def pick_step(offered: int, room: tuple[int, int, int, int], fraction: int) -> tuple[int, int]:
    """One of the offered steps that there is room for, as (dx, dy); (0, 0) if there is none.

    `room` is to the north, south, east and west. The steps share the range of `fraction`, 16 bits, equally.
    """
    north, south, east, west = offered & 1, offered >> 1 & 1, offered >> 2 & 1, offered >> 3 & 1
    to_north = min(north, room[0])
    to_south = to_north + min(south, room[1])
    to_east = to_south + min(east, room[2])
    count = to_east + min(west, room[3])
    pick = word(word(fraction) * word(half_word(count))) >> 16
    dx = 2 * (pick < to_east) - (pick < to_south) - (pick < count)
    dy = (pick < to_south) - 2 * (pick < to_north)
    return dx, dy


STEP_BY_ROLL = tuple(
    tuple(pick_step(offered, (1, 1, 1, 1), (2 * roll + 1) * 2**15 // ROLLS) for roll in range(ROLLS))
    for offered in range(16)
)
"""`pick_step` as a table."""
