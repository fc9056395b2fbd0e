"""Which of a run's matchups and games are meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from arena import validate
from arena.errors import InputError, name_meant, unknown
from arena.game.matchup import MatchupKey
from arena.settings.manifest import OK, UNFINISHED, Manifest, StoredEntry
from arena.settings.values import CHECKS, listed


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
    def of(
        cls, wumpus: object = None, hunter: object = None, grid: object = None, teams: object = None, map: object = None
    ) -> Self:
        """Each may be one value, several, or None for all."""
        return cls(*(() if value is None else listed(value) for value in (wumpus, hunter, grid, teams, None, map)))

    def in_full(self, manifest: Manifest) -> Self:
        """With each part of a name made the whole name."""
        return replace(
            self,
            wumpuses=[_player("wumpus", part, manifest.wumpuses) for part in self.wumpuses],
            hunters=[_player("hunter", part, manifest.hunters) for part in self.hunters],
            teams=CHECKS["teams"](self.teams) if self.teams else (),
            maps=[_map(part, [board.name for board in manifest.settings.maps]) for part in self.maps],
        )

    def matchups(self, manifest: Manifest) -> list[MatchupKey]:
        keys, full = manifest.matchups, self.in_full(manifest)
        wanted = full.wumpuses, full.hunters, full.grids, full.teams, full.maps
        for field, values in zip(MatchupKey._fields, wanted, strict=True):
            known = dict.fromkeys(getattr(key, field) for key in manifest.matchups)
            for value in values:
                if value not in known:
                    raise unknown(field, str(value), map(str, known))
            keys = [key for key in keys if not values or getattr(key, field) in values]
        if not keys:
            raise InputError("no matchup has both that grid and that map; a map's grid is its longer side")
        return keys


def _player(role: str, part: str, entries: dict[str, StoredEntry]) -> str:
    entry = entries[name_meant(role, part, entries)]
    if entry.status == UNFINISHED:
        raise InputError(f"{entry.name} is unfinished; the run's command with --resume finishes it")
    if entry.status != OK:
        raise InputError(f"{entry.name} played no game: {entry.status}")
    return entry.name


def _map(part: str, names: list[str]) -> str:
    """A map is also known by its file, and an open grid by the empty name."""
    return part and name_meant("map", part if part in names else Path(part).stem, names)


def require_game(manifest: Manifest, game: int) -> None:
    if validate.whole("game", game, 0) >= manifest.settings.games:
        raise InputError(f"the run has no game {game}; its games are 0 to {manifest.settings.games - 1:,}")
