"""The first pass over a run: exact counts for each matchup. Whatever pairs games up then makes a second."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.game.matchup import ROLES, Outcome, key_columns
from arena.stats.batches import GAMES_PER_BATCH, Batch, Turns, batches, read
from arena.stats.betting import Floats
from arena.stats.failures import ERRORS, Failure, Failures
from arena.stats.inference import Sample
from arena.store.blocks import Block
from arena.store.folder import RunFolder
from arena.store.manifest import MatchupKey

NARROWEST_BATCH = 16
Counts = NDArray[np.int64]


class Pairing(Protocol):
    """Something that needs the same games of several matchups side by side."""

    @property
    def needs_games(self) -> bool: ...

    def add(self, games: range, turns: Turns) -> None:
        """`turns` has a row for each matchup and a column for each game; without a capture, it holds `max_turns`."""


class Tally:
    def __init__(self, run: RunFolder, keys: Sequence[MatchupKey] | None = None) -> None:
        """`keys` must be every combination of some Wumpuses, hunters, grids and teams, in the run's order."""
        self.run, self.max_turns = run, run.manifest.settings.max_turns
        self.games = run.games_played
        self.keys = list(run.manifest.matchups if keys is None else keys) if self.games else []
        self.names = {role: list(dict.fromkeys(getattr(key, role) for key in self.keys)) for role in ROLES}
        self.boards = list(dict.fromkeys(((key.map or key.grid), key.teams) for key in self.keys))
        self.errors = {role: np.zeros(len(self.keys), np.int64) for role in ROLES}
        self.visits: list[Any] = [0] * len(self.keys)
        self._faults = Failures()
        self.rows, self.turns, self.counts = self._count()
        """How many games of the matchup in each row were captured on each turn, in order of row and turn."""

    @property
    def is_partial(self) -> bool:
        return bool(self.run.manifest.matchups) and self.games < self.run.manifest.settings.games

    @cached_property
    def matchups(self) -> pd.DataFrame:
        types = {"wumpus": "str", "hunter": "str", "grid": "int64", "teams": "str"}
        return pd.DataFrame(self.keys, columns=MatchupKey._fields).astype(types)[key_columns(self.keys)]

    def layout(self, role: str) -> NDArray[np.intp]:
        """Each matchup's row, by the entry in this role, then its opponent, then the board."""
        rows = np.arange(len(self.keys)).reshape(*map(len, self.names.values()), len(self.boards))
        return rows if role == "wumpus" else rows.swapaxes(0, 1)

    @cached_property
    def failures(self) -> dict[str, dict[str, Failure]]:
        """By role, then by name."""
        games = {
            role: dict(zip(self.names[role], self.errors[role][self.layout(role)].sum(axis=(1, 2)), strict=True))
            for role in ROLES
        }
        return {role: self._faults.of(role, self.run.manifest, games[role]) for role in ROLES}

    @cached_property
    def captured(self) -> Counts:
        return self._by_row(self.counts).astype(np.int64)

    @cached_property
    def total_turns(self) -> Floats:
        """A game without a capture counts as `max_turns`. Floats are exact up to 2^53, and don't overflow after."""
        return self._by_row(self.counts * self.turns.astype(float)) + self._uncaptured * self.max_turns

    @cached_property
    def sample(self) -> Sample:
        mean = self.total_turns / self.games
        near, far = np.square(self.turns - mean[self.rows]), np.square(self.max_turns - mean)
        squares = self._by_row(self.counts * near) + self._uncaptured * far
        fourths = self._by_row(self.counts * near * near) + self._uncaptured * far * far
        return Sample(self.games, mean, squares, fourths, np.ones_like(mean), np.full_like(mean, self.max_turns))

    def pair_up(self, *pairings: Pairing) -> None:
        """The second pass, which is skipped if none of these needs it."""
        waiting = [pairing for pairing in pairings if pairing.needs_games]
        width = max(NARROWEST_BATCH, GAMES_PER_BATCH // max(1, len(self.keys)))
        for block in self._blocks() if waiting else ():
            turns = np.empty((len(self.keys), len(block.games)), np.int32)
            for first, results in read(block, self.keys):
                for batch in batches(first, results):
                    turns[batch.rows, batch.columns] = batch.capture_turns(otherwise=self.max_turns)
            for start in range(0, len(block.games), width):
                for pairing in waiting:
                    pairing.add(block.games[start : start + width], turns[:, start : start + width])

    @property
    def _uncaptured(self) -> Floats:
        return (self.games - self.captured).astype(float)

    def _by_row(self, values: NDArray[Any]) -> Floats:
        return np.bincount(self.rows, values, len(self.keys)).astype(float)

    def _blocks(self) -> Iterator[Block]:
        # A run that is still being played gains blocks, and both passes must see the same games.
        return (block for block in self.run.blocks() if block.games.stop <= self.games and self.keys)

    def _count(self) -> tuple[NDArray[np.int32], Turns, Counts]:
        width = self.max_turns + 1
        cells, counts = np.zeros((2, 0), np.int64)
        for block in self._blocks():
            parts = [(cells, counts)]
            for first, results in read(block, self.keys):
                for row, each in enumerate(results, first):
                    self.visits[row] += each.visits
                    self._faults.note(self.keys[row], each.faults)
                for batch in batches(first, results):
                    self._count_errors(batch)
                    rows, turns, found = _histogram(batch.capture_turns(otherwise=0))
                    parts.append(((batch.rows.start + rows) * width + turns, found))
            cells, counts = _merged(parts)
        return (cells // width).astype(np.int32), (cells % width).astype(np.int32), counts

    def _count_errors(self, batch: Batch) -> None:
        if batch.outcomes.max() > Outcome.ESCAPED:
            for role, outcome in ERRORS.items():
                self.errors[role][batch.rows] += (batch.outcomes == outcome).sum(axis=1)


def _histogram(values: Turns) -> tuple[Counts, Counts, Counts]:
    """The row, value and count of each value other than 0."""
    width = int(values.max()) + 1
    cells = (values + width * np.arange(len(values))[:, np.newaxis]).ravel()
    if width <= values.shape[1]:
        counts = np.bincount(cells)
        cells = np.flatnonzero(counts)
        counts = counts[cells]
    else:  # few games and long ones: a counter for every turn would outweigh them
        cells, counts = np.unique(cells, return_counts=True)
    rows, found = np.divmod(cells, width)
    return rows[found > 0], found[found > 0], counts[found > 0]


def _merged(histograms: list[tuple[Counts, Counts]]) -> tuple[Counts, Counts]:
    """This empties the list, because with many matchups these are the largest arrays there are."""
    cells, counts = map(np.concatenate, zip(*histograms, strict=True))
    histograms.clear()
    counts = counts[np.argsort(cells, kind="stable")]  # a stable sort merges sorted runs in linear time
    cells.sort(kind="stable")
    firsts = np.flatnonzero(np.append(cells[:1] > 0, cells[1:] > cells[:-1]))
    return cells[firsts], np.add.reduceat(counts, firsts)
