"""A run's result, in the terminal."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from arena.settings.manifest import OK, UNFINISHED
from arena.stats.differences import FASTER, SAME, SLOWER, UNCLEAR
from arena.stats.failures import Failure
from arena.stats.scores import ONE_SETTING
from arena.stats.wording import NOUNS, UNSEEN_ESCAPES, common_decimals, figures
from arena.store.reports import StoredReports
from arena.text import counted, percent
from arena.views.terminal.console import print_table, say
from arena.views.wording import ABOUT_EXITS

MOST_ROWS = 100
TIED, FAILED = "≈", "!"


def print_standings(reports: StoredReports) -> None:
    say(reports.headline, "bold")
    _print_leaderboard(reports.leaderboard, "wumpus", _verdicts(reports))
    for remark in _about_verdicts(reports):
        say(remark, "dim")
    if len(reports.hunter_leaderboard) > 1:
        _print_leaderboard(reports.hunter_leaderboard, "hunter", {})
    if reports.failures:
        say()
        say(f"{counted(len(reports.failures), 'entry', 'entries')} failed:", "bold red")
        print_failures(reports.failures, reports.run.path)
    say()
    if reports.is_partial or reports.run.manifest.unfinished:
        say("This run is partial. The same command with --resume finishes it.", "yellow")
    if reports.tally.keys:
        say(reports.run.what_was_recorded())
    say(f"Reports: {reports.run.path}")


def print_failures(failures: Iterable[Failure], run: Path) -> None:
    for failure in failures:
        say(f"  {failure.entry} ({NOUNS[failure.role]}): {failure.reason}")
        if command := failure.command(run):
            say(f"    {command}")


def _print_leaderboard(table: pd.DataFrame, role: str, verdicts: Mapping[str, str]) -> None:
    if table["mean_turns"].isna().all():
        return
    shown = table.head(MOST_ROWS)
    decimals = common_decimals(shown)
    rows = [_cells(row, role, decimals) | {"verdicts": verdicts.get(row[role], "")} for _, row in shown.iterrows()]
    numeric = ["captured", *["got out"] * bool(table["exit_rate"].any()), "mean turns", "95% interval"]
    headers = ["rank", role, *numeric, *["verdicts"] * bool(verdicts)]
    say()
    print_table(headers, ([row.get(header, "") for header in headers] for row in rows), numeric)
    if len(table) > len(shown):
        say(f"… and {len(table) - len(shown):,} more, in the CSV reports.", "dim")
    for remark in _legend(shown):
        say(remark, "dim")


def _cells(row: pd.Series, role: str, decimals: int) -> dict[str, str]:
    marks = TIED * row["tied_with_next"] + FAILED * (row["status"] not in (OK, UNFINISHED))
    if pd.isna(row["mean_turns"]):
        return {"rank": f"   {marks}", role: row[role], "mean turns": UNFINISHED * (row["status"] == UNFINISHED)}
    mean, low, high = figures(row["mean_turns"], row["mean_turns_low"], row["mean_turns_high"], decimals)
    return {
        "rank": f"{row['rank']:>3}{marks}",
        role: row[role],
        "captured": percent(row["capture_rate"]),
        "got out": percent(row["exit_rate"]),
        "mean turns": mean,
        "95% interval": f"{low}–{high}",
    }


def _legend(table: pd.DataFrame) -> Iterator[str]:
    best = table.iloc[0]
    if best["weights"] != ONE_SETTING:
        yield f"Mean turns is {best['weights']}."
    if table["exit_rate"].any():
        yield ABOUT_EXITS
    if best["note"]:
        yield f"The ranking {best['note']}."
    if table["tied_with_next"].any():
        yield f"{TIED} The games can't tell this entry from the next."
    if not table["status"].isin([OK, UNFINISHED]).all():
        yield f"{FAILED} This entry failed; see below."


def _verdicts(reports: StoredReports) -> dict[str, str]:
    """For each Wumpus but the baseline: its one verdict, or how many it has of each."""
    found: dict[str, list[str]] = {}
    for name, verdict in _ranked_comparisons(reports)[["wumpus", "verdict"]].to_numpy():
        found.setdefault(name, []).append(verdict)
    return {
        name: each[0] if len(each) == 1 else "/".join(str(each.count(verdict)) for verdict in _possible(reports))
        for name, each in found.items()
    }


def _about_verdicts(reports: StoredReports) -> Iterator[str]:
    comparisons, settings = _ranked_comparisons(reports), reports.tally.settings
    if comparisons.empty:
        if settings.until_sure and not reports.is_partial:
            yield "There is no comparison to be sure of, so the run went on to --games."
        return
    key = "" if reports.weights == ONE_SETTING else f", and count settings: {'/'.join(_possible(reports))}"
    yield f"Verdicts are against {reports.baseline}{key}."
    if settings.margin:
        yield f"Two are the same if their mean turns differ by less than {settings.margin:g}."
    blocked = comparisons["note"].str.contains(UNSEEN_ESCAPES, regex=False).sum()
    if blocked and UNSEEN_ESCAPES not in reports.headline:
        yield f"In {counted(blocked, 'comparison')}, {UNSEEN_ESCAPES}."
    if settings.until_sure and not reports.is_partial:
        games, unclear = counted(reports.tally.games, "game"), (comparisons["verdict"] == UNCLEAR).sum()
        yield (
            f"The run reached its cap of {games} (--games) with {counted(unclear, 'comparison')} unclear."
            if unclear
            else f"Every comparison had a verdict after {games}."
        )


def _ranked_comparisons(reports: StoredReports) -> pd.DataFrame:
    return reports.comparisons[~reports.comparisons["hunter"].isin(list(reports.tally.failures["hunter"]))]


def _possible(reports: StoredReports) -> tuple[str, ...]:
    return (FASTER, SLOWER, SAME, UNCLEAR) if reports.tally.settings.margin else (FASTER, SLOWER, UNCLEAR)
