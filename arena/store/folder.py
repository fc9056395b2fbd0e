"""A run's folder, and the blocks in it that count. Opening one runs no entry."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby, takewhile
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import InputError, blame
from arena.files import typed_path
from arena.game.matchup import MatchupKey
from arena.settings.manifest import Manifest
from arena.settings.values import DEFAULT_RECORD
from arena.store.atomic import writing
from arena.store.block_file import GAMES, TURNS, BlockFile, digest
from arena.store.blocks import Block
from arena.store.manifest_file import from_json, to_json
from arena.store.outputs import require_unused

MANIFEST, PAGE = "run.json", "report.html"
REPORTS = ("summary", "leaderboard", "hunter_leaderboard", "comparisons", "capture_curve", "capture_cells", "nodes")
REPORT_FILES = ("games.csv", PAGE, *(f"{report}.csv" for report in REPORTS))
FILE_NAME = re.compile(r"[0-9]+-[0-9]+-[0-9a-f]+-[0-9a-f]+\.parquet")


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
            return cls(folder, from_json(content))

    def save_manifest(self) -> None:
        with writing(self.path / MANIFEST) as path, path.open("w", encoding="utf-8") as stream:
            stream.write(to_json(self.manifest))
            stream.flush()
            os.fsync(stream.fileno())  # a block that a power cut spoils can be played again, but this can't
        for name in GAMES, TURNS:
            (self.path / name).mkdir(exist_ok=True)

    def files(self) -> Iterator[BlockFile]:
        """All of them, in the order of their games. Each is made when asked for, so that its index is not kept."""
        paths = (path for path in (self.absolute_path / GAMES).glob("*") if FILE_NAME.fullmatch(path.name))
        return map(BlockFile, sorted(paths, key=lambda path: (int(path.name.partition("-")[0]), path.name)))

    def blocks(self) -> Iterator[Block]:
        """Those that hold every matchup, from game 0 up to the first gap."""
        reached = 0
        for games, group in groupby(self.files(), lambda file: file.games):
            files = list(group)
            if games.start == reached and games.stop <= self.manifest.settings.games and self._hold_all(files):
                reached = games.stop
                yield Block(self.manifest, games, files)

    @property
    def games_played(self) -> int:
        """Per matchup. It is less than the settings ask for if the run was cut short."""
        return sum(len(block.games) for block in self.blocks())

    def recorded_games(self, keys: Sequence[MatchupKey]) -> list[int]:
        """How many of each matchup's first games have their moves stored."""
        most = self.manifest.settings.recorded_games
        if self.manifest.settings.record is not None:
            return [min(most, self.games_played)] * len(keys)
        blocks = list(takewhile(lambda block: block.games.start < most, self.blocks()))
        return [sum(block.recorded_games(key) for block in blocks) for key in keys]

    @property
    def has_cut_its_recording(self) -> bool:
        """Whether, by default, it recorded fewer games than usual."""
        usual = min(self.games_played, DEFAULT_RECORD)
        return self.manifest.settings.record is None and min(self.recorded_games(self.manifest.matchups)) < usual

    def what_was_recorded(self) -> str:
        counts, played = self.recorded_games(self.manifest.matchups), self.games_played
        fewest, most = min(counts), max(counts)
        if fewest == played:
            return "Turns were kept for every game."
        first = f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}"
        kept = (
            f"Turns were kept for the first {first} of each matchup's {played:,} games"
            if most
            else "No turns were kept"
        )
        if self.has_cut_its_recording:
            return f"{kept}, to save time and disk; --record K keeps more, and `arena replay` plays any game again."
        return f"{kept}." if most else f"{kept}; `arena replay` plays any game again."

    def _hold_all(self, files: list[BlockFile]) -> bool:
        """Files with the same digests hold the same matchups, so most need not be opened."""
        if (digests := tuple(file.digest for file in files)) not in self._complete:
            held = {key for file in files for key in file.index}
            self._complete[digests] = held.issuperset(self.manifest.stored_keys.values())
        return self._complete[digests]

    @cached_property
    def _complete(self) -> dict[tuple[str, ...], bool]:
        return {(digest(self.manifest.stored_keys.values()),): True}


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
