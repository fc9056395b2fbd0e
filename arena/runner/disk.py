"""Whether the run will fit on the disk: by a low estimate before it starts, then by the blocks that it writes."""

import errno
import shutil
from pathlib import Path

from arena.errors import InputError
from arena.settings.values import Settings, team_sizes
from arena.store.blocks import GAMES, TURNS, Block

BYTES_PER_GAME = 0.5
BYTES_PER_MOVE = 2
TELLING_SIZE = 1 << 16
"""A smaller file is too much footer to say what its games cost."""


def require_room(folder: Path, settings: Settings, pairings: int) -> None:
    """`pairings` is Wumpus entries × hunter entries. What the folder already holds counts towards the need."""
    characters = sum(sum(team_sizes(teams)) for teams in settings.teams)
    turns = sum(1 if settings.start else min(settings.max_turns, board.grid // 2) for board in settings.boards)
    games = settings.games * len(settings.boards) * len(settings.teams)
    need = pairings * (games * BYTES_PER_GAME + settings.recorded_games * turns * characters * BYTES_PER_MOVE)
    if shortfall := _shortfall(folder, need):
        raise InputError(shortfall, str(folder))


class Forecast:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self._rates: dict[str, float] = {}

    def check(self, block: Block) -> None:
        """The first block that is large enough to tell by settles it, for games and for turns."""
        recorded = range(self._settings.recorded_games)[block.games.start : block.games.stop]
        totals = {GAMES: self._settings.games, TURNS: self._settings.recorded_games}
        for path, games in zip(block.paths, (block.games, recorded), strict=False):
            if path.parent.name not in self._rates and (size := path.stat().st_size) >= TELLING_SIZE:
                self._rates[path.parent.name] = size / len(games)
                need = sum(rate * totals[table] for table, rate in self._rates.items())
                if shortfall := _shortfall(self._folder, need):
                    raise OSError(errno.ENOSPC, shortfall)


def _shortfall(folder: Path, need: float) -> str | None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    need -= sum(path.stat().st_size for table in (GAMES, TURNS) for path in folder.glob(f"{table}/*.parquet"))
    if need <= free:
        return None
    return (
        f"this run can't fit on the disk: it needs about {_size(need)} or more, and {_size(free)} is free; "
        "play or record fewer games, or choose another --out"
    )


def _size(count: float) -> str:
    for unit in "kB", "MB", "GB", "TB":
        count /= 1000
        if count < 1000 or unit == "TB":
            break
    return f"{count:,.1f} {unit}"
