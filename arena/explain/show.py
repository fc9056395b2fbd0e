"""`arena show`: which trees are meant, and what is marked on them."""

from dataclasses import dataclass, replace
from typing import Any

from arena.board.board import Board
from arena.entries import roster
from arena.entries.resolve import Resolver
from arena.entries.tree import TreeSource
from arena.errors import InputError
from arena.explain.decision import Situation, decision_at, shape_of
from arena.explain.drawing import Drawing
from arena.files import read_files
from arena.settings.values import cells, maps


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
    fog: int | None
    nodes: tuple[str, ...]

    def lone_maps(self) -> tuple[Board, ...]:
        """The maps to draw, if nothing else is asked for."""
        is_alone = all(value in (None, ()) for name, value in vars(self).items() if name != "maps")
        return maps(self.maps) if is_alone else ()

    def drawings(self) -> list[Drawing]:
        if self.at is None and (self.turn, self.state, self.fog) != (None, None, None):
            raise InputError("--turn, --state and --fog go with --at")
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
        if others or self.teams or ((self.grids or self.maps) and self.at is None):
            raise InputError("-w, -H, --grid, --map and --teams select among a run's matchups, so they need --run")
        entries = Resolver(read_files(self.nodes)).entries(name)
        return [self._from_source(tree, roles[0]) for entry in entries for tree in entry.trees]

    def _from_source(self, source: TreeSource, role: str) -> Drawing:
        is_built_in_hunter = source.file.path in (path.name for path in roster.hunters().values())
        role = "hunter" if is_built_in_hunter and self.entry and not self.entry.endswith(".yaml") else role
        tree, situation = source.load(), self._situation(self.grids, None)
        drawing = decision_at(tree, role, situation) if situation else shape_of(tree, role)
        return replace(drawing, title=source.name, captions=()).captioned(tree.description, *drawing.captions)

    def _from_run(self, path: str, name: str, roles: tuple[str, ...]) -> list[Drawing]:
        # These bring NumPy and pandas, which a tree by itself does without.
        from arena.explain.shares import draw_from_run
        from arena.store.folder import RunFolder
        from arena.store.selection import Selection

        run = RunFolder.open(path)
        situation = self._situation(self.grids or run.manifest.settings.grids, run.manifest.settings.fog)
        selection = Selection(self.wumpuses, self.hunters, self.grids, self.teams, maps=self.maps)
        return list(draw_from_run(run, name, roles, selection, situation))

    def _situation(self, grids: tuple[int, ...], fog: int | None) -> Situation | None:
        if self.at is None:
            return None
        try:
            where = cells(self.at)
        except InputError as error:
            raise InputError(error.cause.replace("start", "--at", 1)) from None
        given: dict[str, Any] = {"grid": max(grids, default=None), "turn": self.turn, "state": self.state}
        given["fog"] = fog if self.fog is None else self.fog
        return Situation(where, **{name: value for name, value in given.items() if value is not None})
