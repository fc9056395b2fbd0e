"""The report's charts: which a run calls for, and what each shows."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.explain.matchups import KEY, SETTING, Matchups, with_maps
from arena.explain.sweeps import Parameter, Sweeps, best_row
from arena.stats.wording import setting_name
from arena.views.charts.canvas import Chart, Stroke
from arena.views.charts.colours import BLUE, FAINT, GREEN, GREY, INK, MUTED, PALETTE, RED
from arena.views.charts.plots import Callout, Line, interval_chart, line_chart, panel_width
from arena.views.wording import turns

MOST_PANELS = 12
POINTS_ON_A_CURVE = 200
VERDICTS = {"faster": GREEN, "slower": RED, "same": BLUE}
BEST = Stroke("best possible", INK, dashed=True)


class Panels(NamedTuple):
    charts: list[Chart]
    legend: Sequence[Stroke] = ()
    left_out: int = 0
    """How many more settings there are."""
    is_capped: bool = False
    """Whether the turn limit holds any point down."""


def leaderboard(matchups: Matchups) -> Panels:
    table = matchups.reports.leaderboard.dropna(subset="mean_turns")
    table = table[table["wumpus"].isin(matchups.leading)]
    rows = _intervals(table.assign(colour=BLUE, exact=table["wumpus"].map(matchups.overall("exact"))), "mean_turns")
    marks = [(BEST, matchups.best)] if matchups.best else []
    return Panels([interval_chart("Leaderboard", panel_width(1), rows, "mean turns", marks)] if len(rows) else [])


def capture_curves(matchups: Matchups) -> Panels:
    curve, last = with_maps(matchups.reports.capture_curve), matchups.settings.max_turns
    found, strokes = curve.groupby(KEY, observed=True).indices, _strokes(matchups.leading, matchups.reports.baseline)
    x = np.unique(np.geomspace(1, max(2, last), POINTS_ON_A_CURVE).round())
    groups, charts = matchups.table.groupby(SETTING, sort=False), []
    for setting, _ in islice(groups, MOST_PANELS):
        lines = []
        for name, stroke in strokes.items():
            rows = curve.iloc[found.get((name, *setting), [])]
            lines.append(Line(stroke, x, np.append(0, rows["capture_rate"])[rows["turn"].searchsorted(x, "right")]))
        title, width = f"Against {setting_name(*setting)}", panel_width(len(groups))
        charts.append(
            line_chart(title, lines, "turn", "", width=width, log="x" if last > 50 else "", is_rate=True, steps=True)
        )
    return Panels(charts, list(dict.fromkeys(strokes.values())), len(groups) - len(charts))


def differences(matchups: Matchups) -> Panels:
    table = matchups.leading_rows[matchups.leading_rows["verdict"] != ""]
    exact = matchups.rows_of(matchups.reports.baseline).set_index(SETTING)["exact"]
    strokes = {verdict: Stroke(verdict, VERDICTS.get(verdict, GREY)) for verdict in sorted(set(table["verdict"]))}
    groups, charts = table.groupby(SETTING, sort=False), []
    for setting, rows in islice(groups, MOST_PANELS):
        origin, colours = exact.get(setting, np.nan), [strokes[verdict].colour for verdict in rows["verdict"]]
        rows, gain = rows.assign(colour=colours, exact=rows["exact"] - origin), rows["best"].iloc[0] - origin
        marks = [(Stroke("", MUTED), 0.0), *([] if np.isnan(gain) else [(BEST, gain)])]
        title, width = f"Against {setting_name(*setting)}", panel_width(len(groups))
        charts.append(interval_chart(title, width, _intervals(rows, "difference"), "difference in turns", marks))
    return Panels(charts, [*strokes.values()] + [BEST] * bool(exact.notna().any()), len(groups) - len(charts))


def grid_sizes(matchups: Matchups) -> Panels:
    rows = matchups.leading_rows[matchups.leading_rows["map"] == ""]
    if rows["grid"].nunique() < 2:
        return Panels([])
    panels = rows["hunter"] + (", " + rows["teams"]).replace(", 1v1", "")
    strokes = _strokes(matchups.leading, matchups.reports.baseline)
    return _trends(rows.assign(x=rows["grid"], panel=panels), strokes)


def sweep(matchups: Matchups, sweeps: Sweeps, parameter: Parameter) -> Panels:
    rows, baseline = sweeps.rows(parameter), matchups.reports.baseline
    strokes = _strokes(list(dict.fromkeys(rows["wumpus"]))[: len(matchups.leading)], baseline)
    flat = matchups.ranked[matchups.ranked["wumpus"] == baseline].drop(rows.index, errors="ignore")
    if len(flat) and parameter.role == "wumpus":
        name = f"{baseline} (baseline)"
        strokes[name] = Stroke(name, MUTED)
        rows = pd.concat([rows, *(flat.assign(wumpus=name, x=x, games=0) for x in rows["x"].agg(["min", "max"]))])
    panels = [setting_name(*setting) for setting in rows[SETTING].itertuples(index=False)]
    return _trends(rows.assign(panel=panels), strokes, parameter)


def _strokes(names: Sequence[str], also: str | None) -> dict[str, Stroke]:
    """The leading names, and `also`, get colours of their own. They come first, and are drawn on top."""
    chosen = sorted(names, key=lambda name: name != also)[: len(PALETTE)]
    own = {name: Stroke(name, PALETTE[place]) for place, name in enumerate(filter(chosen.__contains__, names))}
    others = Stroke(f"{len(names) - len(own)} others", FAINT)
    return own | {
        name: others if len(names) > len(own) + 1 else Stroke(name, FAINT) for name in names if name not in own
    }


def _intervals(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.rename(columns={"wumpus": "name", column: "value", f"{column}_low": "low", f"{column}_high": "high"})


def _trends(table: pd.DataFrame, strokes: Mapping[str, Stroke], parameter: Parameter | None = None) -> Panels:
    """Mean turns against a parameter, or else against the grid's size. A row without games is only a guide."""
    groups, charts = table.groupby("panel", sort=False), []
    legend: dict[Stroke, None] = {}
    for panel, rows in islice(groups, MOST_PANELS):
        by_name = dict(iter(rows.sort_values("x").groupby("wumpus")))
        lines = [_trend(stroke, by_name[name]) for name, stroke in strokes.items() if name in by_name]
        if len(best := rows.groupby("x")["best"].first().dropna()):
            lines.append(Line(BEST, best.index, best))
        legend |= dict.fromkeys(line.stroke for line in lines)
        title, width = f"Against {panel}", panel_width(len(groups))
        if parameter is None:
            charts.append(line_chart(title, lines, "grid size", width=width, log="xy"))
        else:
            tried = rows[rows["games"] > 0]
            if parameter.role == "hunter":  # which is judged against all the Wumpuses
                tried = tried[tried["x"] == tried.groupby("x")["mean_turns"].mean().idxmax()]
            row = best_row(tried, parameter.role)
            callout = Callout(f"best: {parameter.name}={row.x:g} ({turns(row.mean_turns)})", row.x, row.mean_turns)
            charts.append(line_chart(title, lines, parameter.name, width=width, callouts=[callout]))
    return Panels(charts, list(legend), len(groups) - len(charts), table["limit_rate"][table["games"] > 0].any())


def _trend(stroke: Stroke, rows: pd.DataFrame) -> Line:
    interval = (rows["mean_turns_low"], rows["mean_turns_high"]) if rows["games"].all() else None
    return Line(stroke, rows["x"], rows["mean_turns"], interval, rows["limit_rate"] > 0)
