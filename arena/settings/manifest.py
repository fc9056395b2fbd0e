"""What a run plays: its settings, and its entries with their text, so that it can be replayed without their files."""

from __future__ import annotations

import platform
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from arena.board.eyes import Eyes
from arena.entries.blueprint import Blueprint
from arena.entries.tree import TreeSource
from arena.files import File
from arena.game.matchup import MatchupKey
from arena.game.rules import RULES_VERSION
from arena.settings.values import Settings
from arena.trees.outline import Outline
from arena.version import VERSION

OK, UNFINISHED = "ok", "unfinished"
"""An entry's status, unless that is the reason why it could not be loaded."""
StoredKey = tuple[str | int, ...]
"""A matchup as a block's files name it: the two entries' ids, the grid and the teams, then the map if there is one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredTree(TreeSource):
    """A packed source, with what examining it found."""

    description: str
    params: dict[str, Any]
    outline: Outline
    eyes: Eyes | None

    @classmethod
    def of(cls, source: TreeSource, blueprint: Blueprint) -> StoredTree:
        packed = source.packed()
        origin: dict[str, Any] = {each.name: getattr(packed, each.name) for each in fields(TreeSource)}
        origin["has_played"] = True
        return cls(
            **origin,
            **{name: getattr(blueprint, name) for name in ("description", "params", "outline", "eyes")},
        )


@dataclass(frozen=True)
class StoredEntry:
    name: str
    trees: tuple[StoredTree, ...]
    status: str = OK
    """OK, UNFINISHED, or why it could not be loaded. Only one that is OK is in any matchup."""
    path: str = ""
    submitter: str = ""
    in_folder: bool = False
    id: str = ""
    """What its games are stored under. It starts as its name, and outlasts a change of name."""
    renamed: dict[str, str] = field(default_factory=dict)
    """What the names and paths in its stored faults have become."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or self.name)

    @property
    def description(self) -> str:
        return " + ".join(dict.fromkeys(tree.description for tree in self.trees if tree.description))


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    wumpuses: dict[str, StoredEntry]
    hunters: dict[str, StoredEntry]
    description: str = ""
    rules_version: int = RULES_VERSION
    versions: dict[str, str] = field(
        default_factory=lambda: {"wumpus-arena": VERSION, "python": platform.python_version()}
    )
    late_settings: tuple[str, ...] = ()
    """In words, the boards and teams that will join the settings once they have caught up."""

    @property
    def unfinished(self) -> list[str]:
        """All that was added to the run and has yet to catch up. None of it is in a matchup."""
        entries = *self.wumpuses.values(), *self.hunters.values()
        return [*(entry.name for entry in entries if entry.status == UNFINISHED), *self.late_settings]

    @cached_property
    def matchups(self) -> list[MatchupKey]:
        """In the order of every table's rows."""
        sides = (
            [entry.name for entry in side.values() if entry.status == OK] for side in (self.wumpuses, self.hunters)
        )
        return self.settings.matchups(*sides)

    @cached_property
    def stored_keys(self) -> dict[MatchupKey, StoredKey]:
        maps = {board.name: (f"{board.name}:{_rows_digest(board.rows)}",) for board in self.settings.maps} | {"": ()}
        return {
            key: (self.wumpuses[key.wumpus].id, self.hunters[key.hunter].id, key.grid, key.teams, *maps[key.map])
            for key in self.matchups
        }

    def side(self, role: str) -> dict[str, StoredEntry]:
        return self.wumpuses if role == "wumpus" else self.hunters

    def ending_at(self, games: int) -> Manifest:
        return replace(self, settings=replace(self.settings, games=games))

    def trees(self, key: MatchupKey) -> list[tuple[str, StoredTree]]:
        """A matchup's trees with their roles, in the order of its visit counts."""
        sides = ("wumpus", self.wumpuses[key.wumpus]), ("hunter", self.hunters[key.hunter])
        return [(role, tree) for role, entry in sides for tree in entry.trees]


def _rows_digest(rows: tuple[str, ...]) -> str:
    return File("", "\n".join(rows)).sha256[:12]
