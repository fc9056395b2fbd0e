"""The entries of a request, each checked and compiled before any game is played."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from arena.entries.blueprint import examine
from arena.entries.packed import pack
from arena.entries.resolve import Entry
from arena.entries.tree import TreeSource
from arena.errors import InputError
from arena.game.matchup import Contender, Matchup
from arena.runner.executor import LocalExecutor
from arena.sandbox.workers import Workers
from arena.settings.request import Request
from arena.settings.values import Settings, team_sizes
from arena.store.manifest import Manifest, MatchupKey, StoredEntry, StoredTree
from arena.text import printable
from arena.usercode.modules import run_module

Side = dict[str, tuple[Contender, ...]]
Examiner = Callable[[], Contender]
LONGEST_STATUS = 500


class Lineup:
    def __init__(self, request: Request, executor: LocalExecutor | None = None) -> None:
        """With an executor, users' code runs in its workers, and a folder's broken files are set aside."""
        self.settings, self._executor = request.settings, executor
        if executor:
            _check_node_files(request, executor.workers)
        self.wumpuses, wumpuses = self._side(request.wumpuses, "wumpus")
        self.hunters, hunters = self._side(request.hunters, "hunter")
        self.manifest = Manifest(self.settings, wumpuses, hunters, request.description)

    def matchup(self, key: MatchupKey) -> Matchup:
        return make_matchup(self.wumpuses[key.wumpus], self.hunters[key.hunter], key, self.settings)

    def notes(self) -> list[str]:
        """One line for each tree that can't be compiled. The variants of a sweep share one."""
        names: dict[tuple[object, str], str] = {}
        for team in *self.wumpuses.values(), *self.hunters.values():
            for source, blueprint in team:
                if blueprint.hindrances:
                    names.setdefault((source.file.path, blueprint.hindrances[0].reason), source.name)
        return [f"{name} plays in the Python engine: {reason}" for (_, reason), name in names.items()]

    def _side(self, entries: Sequence[Entry], role: str) -> tuple[Side, dict[str, StoredEntry]]:
        if self._executor is None:
            side = examine_side(entries, role, self.settings)
            return side, {name: _stored(name, team) for name, team in side.items()}
        sources = dict.fromkeys(source for entry in entries for source in entry.trees)
        examiners = {source: _examiner(source, role, self.settings, self._executor) for source in sources}
        side, stored = {}, {}
        for entry in entries:
            try:
                side[entry.name] = tuple(examiners[source]() for source in entry.trees)
                stored[entry.name] = _stored(entry.name, side[entry.name])
            except Exception as error:
                if not entry.in_folder or isinstance(error, OSError):
                    raise
                stored[entry.name] = StoredEntry(entry.name, (), _status(error, entry))
        if not side:
            reasons = "; ".join(entry.status for entry in list(stored.values())[:5])
            raise InputError(f"no {role} entry could be loaded: {reasons}")
        return side, stored


def examine_side(entries: Iterable[Entry], role: str, settings: Settings) -> Side:
    """In this process, with no limits."""

    @cache
    def contender(source: TreeSource) -> Contender:
        return Contender(source, examine(source, role, fog=settings.fog is not None))

    return {entry.name: tuple(map(contender, entry.trees)) for entry in entries}


def make_matchup(
    wumpus: tuple[Contender, ...], hunter: tuple[Contender, ...], key: MatchupKey, settings: Settings
) -> Matchup:
    rules = settings.seed, settings.max_turns, settings.hold, settings.fog, settings.start
    wumpuses, hunters = team_sizes(key.teams)
    return Matchup(wumpus, hunter, key.grid, wumpuses, hunters, *rules)


def _examiner(source: TreeSource, role: str, settings: Settings, executor: LocalExecutor) -> Examiner:
    """Users' code is examined by the executor, starting now. A tree file is quicker done here, when it is asked for."""
    packed = pack(source)

    def contender() -> Contender:
        return Contender(packed, executor.workers.call(examine, packed, role, settings.fog is not None))

    return executor.submit(contender).result if source.runs_code else cache(contender)


def _check_node_files(request: Request, workers: Workers) -> None:
    """They are the organiser's own, so a fault in one is not charged to the entries that use it."""
    trees = (tree for entry in (*request.wumpuses, *request.hunters) for tree in entry.trees)
    for file in next((tree.node_files for tree in trees if tree.node_files), ()):
        workers.call(_run_file, TreeSource(file.path, file, node_files=(file,)))


def _run_file(source: TreeSource) -> None:
    run_module(source.file)


def _stored(name: str, team: tuple[Contender, ...]) -> StoredEntry:
    return StoredEntry(name, tuple(StoredTree.of(*each) for each in team))


def _status(error: Exception, entry: Entry) -> str:
    if not isinstance(error, InputError):
        error = InputError(f"{type(error).__name__}: {error}", entry.trees[0].file.path)
    return printable(error)[:LONGEST_STATUS]
