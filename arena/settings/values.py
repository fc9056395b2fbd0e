"""The settings that decide which games are played, each checked against its limits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from arena import validate
from arena.errors import InputError, brief
from arena.limits import MAX_GAMES, MAX_GRID, MAX_MATCHUPS, MAX_SEED, MAX_TEAM, MAX_TURNS, MIN_GRID

T = TypeVar("T")
Cell = tuple[int, int]


@dataclass(frozen=True)
class Settings:
    grids: tuple[int, ...] = (16,)
    teams: tuple[str, ...] = ("1v1",)
    games: int = 10_000
    seed: int = 0
    max_turns: int = 1000
    hold: bool = True
    fog: int | None = None
    start: tuple[Cell, ...] | None = None
    baseline: str | None = None
    record: int | str = 100

    @property
    def recorded_games(self) -> int:
        return self.games if isinstance(self.record, str) else min(self.record, self.games)

    def require_room(self) -> None:
        """Every team must fit every grid."""
        grid = min(self.grids)
        for teams in self.teams:
            characters = sum(team_sizes(teams))
            if characters > grid * grid:
                raise InputError(f"teams {teams} don't fit a {grid}×{grid} grid: the limit is one character per cell")
            if self.start and len(self.start) != characters:
                raise InputError(f"start has {len(self.start)} cells, but teams {teams} need {characters}")
        for x, y in self.start or ():
            if max(x, y) >= grid:
                raise InputError(f"the start cell {x},{y} is outside the {grid}×{grid} grid; cells count from 0")


def team_sizes(teams: str) -> tuple[int, int]:
    wumpuses, hunters = teams.split("v")
    return int(wumpuses), int(hunters)


def listed(value: Any) -> list[Any]:
    """Where a list is expected, one item will do."""
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        return [value]
    if len(items := list(islice(value, MAX_MATCHUPS + 1))) > MAX_MATCHUPS:
        raise InputError(f"a list has over {MAX_MATCHUPS:,} values, which is the limit on matchups")
    return items


def cells(value: Any) -> tuple[Cell, ...]:
    """Cells written as `"0,0 7,7"`, or as pairs of numbers."""
    pairs = []
    for item in listed(value):
        if not isinstance(item, str):
            pairs.append(listed(item))
        elif re.fullmatch(r"\s*([0-9]{1,9}\s*,\s*[0-9]{1,9}(\s+|$))+", item):
            pairs += [[int(x), int(y)] for x, y in re.findall(r"(\d+)\s*,\s*(\d+)", item)]
        else:
            pairs.append([])
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise InputError(f'start must be x,y cells counted from 0, such as "0,0 7,7", not {brief(value)}')
    coordinate = partial(validate.whole, "a start coordinate", low=0, high=MAX_GRID - 1)
    return tuple((coordinate(x), coordinate(y)) for x, y in pairs)


def _teams(value: Any) -> str:
    sizes = re.fullmatch(r"\s*([0-9]{1,9})\s*vs?\s*([0-9]{1,9})\s*", str(value), re.IGNORECASE)
    if not sizes:
        raise InputError(f"teams must be written like 2v3, Wumpuses first, not {brief(value)}")
    return "v".join(str(validate.whole("a team's size", int(size), 1, MAX_TEAM)) for size in sizes.groups())


def _record(value: Any) -> int | str:
    if not isinstance(value, str):
        return validate.whole("record", value, 0)
    if value.lower() != "all":
        raise InputError(f"record must be a number of games, or all, not {brief(value)}")
    return "all"


def _several(name: str, check: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    def check_all(value: Any) -> tuple[T, ...]:
        if not (items := listed(value)):
            raise InputError(f"{name} must not be empty")
        return tuple(dict.fromkeys(map(check, items)))

    return check_all


CHECKS: dict[str, Callable[[Any], Any]] = {
    "grids": _several("grids", partial(validate.whole, "grid", low=MIN_GRID, high=MAX_GRID)),
    "teams": _several("teams", _teams),
    "games": partial(validate.whole, "games", low=1, high=MAX_GAMES),
    "seed": partial(validate.whole, "seed", low=0, high=MAX_SEED),
    "max_turns": partial(validate.whole, "max_turns", low=1, high=MAX_TURNS),
    "hold": partial(validate.flag, "hold"),
    "fog": partial(validate.whole, "fog", low=0),
    "start": cells,
    "baseline": partial(validate.text, "baseline"),
    "record": _record,
}
