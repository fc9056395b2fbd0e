"""Which of a run's matchups and games are meant."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import unknown
from arena.settings.values import CHECKS
from arena.store.manifest import Manifest, MatchupKey


@dataclass(frozen=True)
class Selection:
    """An empty field means all."""

    wumpuses: Sequence[str] = ()
    hunters: Sequence[str] = ()
    grids: Sequence[int] = ()
    teams: Sequence[str] = ()
    games: Sequence[int] = ()

    def matchups(self, manifest: Manifest) -> list[MatchupKey]:
        keys = manifest.matchups
        wanted = self.wumpuses, self.hunters, self.grids, CHECKS["teams"](self.teams) if self.teams else ()
        for field, values in zip(MatchupKey._fields, wanted, strict=True):
            known = dict.fromkeys(getattr(key, field) for key in manifest.matchups)
            for value in values:
                if value not in known:
                    raise unknown(field, str(value), map(str, known))
            keys = [key for key in keys if not values or getattr(key, field) in values]
        return keys
