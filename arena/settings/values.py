"""The settings that decide which games are played, each checked against its limits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from arena import validate
from arena.board.board import HUNTER_START, WUMPUS_START, Board
from arena.board.map_file import error_at, find_map
from arena.errors import InputError, brief
from arena.game.rules import RULE_NAMES, Rules
from arena.limits import MAX_GAMES, MAX_GRID, MAX_MATCHUPS, MAX_SEED, MAX_TEAM, MAX_TURNS, MIN_GRID

if TYPE_CHECKING:
    from arena.game.matchup import MatchupKey

T = TypeVar("T")
Cell = tuple[int, int]
DEFAULT_RECORD = 100


@dataclass(frozen=True)
class Settings(Rules):
    grids: tuple[int, ...] = (16,)
    maps: tuple[Board, ...] = ()
    teams: tuple[str, ...] = ("1v1",)
    games: int = 10_000
    seed: int = 0
    baseline: str | None = None
    record: int | str | None = None
    """None is for up to DEFAULT_RECORD games, as many as are cheap to keep."""
    until_sure: bool = False
    margin: float | None = None

    @cached_property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in RULE_NAMES})

    @cached_property
    def boards(self) -> tuple[Board, ...]:
        return *map(Board.open, self.grids), *self.maps

    @property
    def recorded_games(self) -> int:
        """The most of a matchup's games that keep their turns."""
        record = DEFAULT_RECORD if self.record is None else self.record
        return self.games if isinstance(record, str) else min(record, self.games)

    def board(self, key: "MatchupKey") -> Board:
        return next(board for board in self.maps if board.name == key.map) if key.map else Board.open(key.grid)

    def matchups(self, wumpuses: Iterable[str], hunters: Iterable[str]) -> list["MatchupKey"]:
        """In the order of every table's rows."""
        from arena.game.matchup import MatchupKey  # it brings NumPy, which a request does without

        combinations = product(wumpuses, hunters, self.boards, self.teams)
        return [MatchupKey(*entries, board.grid, teams, board.name) for *entries, board, teams in combinations]

    def require_room(self) -> None:
        """Every team must fit every board."""
        for board, teams in product(self.boards, self.teams):
            sizes = team_sizes(teams)
            if sum(sizes) > board.floor_count:
                raise error_at(board, (0, 0), f"teams {teams} don't fit {board}: the limit is one character per cell")
            if self.start:
                self._require_start_cells(board, teams, self.start)
            for is_hunter, size in enumerate(sizes if board.marks and not self.start else ()):
                if len(cells := board.starts(bool(is_hunter)) or board.floor) < size:
                    side, mark = ("hunters", HUNTER_START) if is_hunter else ("Wumpuses", WUMPUS_START)
                    cause = f"teams {teams} need {size:,} start cells for the {side}, but {board} has {len(cells):,}"
                    raise error_at(board, (*cells, (0, 0))[0], f"{cause}; mark more with {mark}")

    @staticmethod
    def _require_start_cells(board: Board, teams: str, start: tuple[Cell, ...]) -> None:
        if len(start) != (characters := sum(team_sizes(teams))):
            raise InputError(f"start has {len(start)} cells, but teams {teams} need {characters}")
        for x, y in start:
            if x >= board.width or y >= board.height:
                raise InputError(f"the start cell {x},{y} is outside {board}; cells count from 0")
            if not board.is_floor(x, y):
                raise error_at(board, (x, y), f"the start cell {x},{y} is in a wall, or walled off; cells count from 0")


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


def maps(value: object, folder: Path = Path()) -> tuple[Board, ...]:
    """Files, relative to `folder`, and built-in maps."""
    boards: dict[str, Board] = {}
    for board in (find_map(each, folder) for each in listed(value)):
        if boards.setdefault(board.name, board) != board:
            raise InputError(f"two maps are named {board.name!r}; rename one", board.file and board.file.path)
    return tuple(boards.values())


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


def _margin(value: object) -> float:
    if not (turns := validate.number("margin", value, 0, MAX_TURNS)):
        raise InputError("margin must be more than 0 turns: no number of games can show that two means are equal")
    return turns


def _several(name: str, check: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    def check_all(value: Any) -> tuple[T, ...]:
        if not (items := listed(value)):
            raise InputError(f"{name} must not be empty")
        return tuple(dict.fromkeys(map(check, items)))

    return check_all


CHECKS: dict[str, Callable[[Any], Any]] = {
    "grids": _several("grids", partial(validate.whole, "grid", low=MIN_GRID, high=MAX_GRID)),
    "maps": maps,
    "teams": _several("teams", _teams),
    "games": partial(validate.whole, "games", low=1, high=MAX_GAMES),
    "seed": partial(validate.whole, "seed", low=0, high=MAX_SEED),
    "max_turns": partial(validate.whole, "max_turns", low=1, high=MAX_TURNS),
    "hold": partial(validate.flag, "hold"),
    "fog": partial(validate.whole, "fog", low=0),
    "start": cells,
    "baseline": partial(validate.text, "baseline"),
    "record": _record,
    "until_sure": partial(validate.flag, "until_sure"),
    "margin": _margin,
}
