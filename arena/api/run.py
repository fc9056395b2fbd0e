"""A stored run, as DataFrames."""

import os
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.stats.reports import Reports
from arena.store import tables
from arena.store.folder import RunFolder
from arena.text import counted


class Run:
    """Each table is read when it is first asked for. Nothing but `replay` runs an entry."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder

    def __repr__(self) -> str:
        matchups, games = len(self.folder.manifest.matchups), self.folder.games_played
        return f"<Run {str(self.path)!r}: {counted(matchups, 'matchup')} × {counted(games, 'game')}>"

    @property
    def path(self) -> Path:
        return self.folder.path

    @cached_property
    def reports(self) -> Reports:
        return Reports(self.folder)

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

    def _table(self, name: str) -> pd.DataFrame:
        return tables.data_frame(name, tables.pieces(self.folder, name))


def load(path: str | os.PathLike[str]) -> Run:
    """Open the run in a folder."""
    return Run(RunFolder.open(path))
