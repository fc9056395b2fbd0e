"""Entries that could not be loaded, or that ended games with an error."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from arena.errors import located
from arena.game.matchup import Fault, Outcome
from arena.stats.wording import replay_command
from arena.store.manifest import OK, Manifest, MatchupKey, StoredEntry
from arena.text import counted, printable

ERRORS = {"wumpus": Outcome.WUMPUS_ERROR, "hunter": Outcome.HUNTER_ERROR}


class Failure(NamedTuple):
    role: str
    entry: str
    reason: str
    key: MatchupKey | None = None
    """With `game`, where it first went wrong, if that is known."""
    game: int = 0

    def command(self, run: Path = Path()) -> str | None:
        return replay_command(run, [self.key], self.game) if self.key else None

    @property
    def status(self) -> str:
        """For a table, which must be the same wherever the run's folder is."""
        command = self.command()
        return printable(f"{self.reason}. To see it, in the run's folder: {command}" if command else self.reason)


class Failures:
    """Keeps each entry's earliest fault."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], tuple[MatchupKey, Fault]] = {}

    def note(self, key: MatchupKey, faults: Iterable[Fault]) -> None:
        for fault in faults:
            culprit = fault.role, getattr(key, fault.role)
            if culprit not in self._first or fault.game < self._first[culprit][1].game:
                self._first[culprit] = key, fault

    def of(self, role: str, manifest: Manifest, games_lost: Mapping[str, int]) -> dict[str, Failure]:
        return {
            name: self._in_play(role, name, games_lost[name])
            if entry.status == OK
            else Failure(role, name, entry.status)
            for name, entry in entries(manifest, role).items()
            if entry.status != OK or games_lost.get(name)
        }

    def _in_play(self, role: str, name: str, games: int) -> Failure:
        reason = f"error in {counted(games, 'game')}"
        if (role, name) not in self._first:
            return Failure(role, name, reason)
        key, fault = self._first[role, name]
        cause = located(f"{fault.node}: {fault.message}" if fault.node else fault.message, fault.path, fault.line)
        when = f"game {fault.game}, turn {fault.turn}" if fault.turn else f"game {fault.game}"
        return Failure(role, name, f"{reason}, first in {when}: {cause}", key, fault.game)


def entries(manifest: Manifest, role: str) -> dict[str, StoredEntry]:
    return manifest.wumpuses if role == "wumpus" else manifest.hunters
