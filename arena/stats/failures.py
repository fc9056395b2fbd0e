"""Entries that could not be loaded, or that ended games with an error."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import located
from arena.game.matchup import Fault, MatchupKey
from arena.settings.manifest import OK, UNFINISHED, Manifest
from arena.stats.histogram import Counts
from arena.stats.wording import replay_command
from arena.text import counted, printable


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


def failures(
    role: str, manifest: Manifest, keys: Sequence[MatchupKey], errors: Counts, faults: Mapping[tuple[int, str], Fault]
) -> dict[str, Failure]:
    """One side's, by name. `errors` counts the games that this side lost in each matchup."""
    lost: Counter[str] = Counter()
    for row in errors.nonzero()[0].tolist():
        lost[getattr(keys[row], role)] += errors[row]
    latest_first = sorted(((fault.game, row) for (row, culprit), fault in faults.items() if culprit == role))[::-1]
    first = {getattr(keys[row], role): (keys[row], faults[row, role]) for _, row in latest_first}
    return {
        name: _in_play(role, name, lost[name], first.get(name)) if name in lost else Failure(role, name, entry.status)
        for name, entry in manifest.side(role).items()
        if name in lost or entry.status not in (OK, UNFINISHED)
    }


def _in_play(role: str, name: str, games: int, first: tuple[MatchupKey, Fault] | None) -> Failure:
    reason = f"error in {counted(games, 'game')}"
    if not first:
        return Failure(role, name, reason)
    key, fault = first
    cause = located(f"{fault.node}: {fault.message}" if fault.node else fault.message, fault.path, fault.line)
    when = f"game {fault.game}, turn {fault.turn}" if fault.turn else f"game {fault.game}"
    return Failure(role, name, f"{reason}, first in {when}: {cause}", key, fault.game)
