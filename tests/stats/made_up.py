"""Runs whose results are given rather than played."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from arena.game.matchup import Outcome, Results
from arena.settings.manifest import Manifest, StoredEntry
from arena.settings.values import Settings
from arena.store.reports import StoredReports

ESCAPED, EXITED = -Outcome.ESCAPED, -Outcome.EXITED
WUMPUS_ERROR, HUNTER_ERROR = -Outcome.WUMPUS_ERROR, -Outcome.HUNTER_ERROR


class MadeUpRun:
    """`results` is by Wumpus, hunter, grid and game: the turn of the capture, or one of the constants above.

    The Wumpuses are w0, w1, ..., after any named in `unloaded`; the hunters h0, h1, ...; the grids 4, 8, ...
    """

    path = Path("run")

    def __init__(self, results, block_size=4096, unloaded=(), **settings):
        results = np.asarray(results, np.int32)
        while results.ndim < 4:
            results = np.expand_dims(results, -2)
        wumpuses, hunters, grids, self.games_played = results.shape
        self.manifest = Manifest(
            Settings(**{"games": self.games_played, "grids": tuple(range(4, 4 * grids + 1, 4))} | settings),
            {name: StoredEntry(name, (), "it is empty") for name in unloaded} | _entries("w", wumpuses),
            _entries("h", hunters),
        )
        rows = results.reshape(wumpuses * hunters * grids, self.games_played)
        self._results, self._block_size = dict(zip(self.manifest.matchups, rows, strict=True)), block_size

    def what_was_recorded(self):
        return ""

    def blocks(self):
        for start in range(0, self.games_played, self._block_size):
            games = range(start, min(self.games_played, start + self._block_size))
            yield SimpleNamespace(games=games, read=lambda keys, games=games, **_: self.read(keys, games))

    def read(self, keys, games):
        rows = (self._results[key][games.start : games.stop] for key in keys)
        visits = np.zeros(0, np.int64)
        return [Results(row.clip(1), (-row).clip(0).astype(np.int8), None, None, visits) for row in rows]


def _entries(letter, count):
    return {f"{letter}{index}": StoredEntry(f"{letter}{index}", ()) for index in range(count)}


def reports_of(results, **options):
    return StoredReports(MadeUpRun(results, **options))


def noisy(*means, games=400, seed=0):
    """For each mean, or nested list of them, independent games of about that many turns."""
    means = np.array(means, float)[..., np.newaxis]
    return 1 + np.random.default_rng(seed).poisson(means - 1, (*means.shape[:-1], games))
