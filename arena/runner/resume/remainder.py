"""What a run's folder already holds, and so what is left to play."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from arena.runner.pipeline import Forfeits, MissingGames
from arena.settings.manifest import Manifest, StoredKey
from arena.store.atomic import UNFINISHED
from arena.store.block_file import GAMES, TURNS
from arena.store.folder import RunFolder


class SavedFile(NamedTuple):
    """An intact file of a block."""

    games: range
    paths: list[Path]
    keys: frozenset[StoredKey]
    stops: list[tuple[str, StoredKey]]


def saved_files(run: RunFolder) -> tuple[list[SavedFile], list[Path]]:
    """With the damaged ones."""
    saved, damaged = [], []
    keys: dict[str, frozenset[StoredKey]] = {}  # by digest, so that each set is in memory once
    for file in run.files():
        if file.is_intact():
            stops = [(role, key) for key, entry in file.index.items() for role in entry.stopped]
            saved.append(SavedFile(file.games, file.paths, keys.setdefault(file.digest, frozenset(file.index)), stops))
        else:
            damaged.append(file.path)
    return saved, damaged


class Remainder:
    def __init__(self, manifest: Manifest, saved: list[SavedFile]) -> None:
        self.manifest = manifest
        self._by_stored = {stored: key for key, stored in manifest.stored_keys.items()}
        self.kept = [file for file in saved if not file.keys.isdisjoint(self._by_stored)]
        self.reached = max((file.games.stop for file in self.kept), default=0)
        self.behind = list(self._behind())
        """What is missing before the last saved game: late entries' games, and those of damaged files."""

    @property
    def games_kept(self) -> int:
        """Over all matchups."""
        return self.reached * len(self._by_stored) - sum(len(each.games) * len(each.keys) for each in self.behind)

    def forfeits(self) -> Forfeits:
        forfeits = Forfeits()
        for file in self.kept:
            for role, stored in file.stops:
                if stored in self._by_stored:
                    forfeits.add(role, self._by_stored[stored], file.games)
        return forfeits

    def tidy(self, folder: Path) -> None:
        """Remove the damaged files, those that no matchup needs, and those that a killed process left unfinished."""
        stored = [path for name in (GAMES, TURNS) for path in (folder / name).glob("[0-9]*-[0-9]*-*.parquet")]
        drafts = [path for name in ("", GAMES, TURNS) for path in (folder / name).glob(UNFINISHED)]
        kept = {path for file in self.kept for path in file.paths}
        for path in (*stored, *drafts):
            if path not in kept:
                path.unlink()

    def _behind(self) -> Iterator[MissingGames]:
        reached = 0
        for games, files in groupby(self.kept, lambda file: file.games):
            if reached < games.start:
                yield MissingGames(range(reached, games.start), self.manifest.matchups)
            held = frozenset().union(*(file.keys for file in files))
            if late := [key for stored, key in self._by_stored.items() if stored not in held]:
                yield MissingGames(games, late, is_one_block=True)
            reached = games.stop
