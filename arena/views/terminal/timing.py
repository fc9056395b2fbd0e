"""A benchmark's speeds and changes, in the terminal."""

import math
from collections.abc import Iterable

import pandas as pd

from arena.bench.changes import Row
from arena.bench.folder import Conditions
from arena.explain.matchups import setting_columns_of
from arena.settings.manifest import OK
from arena.stats.wording import setting_name
from arena.text import counted
from arena.views.terminal.console import print_table, say

MEASURE_NAMES = {"decisions_per_s": "decisions/s", "turns_per_s": "turns/s"}


def print_speeds(speeds: pd.DataFrame, conditions: Conditions) -> None:
    for (*setting, engine), table in speeds.groupby([*setting_columns_of(speeds), "engine"], sort=False):
        say(f"{engine.capitalize()} engine, against {setting_name(*setting)}", "bold")
        _print_engine(table, with_latency=engine == "python")
        say()
    for row in speeds.dropna(subset="cut_at_turn").itertuples():
        say(f"{row.wumpus}, {row.engine} engine: {cut_short(row.cut_at_turn)}", "yellow")
    for status in dict.fromkeys(speeds["status"]):
        if status != OK:
            say(f"error: {status}", "red")
    cpu, tolerance = conditions["hardware"]["cpu"], conditions["method"]["tolerance_percent"]
    say(f"One core of {cpu}. ± is a 95% interval. Nodes, median and p99 are per decision.", "dim")
    say(f"Speeds that may be within {tolerance:g}% of each other are called unclear.", "dim")


def print_changes(changes: pd.DataFrame, earlier: str) -> None:
    names = ["wumpus", *(name for name in setting_columns_of(changes) if changes[name].nunique() > 1), "engine"]
    figures = ("before", "now", "ratio", "95% interval")
    rows = (
        (
            *(row[name] for name in names),
            MEASURE_NAMES[row["measure"]],
            speed(row["before"]),
            speed(row["after"]),
            *_ratio_cells(row),
            row["verdict"],
        )
        for row in changes.to_dict("records")
    )
    say()
    say(f"Against {earlier}", "bold")
    print_table((*names, "measure", *figures, "verdict"), rows, numeric=figures)
    counts = changes["verdict"].value_counts()
    found = ", ".join(
        f"{counts[verdict]:,} {verdict}" for verdict in ("slower", "faster", "error") if verdict in counts
    )
    say()
    say(f"Of {counted(len(changes), 'figure')}: {found or 'no clear change'}.", "bold")


def cut_short(turn: int) -> str:
    return f"games were limited to {turn:,} turns, since a longer one would take too long to time."


def speed(per_second: float) -> str:
    return _scaled(per_second, ("", "k", "M", "G"))


def duration(nanoseconds: float) -> str:
    return _scaled(nanoseconds, ("ns", "µs", "ms", "s"))


def _scaled(value: float, units: tuple[str, ...]) -> str:
    """Three significant digits, in the largest unit that leaves a whole part."""
    if math.isnan(value):
        return ""
    rounded = float(f"{value:.3g}")
    power = min(int(math.log10(max(rounded, 1))) // 3, len(units) - 1)
    scaled = rounded / 1000**power
    return f"{scaled:.{(0 < scaled < 0.1) + (scaled < 10) + (scaled < 100)}f} {units[power]}".rstrip()


def _print_engine(table: pd.DataFrame, with_latency: bool) -> None:
    records = table.to_dict("records")
    columns: dict[str, Iterable[str]] = {
        name: [_with_margin(row, measure) for row in records] for measure, name in MEASURE_NAMES.items()
    }
    columns["nodes"] = ["" if math.isnan(nodes) else f"{nodes:.2f}" for nodes in table["nodes_per_decision"]]
    if with_latency:
        columns["median"] = map(duration, table["median_decision_ns"])
        columns["p99"] = map(duration, table["p99_decision_ns"])
    verdicts = (
        {f"decisions against {records[0]['baseline']}": map(_against_baseline, records)} if len(records) > 1 else {}
    )
    rows = zip(table["wumpus"], *columns.values(), *verdicts.values(), strict=True)
    print_table(("wumpus", *columns, *verdicts), rows, numeric=columns)


def _with_margin(row: Row, measure: str) -> str:
    value, high = row[measure], row[f"{measure}_high"]
    return "" if math.isnan(value) else speed(value) + f" ±{high / value - 1:.1%}".rjust(7)


def _against_baseline(row: Row) -> str:
    times = {"faster": row["ratio"], "slower": 1 / row["ratio"]}
    verdict: str = row["verdict"]
    return f"{times[verdict]:,.2f}× {verdict}" if verdict in times else verdict


def _ratio_cells(row: Row) -> tuple[str, str]:
    if math.isnan(row["ratio"]):
        return "", ""
    return f"{row['ratio']:.2f}×", f"{row['ratio_low']:.2f} to {row['ratio_high']:.2f}"
