"""A stored run, as DataFrames."""

import os
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from arena import validate
from arena.explain.replay import needs_trust, replay_game
from arena.stats.compare import Comparison, compare
from arena.store import tables
from arena.store.folder import RunFolder
from arena.store.reports import StoredReports
from arena.store.selection import Selection
from arena.text import counted, printable
from arena.views.pages.leaderboard import run_html


class Run:
    """Each table is read when it is first asked for. Nothing but `replay` runs an entry."""

    def __init__(self, folder: RunFolder, trusted: bool = False, reports: StoredReports | None = None) -> None:
        """`trusted` lets `replay` run the Python entries that the run stored, without being told to."""
        self.folder, self.trusted, self._reports = folder, trusted, reports

    def __repr__(self) -> str:
        matchups, games = len(self.folder.manifest.matchups), self.folder.games_played
        return f"<Run {str(self.path)!r}: {counted(matchups, 'matchup')} × {counted(games, 'game')}>"

    def _repr_html_(self) -> str:
        return run_html(self.reports)

    @property
    def path(self) -> Path:
        return self.folder.path

    @cached_property
    def reports(self) -> StoredReports:
        return self._reports or StoredReports(self.folder)

    @cached_property
    def games(self) -> pd.DataFrame:
        """One row per game."""
        return self._table("games")

    @cached_property
    def captures(self) -> pd.DataFrame:
        """One row per hunter caught."""
        return self._table("captures")

    @cached_property
    def turns(self) -> pd.DataFrame:
        """One row per move of the recorded games, in the order played."""
        return self._table("turns")

    @property
    def summary(self) -> pd.DataFrame:
        """One row per matchup."""
        return self.reports.summary

    @property
    def capture_curve(self) -> pd.DataFrame:
        """The share of games captured by each turn at which that changes."""
        return self.reports.capture_curve

    @property
    def capture_cells(self) -> pd.DataFrame:
        """How many hunters were caught on each cell."""
        return self.reports.capture_cells

    @property
    def leaderboard(self) -> pd.DataFrame:
        """One row per Wumpus entry, best first."""
        return self.reports.leaderboard

    @property
    def hunter_leaderboard(self) -> pd.DataFrame:
        """One row per hunter entry, hardest to catch first."""
        return self.reports.hunter_leaderboard

    @property
    def comparisons(self) -> pd.DataFrame:
        """Each Wumpus against the baseline, on the same games, in each setting."""
        return self.reports.comparisons

    @property
    def nodes(self) -> pd.DataFrame:
        """How often each node was visited, over all games."""
        return self.reports.nodes

    def compare(
        self,
        a: str,
        b: str,
        *,
        wumpus: str | Sequence[str] | None = None,
        hunter: str | Sequence[str] | None = None,
        grid: int | Sequence[int] | None = None,
        teams: str | Sequence[str] | None = None,
        map: str | Sequence[str] | None = None,
        gaps: int = 5,
    ) -> Comparison:
        """A candidate against a baseline, in the settings that the keywords fit. `gaps` is how many games to list."""
        keys = Selection.of(wumpus, hunter, grid, teams, map).matchups(self.folder.manifest)
        return compare(self.folder, a, b, keys, validate.whole("gaps", gaps, 0))

    def replay(
        self,
        game: int,
        wumpus: str | Sequence[str] | None = None,
        hunter: str | Sequence[str] | None = None,
        grid: int | Sequence[int] | None = None,
        teams: str | Sequence[str] | None = None,
        *,
        map: str | Sequence[str] | None = None,
        trust: bool = False,
        time_limit: float | None = None,
        memory_limit: float | None = None,
    ) -> pd.DataFrame:
        """The rows that `turns` would hold for any game, recorded or not, in each matchup that the arguments fit.

        A loaded run's Python entries are run only with `trust`; their recorded games are read instead. A warning
        says so if a game ends in an error, or not as it did in the run.
        """
        parts: list[pa.Table] = []
        for key in Selection.of(wumpus, hunter, grid, teams, map).matchups(self.folder.manifest):
            may_run = trust or (self.trusted and needs_trust(self.folder, key, game))
            replay = replay_game(self.folder, key, game, may_run, time_limit=time_limit, memory_limit=memory_limit)
            for warning in replay.warnings:
                warnings.warn(printable(f"{key.wumpus} against {key.hunter}, game {game}: {warning}"), stacklevel=2)
            parts += (tables.turns_rows(key, moves) for moves in replay.moves())
        return tables.data_frame(self.folder, "turns", parts)

    def report(self, exact: bool = False, each: bool = False) -> Path:
        """Write `report.html` and its figures in the run's folder, and return the page's path.

        With `each`, the folder `each` beside it gets a page for every entry, which shows no rival's tree.
        """
        from arena.api.report import write_pages  # the solver and matplotlib are slow to import

        return write_pages(self.reports, exact, each)

    def _table(self, name: str) -> pd.DataFrame:
        return tables.data_frame(self.folder, name, tables.pieces(self.folder, name))


def load(path: str | os.PathLike[str]) -> Run:
    """Open the run in a folder."""
    return Run(RunFolder.open(path))
