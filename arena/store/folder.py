"""A run's folder: made new, or opened to be read. Neither runs an entry."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from arena.errors import InputError, blame
from arena.store.atomic import writing
from arena.store.blocks import GAMES, TURNS, Block
from arena.store.manifest import Manifest

MANIFEST = "run.json"
RESULTS = Path("results")
REPORTS = ("summary", "leaderboard", "hunter_leaderboard", "comparisons", "capture_curve", "nodes")
OWN_NAMES = (MANIFEST, GAMES, TURNS, "games.csv", "report.html", "figures", *(f"{report}.csv" for report in REPORTS))


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        self._absolute = path.absolute()

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> RunFolder:
        folder = Path(path).expanduser()
        try:
            content = (folder / MANIFEST).read_bytes()
        except OSError as error:
            raise InputError(
                f"this is not a run's folder: can't read {MANIFEST} ({error.strerror})", str(folder)
            ) from None
        with blame(str(folder / MANIFEST)):
            return cls(folder, Manifest.from_json(content))

    @classmethod
    def create(cls, path: Path | None, manifest: Manifest) -> RunFolder:
        try:
            folder = _claim(path) if path else next(filter(None, map(_try_to_claim, _fresh_paths())))
        except OSError as error:
            raise InputError(f"can't make the run's folder: {error.strerror}", str(path or RESULTS)) from None
        (folder / TURNS).mkdir()
        run = cls(folder, manifest)
        run.save_manifest()
        return run

    def save_manifest(self) -> None:
        with writing(self.path / MANIFEST) as path:
            path.write_text(self.manifest.to_json(), encoding="utf-8")

    def blocks(self) -> Iterator[Block]:
        """In the order of their games. Each is made when asked for, so that its index is not kept."""
        names = (path.name for path in (self._absolute / GAMES).glob("[0-9]*-[0-9]*.parquet"))
        for name in sorted(names, key=lambda name: int(name.partition("-")[0])):
            yield Block(self._absolute, name)

    @property
    def games_played(self) -> int:
        """Per matchup. It is less than the settings ask for if the run was cut short."""
        return sum(len(block.games) for block in self.blocks())


def require_free(path: Path) -> None:
    if taken := [name for name in OWN_NAMES if os.path.lexists(path / name)]:
        raise InputError(
            f"this folder already holds a run ({taken[0]}), which is never overwritten; choose another", str(path)
        )


def _claim(path: Path) -> Path:
    require_free(path)
    (path / GAMES).mkdir(parents=True)  # of two processes, only one can succeed
    return path


def _try_to_claim(path: Path) -> Path | None:
    RESULTS.mkdir(exist_ok=True)
    try:
        path.mkdir()
    except FileExistsError:
        return None
    return _claim(path)


def _fresh_paths() -> Iterator[Path]:
    name = datetime.now().strftime("%Y-%m-%d_%H%M%S")
    return (RESULTS / (f"{name}_{attempt}" if attempt > 1 else name) for attempt in itertools.count(1))
