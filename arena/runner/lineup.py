"""The entries of a request, each checked and compiled before any game is played."""

from collections.abc import Iterable
from functools import cache

from arena.entries.blueprint import examine
from arena.entries.resolve import Entry
from arena.entries.tree import TreeSource
from arena.game.matchup import Contender, Matchup
from arena.settings.request import Request
from arena.settings.values import Settings, team_sizes
from arena.store.manifest import Manifest, MatchupKey, StoredEntry, StoredTree

Side = dict[str, tuple[Contender, ...]]


class Lineup:
    def __init__(self, request: Request) -> None:
        self.settings = request.settings
        self.wumpuses = examine_side(request.wumpuses, "wumpus", self.settings)
        self.hunters = examine_side(request.hunters, "hunter", self.settings)
        self.manifest = Manifest(self.settings, _stored(self.wumpuses), _stored(self.hunters), request.description)

    def matchup(self, key: MatchupKey) -> Matchup:
        return make_matchup(self.wumpuses[key.wumpus], self.hunters[key.hunter], key, self.settings)

    def notes(self) -> list[str]:
        """One line for each tree that can't be compiled."""
        contenders = (
            contender for side in (self.wumpuses, self.hunters) for team in side.values() for contender in team
        )
        notes = (
            f"{source.name} plays in the Python engine: {blueprint.hindrances[0].reason}"
            for source, blueprint in contenders
            if blueprint.hindrances
        )
        return list(dict.fromkeys(notes))


def examine_side(entries: Iterable[Entry], role: str, settings: Settings) -> Side:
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


def _stored(side: Side) -> dict[str, StoredEntry]:
    return {name: StoredEntry(name, tuple(StoredTree.of(*each) for each in team)) for name, team in side.items()}
