"""A run's folder, and the blocks in it that count. Opening one runs no entry."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import InputError, blame
from arena.files import typed_path
from arena.store.atomic import writing
from arena.store.blocks import GAMES, TURNS, Block, matchups_digest
from arena.store.manifest import Manifest
from arena.store.outputs import require_unused

MANIFEST = "run.json"
REPORTS = ("summary", "leaderboard", "hunter_leaderboard", "comparisons", "capture_curve", "capture_cells", "nodes")
REPORT_FILES = ("games.csv", "report.html", *(f"{report}.csv" for report in REPORTS))
BLOCK_NAME = re.compile(r"[0-9]+-[0-9]+-[0-9a-f]+-[0-9a-f]+\.parquet")


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        self.absolute_path = path.absolute()

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> RunFolder:
        folder = typed_path(path)
        try:
            content = (folder / MANIFEST).read_bytes()
        except OSError as error:
            raise InputError(
                f"this is not a run's folder: can't read {MANIFEST} ({error.strerror})", str(folder)
            ) from None
        with blame(str(folder / MANIFEST)):
            return cls(folder, Manifest.from_json(content))

    def save_manifest(self) -> None:
        with writing(self.path / MANIFEST) as path, path.open("w", encoding="utf-8") as stream:
            stream.write(self.manifest.to_json())
            stream.flush()
            os.fsync(stream.fileno())  # a block that a power cut spoils can be played again, but this can't
        for name in GAMES, TURNS:
            (self.path / name).mkdir(exist_ok=True)

    def remove_reports(self) -> None:
        for name in REPORT_FILES:
            (self.path / name).unlink(missing_ok=True)

    def block_files(self) -> Iterator[Block]:
        """All of them, in the order of their games. Each is made when asked for, so that its index is not kept."""
        paths = (path for path in (self.absolute_path / GAMES).glob("*") if BLOCK_NAME.fullmatch(path.name))
        return map(Block, sorted(paths, key=lambda path: (int(path.name.partition("-")[0]), path.name)))

    def holds_every_matchup(self, block: Block) -> bool:
        return block.matchups_digest == self._matchups_digest

    def blocks(self) -> Iterator[Block]:
        """Those that hold every matchup, from game 0 up to the first gap."""
        reached = 0
        for block in filter(self.holds_every_matchup, self.block_files()):
            if block.games.start == reached and block.games.stop <= self.manifest.settings.games:
                reached = block.games.stop
                yield block

    @property
    def games_played(self) -> int:
        """Per matchup. It is less than the settings ask for if the run was cut short."""
        return sum(len(block.games) for block in self.blocks())

    @cached_property
    def _matchups_digest(self) -> str:
        return matchups_digest(self.manifest.matchups)


def require_no_run(folder: Path) -> None:
    require_unused(folder, [MANIFEST], "choose another, or add --resume to go on with its run")
    require_unused(folder, (GAMES, TURNS, "figures", *REPORT_FILES))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process writes a run at a time. The system frees the lock of one that dies."""
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError("another process is writing this run; wait for it, or stop it", str(folder)) from None
    with lock:
        yield
