"""`run.json`: the settings and every entry's text, so that a run can be read and replayed without its files."""

from __future__ import annotations

import ast
import base64
import json
import platform
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from arena import spellings
from arena.board.eyes import Eyes
from arena.board.map_file import read_map
from arena.entries.blueprint import Blueprint
from arena.entries.tree import Tree, TreeSource
from arena.errors import InputError
from arena.files import File
from arena.game.matchup import MatchupKey as MatchupKey
from arena.game.rules import RULES_VERSION
from arena.settings.values import CHECKS, Settings
from arena.stats.source import OK as OK
from arena.stats.source import UNFINISHED
from arena.trees.outline import Outline, OutlineNode
from arena.usercode.pickling import PickledFunction
from arena.version import VERSION

FORMAT_VERSION = 2
MOST_INDENTED = 100
"""Past this many entries nobody reads the file, and indenting makes it ten times slower to write."""
StoredKey = tuple[str | int, ...]
"""A matchup as a block's files name it: the two entries' ids, the grid and the teams, then the map if there is one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredTree(TreeSource):
    """A packed source, with what examining it found. Two are equal if the same is stored of them."""

    description: str
    params: dict[str, Any]
    outline: Outline
    eyes: Eyes | None

    @classmethod
    def of(cls, source: TreeSource, blueprint: Blueprint) -> StoredTree:
        packed = source.packed()
        origin = {each.name: getattr(packed, each.name) for each in fields(TreeSource)}
        return cls(
            **origin, **{name: getattr(blueprint, name) for name in ("description", "params", "outline", "eyes")}
        )

    def load(self) -> Tree:
        with spellings.unchecked():
            return super().load()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StoredTree) and _tree_to_json(self, {}) == _tree_to_json(other, {})

    def __hash__(self) -> int:
        return hash(self.name)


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

    def to_json(self) -> str:
        texts: dict[str, str] = {}
        document = {
            "format_version": FORMAT_VERSION,
            "rules_version": self.rules_version,
            "versions": self.versions,
            "description": self.description,
            "settings": {each.name: getattr(self.settings, each.name) for each in fields(Settings)}
            | {"maps": [_file_to_json(board.file, texts) for board in self.settings.maps if board.file]},
            "wumpuses": [_entry_to_json(entry, texts) for entry in self.wumpuses.values()],
            "hunters": [_entry_to_json(entry, texts) for entry in self.hunters.values()],
            "late_settings": self.late_settings,
            "texts": {digest: text for text, digest in texts.items()},
        }
        return json.dumps(document, indent=1 if len(self.wumpuses) <= MOST_INDENTED else None) + "\n"

    @classmethod
    def from_json(cls, content: bytes) -> Manifest:
        try:
            document = json.loads(content)
            if (version := document["format_version"]) > FORMAT_VERSION:
                raise InputError(f"the run has format version {version}; upgrade wumpus-arena to open it")
            texts, stored = _checked_texts(document["texts"]), document["settings"]
            stored["maps"] = [read_map(_file_from_json(file, texts)) for file in stored.get("maps", ())]
            settings: dict[str, Any] = {
                key: () if value == [] else CHECKS[key](value) for key, value in stored.items() if value is not None
            }
            wumpuses, hunters = (
                {entry["name"]: _entry_from_json(entry, texts) for entry in document[key]}
                for key in ("wumpuses", "hunters")
            )
            about = document["description"], document["rules_version"], document["versions"]
            return cls(Settings(**settings), wumpuses, hunters, *about, tuple(document.get("late_settings", ())))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, SyntaxError, RecursionError) as error:
            raise InputError(f"it is damaged ({type(error).__name__}: {error})") from None


def _rows_digest(rows: tuple[str, ...]) -> str:
    return File("", "\n".join(rows)).sha256[:12]


def _file_to_json(file: File, texts: dict[str, str]) -> dict[str, str]:
    """`texts` gathers each text's hash, so that a text is stored once however many entries use it."""
    if file.text not in texts:
        texts[file.text] = file.sha256
    return {"path": file.path, "sha256": texts[file.text]}


def _file_from_json(file: dict[str, str], texts: dict[str, str]) -> File:
    return File(file["path"], texts[file["sha256"]])


def _checked_texts(texts: dict[str, str]) -> dict[str, str]:
    for digest, text in texts.items():
        if File("", text).sha256 != digest:
            raise ValueError("an entry's text does not match its hash")
    return texts


def _function_to_json(function: PickledFunction) -> dict[str, str]:
    pickled = base64.b64encode(function.pickle).decode()
    return {"fingerprint": function.fingerprint, "python": function.python, "pickle": pickled}


def _function_from_json(function: dict[str, str]) -> PickledFunction:
    return PickledFunction(base64.b64decode(function["pickle"]), function["fingerprint"], function["python"])


def _tree_to_json(tree: StoredTree, texts: dict[str, str]) -> dict[str, Any]:
    return {
        "name": tree.name,
        **_file_to_json(tree.file, texts),
        # As Python literals, because JSON would turn a tuple into a list.
        "arguments": [[keyword, repr(value)] for keyword, value in tree.arguments],
        "node_files": [_file_to_json(file, texts) for file in tree.node_files],
        "neighbours": {module: _file_to_json(file, texts) for module, file in tree.neighbours.items()},
        "function": tree.pickled and _function_to_json(tree.pickled),
        "description": tree.description,
        "params": tree.params,
        "eyes": tree.eyes,
        "outline": [node._asdict() for node in tree.outline],
    }


def _entry_to_json(entry: StoredEntry, texts: dict[str, str]) -> dict[str, Any]:
    return vars(entry) | {"trees": [_tree_to_json(tree, texts) for tree in entry.trees]}


def _entry_from_json(entry: dict[str, Any], texts: dict[str, str]) -> StoredEntry:
    trees = (
        StoredTree(
            name=tree["name"],
            file=_file_from_json(tree, texts),
            arguments=tuple((keyword, ast.literal_eval(value)) for keyword, value in tree["arguments"]),
            node_files=tuple(_file_from_json(file, texts) for file in tree["node_files"]),
            neighbours={module: _file_from_json(file, texts) for module, file in tree["neighbours"].items()},
            pickled=tree["function"] and _function_from_json(tree["function"]),
            description=tree["description"],
            params=tree["params"],
            eyes=Eyes(*map(float, tree["eyes"])) if tree.get("eyes") else None,
            outline=tuple(OutlineNode(**node) for node in tree["outline"]),
        )
        for tree in entry["trees"]
    )
    return replace(StoredEntry(**entry), trees=tuple(trees))
