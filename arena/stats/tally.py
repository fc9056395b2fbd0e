"""A run's totals, with the matchups and entries that they belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.game.matchup import ERRORS, ROLES, MatchupKey, Outcome, Results, key_columns
from arena.settings.manifest import Manifest
from arena.stats.failures import Failure, failures
from arena.stats.histogram import Counts
from arena.stats.inference import Floats, Rows, Sample, look_penalty
from arena.stats.totals import FIRST_TURN_CODE, Totals, scored_turns

MOST_TURNS_KEPT = 1 << 24
"""So many are read again only once, however many tables need them."""


class PlayedGames(Protocol):
    """One range of games, in every matchup."""

    @property
    def games(self) -> range: ...
    def read(self, keys: Sequence[MatchupKey], captures: bool) -> Sequence[Results]: ...


class PlayedRun(Protocol):
    """A run, wherever it is kept."""

    manifest: Manifest

    def blocks(self) -> Iterable[PlayedGames]: ...


class Tally:
    def __init__(
        self,
        manifest: Manifest,
        totals: Totals,
        blocks: Callable[[], Iterable[PlayedGames]] | None = None,
        keys: Sequence[MatchupKey] | None = None,
    ) -> None:
        """`keys` are the totals' rows: every combination of some Wumpuses, hunters and boards, in the run's order.

        `blocks` gives the games again, which is needed only to pair matchups whose products were not kept.
        """
        self.manifest, self.totals, self._blocks = manifest, totals, blocks
        self.settings, self.max_turns, self.games = manifest.settings, manifest.settings.max_turns, totals.games
        self.keys = list(manifest.matchups if keys is None else keys) if self.games else []
        self.names = {role: list(dict.fromkeys(getattr(key, role) for key in self.keys)) for role in ROLES}
        self.boards = list(dict.fromkeys((key.grid, key.teams, key.map) for key in self.keys))
        self.look_penalty = look_penalty(self.settings, self.games)
        self._rows, self._codes, self._counts = totals.endings.items()

    @classmethod
    def read(cls, run: PlayedRun, keys: Sequence[MatchupKey] | None = None) -> Tally:
        keys, max_turns = run.manifest.matchups if keys is None else keys, run.manifest.settings.max_turns
        parts = (Totals.of(block.read(keys, captures=False), max_turns) for block in run.blocks() if keys)
        return cls(run.manifest, sum(parts, Totals()), run.blocks, keys)

    @property
    def is_partial(self) -> bool:
        return bool(self.manifest.matchups) and self.games < self.settings.games

    @cached_property
    def matchups(self) -> pd.DataFrame:
        types = dict.fromkeys(MatchupKey._fields, "str") | {"grid": "int64"}
        return pd.DataFrame(self.keys, columns=list(types)).astype(types)[key_columns(self.manifest.matchups)]

    def matchups_at(self, rows: Counts) -> pd.DataFrame:
        """For a long table, in which names repeat."""
        table = self.matchups.astype(dict.fromkeys(self.matchups.columns.drop("grid"), "category"))
        return pd.DataFrame({name: column.array.take(rows) for name, column in table.items()}, copy=False)

    def layout(self, role: str) -> Rows:
        """Each matchup's row, by the entry in this role, then its opponent, then the board."""
        rows = np.arange(len(self.keys)).reshape(*map(len, self.names.values()), len(self.boards))
        return rows if role == "wumpus" else rows.swapaxes(0, 1)

    @cached_property
    def captured(self) -> Counts:
        return self._count(self._codes >= FIRST_TURN_CODE)

    @cached_property
    def exited(self) -> Counts:
        return self._count(self._codes == Outcome.EXITED.value)

    @cached_property
    def errors(self) -> dict[str, Counts]:
        return {role: self._count(self._codes == outcome.value) for role, outcome in zip(ROLES, ERRORS, strict=True)}

    @cached_property
    def capture_turns(self) -> tuple[Counts, Counts, Counts]:
        """Rows, turns, and how many games were captured then, in order of row and turn."""
        caught = self._codes >= FIRST_TURN_CODE
        return self._rows[caught], self._codes[caught] - FIRST_TURN_CODE, self._counts[caught]

    @cached_property
    def failures(self) -> dict[str, dict[str, Failure]]:
        """By role, then by name."""
        return {role: failures(role, self.manifest, self.keys, self.errors[role], self.totals.faults) for role in ROLES}

    @cached_property
    def total_turns(self) -> Floats:
        return self._sum(self._scored)

    @cached_property
    def sample(self) -> Sample:
        mean = self.total_turns / self.games
        deviations = self._scored - mean[self._rows]
        squares = np.square(deviations)
        variance, third = self._sum(squares) / self.games, self._sum(squares * deviations) / self.games
        return Sample(self.games, mean, variance, third, third, np.ones_like(mean), np.full_like(mean, self.max_turns))

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """Each matchup's shortest and longest game, as scored."""
        firsts = np.searchsorted(self._rows, np.arange(len(self.keys)))
        return np.minimum.reduceat(self._scored, firsts), np.maximum.reduceat(self._scored, firsts)

    def read_again(self) -> Iterable[tuple[range, NDArray[np.int32]]]:
        """Each block's games, and their `scored_turns` with a row for each matchup."""
        return self._kept_turns if self.games * len(self.keys) <= MOST_TURNS_KEPT else self._read_turns()

    @cached_property
    def _kept_turns(self) -> list[tuple[range, NDArray[np.int32]]]:
        return list(self._read_turns())

    def _read_turns(self) -> Iterator[tuple[range, NDArray[np.int32]]]:
        assert self._blocks, "the games were not kept"
        for block in self._blocks():
            if block.games.stop <= self.games:  # a run that is still being played gains blocks
                results = block.read(self.keys, captures=False)
                yield block.games, np.array([scored_turns(each, self.max_turns) for each in results])

    @cached_property
    def _scored(self) -> Floats:
        return np.where(self._codes >= FIRST_TURN_CODE, self._codes - FIRST_TURN_CODE, float(self.max_turns))

    def _sum(self, values: Floats) -> Floats:
        """Over each matchup's games, given a value for each way in which they ended."""
        return np.bincount(self._rows, self._counts * values, len(self.keys)).astype(float)

    def _count(self, endings: NDArray[np.bool_]) -> Counts:
        return np.bincount(self._rows[endings], self._counts[endings], len(self.keys)).astype(np.int64)
