"""A run's result, in the terminal."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from arena.stats.differences import FASTER, SLOWER, UNCLEAR
from arena.stats.failures import Failure
from arena.stats.reports import Reports
from arena.stats.scores import ONE_SETTING
from arena.stats.wording import NOUNS, common_decimals, figures
from arena.store.manifest import OK
from arena.text import counted, percent
from arena.views.terminal.console import print_table, say

MOST_ROWS = 100
TIED, FAILED = "≈", "!"
VERDICTS = FASTER, SLOWER, UNCLEAR


def print_standings(reports: Reports) -> None:
    say(reports.headline, "bold")
    _print_board(reports.leaderboard, "wumpus", _verdicts(reports), reports.baseline)
    if len(reports.hunter_leaderboard) > 1:
        _print_board(reports.hunter_leaderboard, "hunter", {}, None)
    if reports.failures:
        say()
        say(f"{counted(len(reports.failures), 'entry', 'entries')} failed:", "bold red")
        print_failures(reports.failures, reports.run.path)
    say()
    if reports.is_partial:
        say("This run is partial. The same command with --resume finishes it.", "yellow")
    if reports.tally.keys:
        say(_what_was_kept(reports.run.manifest.settings.recorded_games, reports.tally.games))
    say(f"Reports: {reports.run.path}")


def _what_was_kept(recorded: int, played: int) -> str:
    if not recorded:
        return "No turns were kept; `arena replay` plays any game again."
    which = "every game" if recorded >= played else f"the first {recorded:,} of each matchup's {played:,} games"
    return f"Turns were kept for {which}."


def print_failures(failures: Iterable[Failure], run: Path) -> None:
    for failure in failures:
        say(f"  {failure.entry} ({NOUNS[failure.role]}): {failure.reason}")
        if command := failure.command(run):
            say(f"    {command}")


def _print_board(board: pd.DataFrame, role: str, verdicts: Mapping[str, str], baseline: str | None) -> None:
    if board["mean_turns"].isna().all():
        return
    shown, numeric = board.head(MOST_ROWS), ("captured", "mean turns", "95% interval")
    headers = ["rank", role, *numeric, "verdicts"] if verdicts else ["rank", role, *numeric]
    decimals = common_decimals(shown)
    rows = (_cells(row, getattr(row, role), verdicts, decimals)[: len(headers)] for row in shown.itertuples())
    say()
    print_table(headers, rows, numeric)
    if len(board) > len(shown):
        say(f"… and {len(board) - len(shown):,} more, in the CSV reports.", "dim")
    for remark in _legend(shown):
        say(remark, "dim")
    if verdicts:
        key = "" if shown["weights"].iloc[0] == ONE_SETTING else f", and count settings: {'/'.join(VERDICTS)}"
        say(f"Verdicts are against {baseline}{key}.", "dim")


def _cells(row: Any, name: str, verdicts: Mapping[str, str], decimals: int) -> tuple[str, ...]:
    marks = TIED * row.tied_with_next + FAILED * (row.status != OK)
    if pd.isna(row.mean_turns):
        return f"   {marks}", name, "", "", "", ""
    mean, low, high = figures(row.mean_turns, row.mean_turns_low, row.mean_turns_high, decimals)
    return f"{row.rank:>3}{marks}", name, percent(row.capture_rate), mean, f"{low}–{high}", verdicts.get(name, "")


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


def _verdicts(reports: Reports) -> dict[str, str]:
    """For each Wumpus but the baseline: its one verdict, or how many it has of each."""
    ranked_on = ~reports.comparisons["hunter"].isin(list(reports.tally.failures["hunter"]))
    found = reports.comparisons[ranked_on].groupby("wumpus", sort=False)["verdict"].agg(list)
    return {
        name: each[0] if len(each) == 1 else "/".join(str(each.count(verdict)) for verdict in VERDICTS)
        for name, each in found.items()
    }
