"""The settings that decide which games are played, each checked against its limits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from arena import validate
from arena.board.board import HUNTER_START, WUMPUS_START, Board
from arena.board.map_file import error_at, find_map
from arena.errors import InputError, brief
from arena.game.rules import RULE_NAMES, Rules
from arena.limits import MAX_GAMES, MAX_GRID, MAX_MATCHUPS, MAX_SEED, MAX_TEAM, MAX_TURNS, MIN_GRID

if TYPE_CHECKING:
    from arena.game.matchup import MatchupKey

Cell = tuple[int, int]
DEFAULT_RECORD = 100


def team_sizes(teams: str) -> tuple[int, int]:
    wumpuses, hunters = teams.split("v")
    return int(wumpuses), int(hunters)


def listed(value: object) -> list[Any]:
    """Where a list is expected, one item will do."""
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        return [value]
    if len(items := list(islice(value, MAX_MATCHUPS + 1))) > MAX_MATCHUPS:
        raise InputError(f"a list has over {MAX_MATCHUPS:,} values, which is the limit on matchups")
    return items


def cells(value: object) -> tuple[Cell, ...]:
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


def _teams(name: str, value: object) -> str:
    sizes = re.fullmatch(r"\s*([0-9]{1,9})\s*vs?\s*([0-9]{1,9})\s*", str(value), re.IGNORECASE)
    if not sizes:
        raise InputError(f"{name} must be written like 2v3, Wumpuses first, not {brief(value)}")
    return "v".join(str(validate.whole("a team's size", int(size), 1, MAX_TEAM)) for size in sizes.groups())


def _record(name: str, value: object) -> int | str:
    if not isinstance(value, str):
        return validate.whole(name, value, 0)
    if value.lower() != "all":
        raise InputError(f"{name} must be a number of games, or all, not {brief(value)}")
    return "all"


def _several(check: validate.Check, name: str, value: object) -> tuple[object, ...]:
    if not (items := listed(value)):
        raise InputError(f"{name} must not be empty")
    return tuple(dict.fromkeys(check(name, item) for item in items))


def _grid(_: str, value: object) -> int:
    return validate.whole("grid", value, MIN_GRID, MAX_GRID)


@dataclass(frozen=True)
class Settings(Rules):
    grids: Annotated[tuple[int, ...], partial(_several, _grid)] = (16,)
    maps: Annotated[tuple[Board, ...], lambda _, value: maps(value)] = ()
    teams: Annotated[tuple[str, ...], partial(_several, _teams)] = ("1v1",)
    games: Annotated[int, partial(validate.whole, low=1, high=MAX_GAMES)] = 10_000
    seed: Annotated[int, partial(validate.whole, low=0, high=MAX_SEED)] = 0
    baseline: Annotated[str | None, validate.text] = None
    record: Annotated[int | str | None, _record] = None
    """None is for up to DEFAULT_RECORD games, as many as are cheap to keep."""
    until_sure: Annotated[bool, validate.flag] = False
    margin: Annotated[float | None, partial(validate.positive, high=MAX_TURNS)] = None
    """No number of games can show that two means are equal, only that they are within a margin."""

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

        each = product(wumpuses, hunters, self.boards, self.teams)
        return [MatchupKey(wumpus, hunter, board.grid, teams, board.name) for wumpus, hunter, board, teams in each]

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


CHECKS: validate.Checks = validate.checks_of(Settings) | {"start": cells}
