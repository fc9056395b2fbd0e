"""What a character sees: its row and column, or with eyes, a cone that walls block."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from arena import validate
from arena.board.board import Board
from arena.board.steps import shift
from arena.errors import InputError, brief, unknown
from arena.limits import MAX_GRID

NO_LIMIT, ALL_ROUND = 2 * MAX_GRID, 360
EYE_KEYS = ("range", "angle")


class Eyes(NamedTuple):
    """A range and an angle, in the form in which they are tested: with no root, and exactly on a cone's edges."""

    range_squared: float
    cosine_squared: float
    """Of half the angle, with the cosine's sign."""

    @classmethod
    def of(cls, range: object = None, angle: object = None) -> "Eyes":
        reach = NO_LIMIT if range is None else min(validate.number("range", range, 0), NO_LIMIT)
        degrees = ALL_ROUND if angle is None else validate.number("angle", angle, 0, ALL_ROUND)
        cosine = math.cos(math.radians(degrees / 2))
        return cls(round(float(reach) ** 2, 9), round(cosine * abs(cosine), 14))

    @property
    def as_written(self) -> dict[str, float]:
        """What a tree file would give to get them."""
        cosine = math.copysign(abs(self.cosine_squared) ** 0.5, self.cosine_squared)
        values = round(self.range_squared**0.5, 9), round(2 * math.degrees(math.acos(cosine)), 4)
        given = zip(EYE_KEYS, values, (NO_LIMIT, ALL_ROUND), strict=True)
        return {key: int(value) if value.is_integer() else value for key, value, usual in given if value != usual}

    @property
    def is_all_round(self) -> bool:
        return self.cosine_squared == -1


def read_eyes(given: object, params: Mapping[str, object]) -> Eyes | None:
    """From `{range: 6, angle: 90}`. Text names a parameter."""
    if given is None:
        return None
    if not isinstance(given, Mapping):
        raise InputError(f"eyes must be written like {{range: 6, angle: 90}}, not {brief(given)}")
    for key, value in given.items():
        if key not in EYE_KEYS:
            raise unknown("key of eyes", str(key), EYE_KEYS)
        if isinstance(value, str) and value not in params:
            raise unknown("parameter", value, params)
    return Eyes.of(**{key: params[value] if isinstance(value, str) else value for key, value in given.items()})


def in_view(board: Board, eyes: Eyes | None, heading: int, x: int, y: int, to_x: int, to_y: int) -> bool:
    """But for fog, which is a rule of the game and hides nothing in line."""
    if eyes is None:
        return board.in_line(x, y, to_x, to_y)
    is_in_cone = in_cone(eyes.range_squared, eyes.cosine_squared, heading, to_x - x, to_y - y)
    return is_in_cone and (not board.has_walls or is_clear(board, x, y, to_x, to_y))


def in_cone(range_squared: float, cosine_squared: float, heading: int, dx: int, dy: int) -> bool:
    ahead_x, ahead_y = shift(heading)
    ahead, squared = dx * ahead_x + dy * ahead_y, dx * dx + dy * dy
    return (squared <= range_squared) & (ahead * abs(ahead) >= cosine_squared * squared)


def is_clear(board: Board, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether the cells between are floor, along the longer gap, with halves all rounded up or all rounded down."""
    dx, dy = to_x - x, to_y - y
    length = max(abs(dx), abs(dy))
    up = down = True
    for step in range(1, length):
        # Twice the distance along each axis, plus a half to round it.
        across, along = 2 * step * dx + length, 2 * step * dy + length
        up = up and is_floor(board, x + across // (2 * length), y + along // (2 * length))
        down = down and is_floor(board, x + (across - 1) // (2 * length), y + (along - 1) // (2 * length))
        if not (up or down):
            return False
    return True


def is_floor(board: Board, x: int, y: int) -> bool:
    """A function, so that the compiled engine can give it a form for its own tables."""
    return board.is_floor(x, y)
