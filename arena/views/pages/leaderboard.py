"""A leaderboard, as the report and a notebook show it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from arena.stats.wording import NOUNS, common_decimals
from arena.store.reports import StoredReports
from arena.views.pages.results import RESULTS

MOST_ROWS, MOST_ROWS_IN_A_NOTEBOOK = 500, 20
WIDEST_LINEAR_RANGE = 12


class Standings(NamedTuple):
    """What `leaderboard.html` draws."""

    noun: str
    table: pd.DataFrame
    left_out: int
    best: float | None
    decimals: int
    longest: float
    is_log: bool

    def length(self, turns: float) -> float:
        """As a percentage of the longest bar."""
        return round(100 * (math.log(turns, self.longest) if self.is_log else turns / self.longest), 2)


def standings(
    reports: StoredReports,
    role: str,
    exact: Mapping[str, float] = {},
    best: float | None = None,
    pages: Mapping[tuple[str, str], str] = {},
    most: int = MOST_ROWS,
) -> Standings:
    whole = reports.leaderboard if role == "wumpus" else reports.hunter_leaderboard
    names, known = whole[role][:most], reports.run.manifest.side(role)
    reasons = {failure.entry: failure.reason for failure in reports.failures if failure.role == role}
    table = whole[:most].assign(
        name=names,
        description=[known[name].description for name in names],
        is_baseline=(names == reports.baseline) & (role == "wumpus" and len(whole) > 1),
        failure=[reasons.get(name, "") for name in names],
        exact=[exact.get(name, 0) for name in names],
        page=[pages.get((role, name), "") for name in names],
    )
    longest = table["mean_turns_high"].max()
    is_log = bool(longest > WIDEST_LINEAR_RANGE * table["mean_turns"].min())
    return Standings(NOUNS[role], table, len(whole) - len(table), best, common_decimals(table), longest, is_log)


def run_html(reports: StoredReports) -> str:
    top = standings(reports, "wumpus", most=MOST_ROWS_IN_A_NOTEBOOK)
    return RESULTS.render("run.html", reports=reports, standings=top)
