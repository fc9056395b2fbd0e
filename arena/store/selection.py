"""Which of a run's matchups and games are meant."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from arena import validate
from arena.errors import InputError, unknown
from arena.settings.values import CHECKS, listed
from arena.store.manifest import OK, Manifest, MatchupKey


@dataclass(frozen=True)
class Selection:
    """An empty field means all."""

    wumpuses: Sequence[str] = ()
    hunters: Sequence[str] = ()
    grids: Sequence[int] = ()
    teams: Sequence[str] = ()
    games: Sequence[int] = ()
    maps: Sequence[str] = ()

    @classmethod
    def of(cls, wumpus: Any = None, hunter: Any = None, grid: Any = None, teams: Any = None, map: Any = None) -> Self:
        """Each may be one value, several, or None for all."""
        return cls(*(() if value is None else listed(value) for value in (wumpus, hunter, grid, teams, None, map)))

    def matchups(self, manifest: Manifest) -> list[MatchupKey]:
        for entries, names in (manifest.wumpuses, self.wumpuses), (manifest.hunters, self.hunters):
            for name in filter(entries.__contains__, names):
                if entries[name].status != OK:
                    raise InputError(f"{name} played no game: {entries[name].status}")
        keys = manifest.matchups
        wanted = self.wumpuses, self.hunters, self.grids, CHECKS["teams"](self.teams) if self.teams else (), self.maps
        for field, values in zip(MatchupKey._fields, wanted, strict=True):
            known = dict.fromkeys(getattr(key, field) for key in manifest.matchups)
            for value in values:
                if value not in known:
                    raise unknown(field, str(value), map(str, known))
            keys = [key for key in keys if not values or getattr(key, field) in values]
        return keys


def require_game(manifest: Manifest, game: int) -> None:
    if validate.whole("game", game, 0) >= manifest.settings.games:
        raise InputError(f"the run has no game {game}; its games are 0 to {manifest.settings.games - 1:,}")
