"""A leaderboard, as the report and a notebook show it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from arena.stats.failures import entries
from arena.stats.reports import Reports
from arena.stats.wording import NOUNS, common_decimals, figures
from arena.text import percent
from arena.views.pages.rendering import render
from arena.views.wording import turns

MOST_ROWS = 200
MOST_ROWS_IN_A_NOTEBOOK = 20
WIDEST_LINEAR_RANGE = 12


class Board(NamedTuple):
    """What `board.html` draws. Lengths are percentages of the plot's width."""

    noun: str
    rows: list[dict[str, Any]]
    left_out: int
    weights: str
    best: float | None
    best_length: float
    is_log: bool


def board(
    reports: Reports,
    role: str,
    exact: Mapping[str, float] | None = None,
    best: float | None = None,
    most: int = MOST_ROWS,
) -> Board:
    table = reports.leaderboard if role == "wumpus" else reports.hunter_leaderboard
    longest = table["mean_turns_high"][:most].max()
    is_log = bool(longest > WIDEST_LINEAR_RANGE * table["mean_turns"].min())

    def length(value: float) -> float:
        return round(100 * (math.log(value, longest) if is_log else value / longest), 2)

    reasons = {failure.entry: failure.reason for failure in reports.failures if failure.role == role}
    rows, decimals = [], common_decimals(table[:most])
    for row in table[:most].itertuples():
        name = getattr(row, role)
        cells = {
            "rank": "" if pd.isna(row.mean_turns) else row.rank,
            "name": name,
            "description": entries(reports.run.manifest, role)[name].description,
            "is_baseline": role == "wumpus" and name == reports.baseline and len(table) > 1,
            "tied": row.tied_with_next,
            "trouble": reasons.get(name, row.note if pd.isna(row.mean_turns) else ""),
            "exact": turns(exact[name]) if exact and name in exact else "",
            "figures": None,
        }
        if pd.notna(row.mean_turns):
            values = row.mean_turns, row.mean_turns_low, row.mean_turns_high
            lengths = list(map(length, values))
            cells |= {"figures": figures(*values, decimals), "lengths": lengths, "captured": percent(row.capture_rate)}
        rows.append(cells)
    weights = next(iter(table["weights"]), "")
    return Board(NOUNS[role], rows, len(table) - len(rows), weights, best, length(best) if best else 0, is_log)


def run_html(reports: Reports) -> str:
    return render("run.html", reports=reports, board=board(reports, "wumpus", most=MOST_ROWS_IN_A_NOTEBOOK))
