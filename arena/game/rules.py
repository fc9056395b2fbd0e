"""The rules: their settings, and small pure functions that both engines call."""

from dataclasses import dataclass, fields

from arena.game.randomness import ROLLS
from arena.limits import MAX_GRID
from arena.trees.steps import EAST, NORTH, SOUTH, WEST
from arena.world import in_line, manhattan

RULES_VERSION = 1
"""Changes whenever a seed would play out differently."""

OUT_OF_LINE = 2 * MAX_GRID
"""More than any distance."""


@dataclass(frozen=True)
class Rules:
    """Every list of the rules, in settings, tables and checks, is derived from these fields."""

    max_turns: int = 1000
    hold: bool = True
    fog: int | None = None
    start: tuple[tuple[int, int], ...] | None = None


RULE_NAMES = tuple(field.name for field in fields(Rules))


def remoteness(dx: int, dy: int, lines_first: bool) -> float:
    """The target, or the ally, is the candidate for which this is least. Ties go to the lowest index."""
    return manhattan(dx, dy) + OUT_OF_LINE * (lines_first & (not in_line(dx, dy)))


def shows_through_fog(dx: int, dy: int, fog: int) -> bool:
    return in_line(dx, dy) | (manhattan(dx, dy) <= fog)


def steps_inside(x: int, y: int, edge: int) -> int:
    """The steps that stay on the grid. `edge` is its last row and column."""
    return NORTH * (y > 0) | SOUTH * (y < edge) | EAST * (x < edge) | WEST * (x > 0)


def pick_step(offered: int, roll: int) -> tuple[int, int]:
    """One of the offered steps, as (dx, dy), picked uniformly by a roll below ROLLS; (0, 0) if there is none."""
    to_north = offered & 1
    to_south = to_north + (offered >> 1 & 1)
    to_east = to_south + (offered >> 2 & 1)
    count = to_east + (offered >> 3 & 1)
    scaled = roll * count * 43  # 43 / 512 is near enough to 1 / ROLLS, and needs no division
    pick = scaled >> 9
    dx = 2 * (pick < to_east) - (pick < to_south) - (pick < count)
    dy = (pick < to_south) - 2 * (pick < to_north)
    return dx, dy


STEP_BY_ROLL = tuple(tuple(pick_step(offered, roll) for roll in range(ROLLS)) for offered in range(16))
"""`pick_step` as a table."""
