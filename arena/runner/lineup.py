"""The entries of a request, each checked and compiled before any game is played."""

import operator
from collections.abc import Callable, Sequence
from functools import cache

from arena.board.board import Board
from arena.entries.tree import Entry, TreeSource
from arena.entries.variants import examine_variant
from arena.errors import InputError
from arena.game.matchup import Contender, Matchup, MatchupKey
from arena.runner.executor import LocalExecutor
from arena.sandbox.workers import Workers
from arena.settings.manifest import OK, Manifest, StoredEntry, StoredTree
from arena.settings.request import Request
from arena.settings.values import Settings, team_sizes
from arena.text import printable
from arena.usercode.modules import run_modules

ByBoard = dict[Board, Contender]
Side = dict[str, tuple[ByBoard, ...]]
Examiner = Callable[[], ByBoard]
LONGEST_STATUS = 500


class Lineup:
    def __init__(self, request: Request, executor: LocalExecutor | None = None) -> None:
        """A folder's broken files are set aside. With an executor, users' code runs in its workers."""
        self.settings, self._executor = request.settings, executor
        if executor:
            _check_node_files(request, executor.workers)
        self.wumpuses, wumpuses = self._side(request.wumpuses, "wumpus")
        self.hunters, hunters = self._side(request.hunters, "hunter")
        self.manifest = Manifest(self.settings, wumpuses, hunters, request.description)

    def matchup(self, key: MatchupKey) -> Matchup:
        board, teams = self.settings.board(key), (self.wumpuses[key.wumpus], self.hunters[key.hunter])
        wumpus, hunter = (tuple(tree[board] for tree in team) for team in teams)
        return make_matchup(wumpus, hunter, key, self.settings)

    def notes(self, compiling: bool = True) -> list[str]:
        """One line for each map that lost floor, and each tree that can't be compiled. A sweep's variants share one."""
        names: dict[tuple[object, str], str] = {}
        for team in *self.wumpuses.values(), *self.hunters.values():
            for source, blueprint in (contender for tree in team for contender in tree.values()):
                if blueprint.hindrances:
                    names.setdefault((source.file.path, blueprint.hindrances[0].reason), source.name)
        slow = [f"{name} plays in the Python engine: {reason}" for (_, reason), name in names.items() if compiling]
        return [board.note for board in self.settings.maps if board.note] + slow

    def left_out(self) -> list[str]:
        """One line for each entry of a folder that won't load."""
        entries = *self.manifest.wumpuses.values(), *self.manifest.hunters.values()
        return [f"{entry.name} is left out: {entry.status}" for entry in entries if entry.status != OK]

    def _side(self, entries: Sequence[Entry], role: str) -> tuple[Side, dict[str, StoredEntry]]:
        sources = dict.fromkeys(source for entry in entries for source in entry.trees)
        examiners = {source: _examiner(source, role, self.settings, self._executor) for source in sources}
        side, stored = {}, {}
        for entry in entries:
            try:
                side[entry.name] = tuple(examiners[source]() for source in entry.trees)
                stored[entry.name] = _stored(entry, side[entry.name])
            except Exception as error:
                if not entry.in_folder or isinstance(error, OSError):
                    raise
                stored[entry.name] = _stored(entry, (), _status(error, entry))
        if not side:
            reasons = "; ".join(entry.status for entry in list(stored.values())[:5])
            raise InputError(f"no {role} entry could be loaded: {reasons}")
        return side, stored


def make_matchup(
    wumpus: tuple[Contender, ...], hunter: tuple[Contender, ...], key: MatchupKey, settings: Settings
) -> Matchup:
    return Matchup(wumpus, hunter, settings.board(key), *team_sizes(key.teams), settings.seed, settings.rules)


def _examiner(source: TreeSource, role: str, settings: Settings, executor: LocalExecutor | None) -> Examiner:
    """Users' code is examined by the executor, starting now. A tree file is quicker done here, when it is asked for."""
    source, call = (source.packed(), executor.workers.call) if executor else (source, operator.call)

    def by_board() -> ByBoard:
        found: ByBoard = {}
        for board in settings.boards:
            first = next(iter(found.values()), None)
            if first and not (first.blueprint.board or board.name):
                found[board] = first
            else:
                blueprint = call(examine_variant, source, role, settings.fog is not None, board)
                found[board] = Contender(source, blueprint.numbered_as(first.blueprint) if first else blueprint)
        return found

    return executor.submit(by_board).result if executor and source.runs_code else cache(by_board)


def _check_node_files(request: Request, workers: Workers) -> None:
    """They are the organiser's own, so a fault in one is not charged to the entries that use it."""
    trees = (tree for entry in (*request.wumpuses, *request.hunters) for tree in entry.trees)
    for file in next((tree.node_files for tree in trees if tree.node_files and not tree.has_played), ()):
        workers.call(_run_file, TreeSource(file.path, file, node_files=(file,)))


def _run_file(source: TreeSource) -> None:
    run_modules([source.file], source.neighbours)


def _stored(entry: Entry, team: tuple[ByBoard, ...], status: str = OK) -> StoredEntry:
    trees = tuple(StoredTree.of(*next(iter(tree.values()))) for tree in team)
    return StoredEntry(entry.name, trees, status, entry.path, entry.submitter, entry.in_folder)


def _status(error: Exception, entry: Entry) -> str:
    if not isinstance(error, InputError):
        error = InputError(f"{type(error).__name__}: {error}", entry.trees[0].file.path)
    return printable(error)[:LONGEST_STATUS]
