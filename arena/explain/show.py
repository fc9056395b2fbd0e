"""`arena show`: which trees are meant, and what is marked on them."""

from dataclasses import dataclass, replace

from arena import validate
from arena.board.board import Board
from arena.board.steps import DIRECTIONS
from arena.entries import roster
from arena.entries.blueprint import USUAL_BOARD
from arena.entries.resolve import Resolver
from arena.entries.tree import TreeSource
from arena.errors import InputError
from arena.explain.decision import Position, decision_at, shape_of
from arena.explain.drawing import Drawing
from arena.files import read_files
from arena.game.rules import Rules
from arena.limits import MAX_GRID
from arena.settings.values import CHECKS, cells, maps


@dataclass(frozen=True)
class Showing:
    """The command's options."""

    entry: str | None
    run: str | None
    wumpuses: tuple[str, ...]
    hunters: tuple[str, ...]
    grids: tuple[int, ...]
    maps: tuple[str, ...]
    teams: tuple[str, ...]
    at: str | None
    turn: int | None
    state: str | None
    heading: str | None
    fog: int | None
    nodes: tuple[str, ...]

    def lone_maps(self) -> tuple[Board, ...]:
        """The maps to draw, if nothing else is asked for."""
        is_alone = all(value in (None, ()) for name, value in vars(self).items() if name != "maps")
        return maps(self.maps) if is_alone else ()

    def drawings(self) -> list[Drawing]:
        if self.at is None and {self.turn, self.state, self.heading, self.fog} != {None}:
            raise InputError("--turn, --state, --heading and --fog go with --at")
        roles: tuple[str, ...]
        if self.entry is not None:
            name, roles, others = self.entry, ("wumpus", "hunter"), len(self.wumpuses + self.hunters)
        elif len(self.wumpuses or self.hunters) == 1:
            name, *rest = self.wumpuses + self.hunters
            roles, others = ("wumpus" if self.wumpuses else "hunter",), len(rest)
        else:
            raise InputError("give one entry to draw, such as: arena show standard")
        if self.run is not None:
            return self._from_run(self.run, name, roles)
        if others or self.teams or (self.grids and self.at is None):
            raise InputError("-w, -H, --grid and --teams select among a run's matchups, so they need --run")
        entries = Resolver(read_files(self.nodes)).entries(name)
        return [self._from_source(tree, roles[0]) for entry in entries for tree in entry.trees]

    def _from_source(self, source: TreeSource, role: str) -> Drawing:
        is_built_in_hunter = source.file.path in (path.name for path in roster.hunters().values())
        role = "hunter" if is_built_in_hunter and self.entry and not self.entry.endswith(".yaml") else role
        boards = [*map(Board.open, CHECKS["grids"](self.grids) if self.grids else ()), *maps(self.maps)]
        if len(boards) > 1:
            raise InputError("give one --grid or --map")
        if self.at is None:
            return shape_of(source, role, next(iter(boards), USUAL_BOARD))
        return decision_at(source, role, self._position(next(iter(boards), Board.open(MAX_GRID)), Rules()))

    def _from_run(self, path: str, name: str, roles: tuple[str, ...]) -> list[Drawing]:
        # These bring NumPy and pandas, which a tree by itself does without.
        from arena.explain.shares import draw_from_run
        from arena.store.folder import RunFolder
        from arena.store.selection import Selection

        selection = Selection(self.wumpuses, self.hunters, self.grids, self.teams, maps=self.maps)
        position = None if self.at is None else self._position
        return list(draw_from_run(RunFolder.open(path), name, roles, selection, position))

    def _position(self, board: Board, rules: Rules) -> Position:
        try:
            where = cells(self.at)
        except InputError as error:
            raise InputError(error.cause.replace("start", "--at", 1)) from None
        rules = rules if self.fog is None else replace(rules, fog=CHECKS["fog"](self.fog))
        heading = DIRECTIONS[validate.one_of("heading", (self.heading or "south").lower(), tuple(DIRECTIONS))]
        return Position(where, board, rules, 1 if self.turn is None else self.turn, self.state, heading)
