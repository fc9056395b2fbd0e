"""A run's summary as the pages use it: in order of rank, with verdicts, and with exact values where they are known."""

from functools import cached_property

import numpy as np
import pandas as pd

from arena.game.matchup import MatchupKey
from arena.settings.manifest import OK
from arena.store.reports import StoredReports

KEY = list(MatchupKey._fields)
SETTING = KEY[1:]
MOST_LEADING = 100
SAMPLED = [
    *("games", "errors", "median_turns", "p90_turns", "note"),
    *(f"{figure}{end}" for figure in ("mean_turns", "capture_rate", "exit_rate") for end in ("", "_low", "_high")),
]
COMPARED = {name: name for name in ("difference", "difference_low", "difference_high", "verdict")} | {"note": "remark"}
EXACT = {"mean_turns": "exact", "capture_rate": "exact_rate", "best_mean_turns": "best", "efficiency": "efficiency"}


def with_maps(table: pd.DataFrame) -> pd.DataFrame:
    """Only a run with maps has the column `map`."""
    return table if "map" in table else table.assign(map="")


def setting_columns_of(table: pd.DataFrame) -> list[str]:
    """Its columns that name a matchup, less the Wumpus."""
    return [name for name in SETTING if name in table]


def key_of(row: pd.Series) -> MatchupKey:
    return MatchupKey(row["wumpus"], row["hunter"], int(row["grid"]), row["teams"], row.get("map", ""))


class Matchups:
    def __init__(self, reports: StoredReports, exact: pd.DataFrame | None = None) -> None:
        self.reports, self.run, self.settings = reports, reports.run, reports.run.manifest.settings
        played = set(reports.summary["wumpus"])
        self.wumpuses: list[str] = [name for name in reports.leaderboard["wumpus"] if name in played]
        table = with_maps(reports.summary)[KEY + SAMPLED]
        table = table.merge(with_maps(reports.comparisons)[[*KEY, *COMPARED]].rename(columns=COMPARED), "left", KEY)
        if exact is None:
            table = table.assign(**dict.fromkeys(EXACT.values(), np.nan), status=OK)
        else:
            table = table.merge(with_maps(exact)[[*KEY, *EXACT, "status"]].rename(columns=EXACT), "left", KEY)
        # The best play depends on the setting alone, so it is known even for a tree that could not be solved.
        table["best"] = table.groupby(SETTING)["best"].transform("first")
        ended = ((table["capture_rate"] + table["exit_rate"]) * table["games"]).round() + table["errors"]
        table["limit_rate"] = 1 - ended / table["games"]
        places = table["wumpus"].map({name: place for place, name in enumerate(self.wumpuses)})
        table = table.astype({"verdict": object, "remark": object}).fillna({"verdict": "", "remark": ""})
        self.table: pd.DataFrame = table.iloc[np.argsort(places.to_numpy(), kind="stable")]

    @cached_property
    def leading(self) -> list[str]:
        """As many Wumpuses as a chart holds, with the baseline among them."""
        baseline = self.reports.baseline
        return [name for place, name in enumerate(self.wumpuses) if place < MOST_LEADING or name == baseline]

    @cached_property
    def leading_rows(self) -> pd.DataFrame:
        return self.table[self.table["wumpus"].isin(self.leading)]

    def rows_of(self, wumpus: str | None) -> pd.DataFrame:
        return self.table[self.table["wumpus"] == wumpus]

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """The rows that count toward the leaderboard."""
        failed = [failure.entry for failure in self.reports.failures if failure.role == "hunter"]
        return self.table[~self.table["hunter"].isin(failed)]

    @cached_property
    def has_exact(self) -> bool:
        return bool(self.table["exact"].notna().any())

    @property
    def unsolved(self) -> dict[str, int]:
        """Each reason for which a matchup has no exact values, with how many it holds for."""
        return dict(self.table["status"][self.table["status"] != OK].value_counts())

    def overall(self, column: str) -> dict[str, float]:
        """For each Wumpus that has this figure in every setting, its mean by the leaderboard's weights."""
        rows = self.ranked[self.ranked[column].notna().groupby(self.ranked["wumpus"]).transform("all")]
        by_board = rows.groupby(["wumpus", *SETTING[1:]])[column].mean()
        return dict(np.exp(np.log(by_board).groupby("wumpus").mean()))

    @cached_property
    def best(self) -> float | None:
        return next(iter(self.overall("best").values()), None)
