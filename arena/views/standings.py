"""A run's result, in the terminal."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from arena.stats.differences import FASTER, SLOWER, UNCLEAR
from arena.stats.failures import Failure
from arena.stats.reports import Reports
from arena.stats.scores import ONE_SETTING
from arena.stats.wording import NOUNS, figures, percent
from arena.store.manifest import OK
from arena.text import counted
from arena.views.terminal import print_table, say

MOST_ROWS = 100
TIED, FAILED = "≈", "!"


def print_standings(reports: Reports) -> None:
    say(reports.finding, "bold")
    _print_board(reports.leaderboard, "wumpus", _against_baseline(reports))
    if len(reports.hunter_leaderboard) > 1:
        _print_board(reports.hunter_leaderboard, "hunter", {})
    if reports.failures:
        say()
        say(f"{counted(len(reports.failures), 'entry', 'entries')} failed:", "bold red")
        print_failures(reports.failures, reports.run.path)
    say()
    if reports.is_partial:
        say("This run is partial. The same command with --resume finishes it.", "yellow")
    if reports.tally.keys:
        kept = min(reports.run.manifest.settings.recorded_games, reports.tally.games)
        played = counted(reports.tally.games, "game")
        say(f"Turns were kept for the first {kept:,} of each matchup's {played}.")
    say(f"Reports: {reports.run.path}")


def print_failures(failures: Iterable[Failure], run: Path) -> None:
    for failure in failures:
        say(f"  {failure.entry} ({NOUNS[failure.role]}): {failure.reason}")
        if command := failure.command(run):
            say(f"    {command}")


def _print_board(board: pd.DataFrame, role: str, extra: Mapping[str, Mapping[str, str]]) -> None:
    """`extra` has further columns: by header, then by entry."""
    if board["mean_turns"].isna().all():
        return
    shown, headers = board.head(MOST_ROWS), ("rank", "", role, "captured", "mean turns", "95% interval", *extra)
    rows = [
        (*_cells(row, getattr(row, role)), *(column.get(getattr(row, role), "") for column in extra.values()))
        for row in shown.itertuples()
    ]
    say()
    print_table(headers, rows, numeric=("rank", "captured", "mean turns", "95% interval"))
    if len(board) > len(shown):
        say(f"… and {len(board) - len(shown):,} more, in the CSV reports.", "dim")
    for remark in _legend(shown):
        say(remark, "dim")


def _cells(row: Any, name: str) -> tuple[object, ...]:
    marks = TIED * row.tied_with_next + FAILED * (row.status != OK)
    if pd.isna(row.mean_turns):
        return "", marks, name, "", "", ""
    mean, low, high = figures(row.mean_turns, row.mean_turns_low, row.mean_turns_high, decimals=2)
    return row.rank, marks, name, percent(row.capture_rate), mean, f"{low} to {high}"


def _legend(board: pd.DataFrame) -> Iterable[str]:
    best = board.iloc[0]
    if best["weights"] != ONE_SETTING:
        yield f"Mean turns is {best['weights']}."
    if best["note"]:
        yield f"The ranking {best['note']}."
    if board["tied_with_next"].any():
        yield f"{TIED} The games can't tell this entry from the next."
    if (board["status"] != OK).any():
        yield f"{FAILED} This entry failed; see below."


def _against_baseline(reports: Reports) -> dict[str, dict[str, str]]:
    if reports.comparisons.empty:
        return {}
    ranked_on = ~reports.comparisons["hunter"].isin(list(reports.tally.failures["hunter"]))
    counts = reports.comparisons[ranked_on].value_counts(["wumpus", "verdict"]).to_dict()
    cells = {}
    for name in reports.leaderboard["wumpus"].head(MOST_ROWS):
        found = {verdict: counts[name, verdict] for verdict in (FASTER, SLOWER, UNCLEAR) if (name, verdict) in counts}
        tallied = (f"{count:,} {verdict}" for verdict, count in found.items())
        cells[name] = ", ".join(found if sum(found.values()) == 1 else tallied)
    return {f"against {reports.baseline}": cells}
