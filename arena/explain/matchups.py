"""A run's summary as the report uses it: in order of rank, and with exact values where they are known."""

from functools import cached_property

import numpy as np
import pandas as pd

from arena.stats.reports import Reports
from arena.store.manifest import OK, MatchupKey

KEY = list(MatchupKey._fields[:4])
SETTING = KEY[1:]
SAMPLED = ["errors", "capture_rate", "mean_turns", "mean_turns_low", "mean_turns_high", "median_turns", "p90_turns"]
EXACT = {"mean_turns": "exact", "capture_rate": "exact_rate", "best_mean_turns": "best", "efficiency": "efficiency"}


class Matchups:
    def __init__(self, reports: Reports, exact: pd.DataFrame | None) -> None:
        self.reports = reports
        played = set(reports.summary["wumpus"])
        self.wumpuses: list[str] = [name for name in reports.leaderboard["wumpus"] if name in played]
        table = reports.summary[KEY + SAMPLED]
        if exact is None:
            table = table.assign(**dict.fromkeys(EXACT.values(), np.nan), status=OK)
        else:
            table = table.merge(exact[[*KEY, *EXACT, "status"]].rename(columns=EXACT), "left", KEY)
        # The best play depends on the setting alone, so it is known even for a tree that could not be solved.
        table["best"] = table.groupby(SETTING)["best"].transform("first")
        places = table["wumpus"].map({name: place for place, name in enumerate(self.wumpuses)})
        self.table: pd.DataFrame = table.iloc[np.argsort(places.to_numpy(), kind="stable")]

    @property
    def has_exact(self) -> bool:
        return bool(self.table["exact"].notna().any())

    @property
    def unsolved(self) -> dict[str, int]:
        """Each reason for which a matchup has no exact values, with how many it holds for."""
        return dict(self.table["status"][self.table["status"] != OK].value_counts())

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """The rows that count toward the leaderboard."""
        failed = [failure.entry for failure in self.reports.failures if failure.role == "hunter"]
        return self.table[~self.table["hunter"].isin(failed)]

    def overall(self, column: str) -> dict[str, float]:
        """For each Wumpus that has this figure in every setting, its mean by the leaderboard's weights."""
        rows = self.ranked[self.ranked[column].notna().groupby(self.ranked["wumpus"]).transform("all")]
        by_board = rows.groupby(["wumpus", "grid", "teams"])[column].mean()
        return dict(np.exp(np.log(by_board).groupby("wumpus").mean()))

    @cached_property
    def best(self) -> float | None:
        return next(iter(self.overall("best").values()), None)
