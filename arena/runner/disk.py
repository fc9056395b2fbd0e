"""The room that a run takes. Whether it will fit is judged by a low estimate, and then by the files that it writes."""

import errno
import os
import shutil
from collections import deque
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from arena.errors import InputError
from arena.runner.pipeline import Pipeline
from arena.settings.values import Settings
from arena.store.block_file import GAMES, TURNS

BYTES_PER_GAME = 0.5
BYTES_PER_MOVE = 2
TRIAL_GAMES = 16
LARGE_FILE, FILES_CACHED = 1 << 19, 4
"""Of the files of at least so many bytes, only the latest few are left in the system's cache."""
SMALLEST_SAMPLE = 1 << 16
"""In a smaller file, the footer's share hides what a game costs."""


def require_room(folder: Path, settings: Settings, pipeline: Pipeline) -> None:
    """If the longest possible games could not be recorded, a few are played to see how long they really are."""
    if settings.until_sure:  # its games are only a cap
        return
    matchups = pipeline.schedule.matchups
    recorded = 0 if settings.record is None else settings.recorded_games  # the default keeps itself small
    need = len(matchups) * settings.games * BYTES_PER_GAME
    most_moves = recorded * sum(matchup.most_moves for matchup in matchups.values())
    if not _shortfall(folder, need) and _shortfall(folder, need + most_moves * BYTES_PER_MOVE):
        trials = [pipeline.schedule.trial(key, range(min(recorded, TRIAL_GAMES))) for key in matchups]
        for matchup, results in zip(matchups.values(), pipeline.results(trials), strict=True):
            need += recorded * results.turns.mean() * matchup.characters * BYTES_PER_MOVE
    if shortfall := _shortfall(folder, need):
        raise InputError(shortfall, str(folder))


class Forecast:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder = folder
        self._needs: dict[str, float] = {}
        self._totals = {} if settings.until_sure else {GAMES: settings.games, TURNS: settings.recorded_games}

    def check(self, path: Path, games: range) -> None:
        """The first file that is large enough to judge by settles it, for games and for turns."""
        table = path.parent.name
        if table in self._totals.keys() - self._needs and (size := path.stat().st_size) >= SMALLEST_SAMPLE:
            self._needs[table] = size * self._totals[table] / (min(games.stop, self._totals[table]) - games.start)
            if shortfall := _shortfall(self._folder, sum(self._needs.values())):
                raise OSError(errno.ENOSPC, shortfall)


def uncaching() -> Callable[[Path], None]:
    """To be told of each file that is saved. A long run then reuses a little of the system's cache, not all of it."""
    latest: deque[Path] = deque(maxlen=FILES_CACHED)

    def uncache(path: Path) -> None:
        if hasattr(os, "posix_fadvise") and path.stat().st_size >= LARGE_FILE:
            latest.append(path)
            for each in path, latest[0]:  # the first advice starts the writing out, and the second frees the memory
                with each.open("rb") as file:
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    return uncache


def _shortfall(folder: Path, need: float) -> str | None:
    """What the folder already holds counts towards the need."""
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    need -= sum(path.stat().st_size for table in (GAMES, TURNS) for path in folder.glob(f"{table}/*.parquet"))
    if need <= free:
        return None
    needed, left = (tqdm.format_sizeof(size, "B") for size in (need, free))
    return (
        f"this run can't fit on the disk: it needs about {needed} or more, and {left} is free; "
        "play or record fewer games, or choose another --out"
    )
