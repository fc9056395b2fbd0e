"""The report's figures: which charts a run calls for, and what each shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from arena.explain.matchups import KEY, SETTING, Matchups
from arena.game.matchup import ROLES
from arena.stats.failures import entries
from arena.stats.wording import setting_name
from arena.text import percent
from arena.views.charts.plots import (
    FAINT,
    INK,
    MUTED,
    Chart,
    Series,
    Stroke,
    curve_chart,
    heat_chart,
    interval_chart,
    panel_width,
    trend_chart,
)
from arena.views.wording import turns

MOST_PANELS, MOST_COLUMNS, MOST_TREES, MOST_SWEEPS = 12, 24, 100, 4
POINTS_ON_A_CURVE = 200
PALETTE = ("#1f63b5", "#d95f02", "#1b9e77", "#c2307d", "#7554b8", "#c9a000", "#3fb5dc", "#8c5a2b", "#7fb52b")
VERDICTS = {"faster": "#17794d", "slower": "#b42332", "unclear": "#8a93a0"}
BEST = Stroke("best possible", INK, dashed=True)


class Panels(NamedTuple):
    charts: list[Chart]
    legend: Sequence[Stroke] = ()
    left_out: int = 0
    """How many more settings there are."""


class Figures:
    def __init__(self, matchups: Matchups) -> None:
        self._matchups, self._reports = matchups, matchups.reports
        baseline, names = self._reports.baseline, matchups.wumpuses
        self._names = [name for place, name in enumerate(names) if place < MOST_TREES or name == baseline]
        self._table = matchups.table[matchups.table["wumpus"].isin(self._names)]
        self._strokes = _strokes(self._names, baseline)
        self.trees_left_out = len(names) - len(self._names)

    def leaderboard(self) -> Panels:
        board = self._reports.leaderboard.dropna(subset="mean_turns")[:MOST_TREES]
        exact, best = board["wumpus"].map(self._matchups.overall("exact")), self._matchups.best
        rows = _interval_rows(board, "mean_turns", colour=PALETTE[0], exact=exact)
        marks = [(BEST, best)] if best else []
        return Panels([interval_chart("Leaderboard", panel_width(1), rows, "mean turns", marks)] if len(rows) else [])

    def heat_map(self) -> Panels:
        varied = [column for column in SETTING if column == "hunter" or self._table[column].nunique() > 1]
        groups = self._table.groupby(varied, sort=False)
        values, texts = {}, {}
        for setting, rows in islice(groups, MOST_COLUMNS):
            head = tuple(part if isinstance(part, str) else f"{part:,}×{part:,}" for part in setting)
            best = rows["best"].iloc[0]
            values[head] = [*rows["mean_turns"], np.nan]
            texts[head] = [*map(_cell, rows.itertuples()), "" if np.isnan(best) else turns(best)]
        shown = slice(None if self._matchups.has_exact else -1)
        frames = (pd.DataFrame(each, [*self._names, BEST.name])[shown] for each in (values, texts))
        return Panels([heat_chart("Mean turns, by Wumpus and hunter", *frames)], (), len(groups) - len(values))

    def capture_curves(self) -> Panels:
        curve, settings = self._reports.capture_curve, self._table[SETTING].drop_duplicates()
        found, last = curve.groupby(KEY, observed=True).indices, self._reports.run.manifest.settings.max_turns
        x = np.unique(np.geomspace(1, last, POINTS_ON_A_CURVE).round())

        def series(name: str, setting: Any) -> Series:
            steps = curve.iloc[found.get((name, *setting), [])]
            rates = np.append(0, steps["capture_rate"])
            return Series(self._strokes[name], x, rates[steps["turn"].searchsorted(x, "right")])

        width = panel_width(len(settings))
        charts = [
            curve_chart(f"Against {setting_name(*setting)}", width, [series(name, setting) for name in self._strokes])
            for setting in settings[:MOST_PANELS].itertuples(index=False)
        ]
        return Panels(charts, list(dict.fromkeys(self._strokes.values())), len(settings) - len(charts))

    def differences(self) -> Panels:
        baseline = self._reports.baseline
        table = self._table[[*KEY, "exact", "best"]].merge(self._reports.comparisons, on=KEY)
        exact = self._table[self._table["wumpus"] == baseline].set_index(SETTING)["exact"]
        groups, charts = table.groupby(SETTING, sort=False), []
        for setting, rows in islice(groups, MOST_PANELS):
            rows = rows.assign(colour=rows["verdict"].map(VERDICTS), exact=rows["exact"] - exact[setting])
            gain = rows["best"].iloc[0] - exact[setting]
            marks = [(Stroke("", MUTED), 0.0), *([] if np.isnan(gain) else [(BEST, gain)])]
            title, width = f"Against {setting_name(*setting)}", panel_width(len(groups))
            charts.append(
                interval_chart(title, width, _interval_rows(rows, "difference"), "difference in turns", marks)
            )
        legend = [Stroke(*verdict) for verdict in VERDICTS.items()] + [BEST] * bool(exact.notna().any())
        return Panels(charts, legend, len(groups) - len(charts))

    def grid_sizes(self) -> Panels:
        if self._table["grid"].nunique() < 2:
            return Panels([])
        teams = (
            self._table["teams"].where(self._table["teams"] == "1v1", ", " + self._table["teams"]).replace("1v1", "")
        )
        table = self._table.assign(x=self._table["grid"], panel=self._table["hunter"] + teams)
        return _trends(table, self._strokes, "grid size", log=True)

    def sweeps(self) -> Iterator[tuple[str, Panels]]:
        """Each with its name."""
        for role, name, param, members in islice(_sweeps(self._matchups), MOST_SWEEPS):
            rows = self._matchups.table[self._matchups.table[role].isin(members)]
            labels, values = (rows[role].map({key: pair[part] for key, pair in members.items()}) for part in (0, 1))
            rows, strokes = rows.assign(x=values, **{role: labels}), self._strokes
            if role == "wumpus":
                strokes = _strokes(list(dict.fromkeys(labels))[:MOST_TREES])
                if (baseline := self._reports.baseline) and baseline not in members:
                    flat = self._table[self._table["wumpus"] == baseline].assign(mean_turns_low=np.nan)
                    flat["wumpus"] = label = f"{baseline} (baseline)"
                    rows = pd.concat([rows, flat.assign(x=values.min()), flat.assign(x=values.max())])
                    strokes[label] = Stroke(label, MUTED)
            panel = [setting_name(*setting) for setting in rows[SETTING].itertuples(index=False)]
            yield f"{param} of {name}", _trends(rows.assign(panel=panel), strokes, param, log=False)


def _strokes(names: Sequence[str], also: str | None = None) -> dict[str, Stroke]:
    """The leading names, and `also`, get colours of their own. They come first, and are drawn on top."""
    chosen = sorted(names, key=lambda name: name != also)[: len(PALETTE)]
    own = {
        name: Stroke(name, colour) for name, colour in zip(filter(chosen.__contains__, names), PALETTE, strict=False)
    }
    return own | {name: Stroke("others", FAINT) for name in names if name not in own}


def _interval_rows(table: pd.DataFrame, column: str, **more: Any) -> pd.DataFrame:
    names = {"wumpus": "name", column: "value", f"{column}_low": "low", f"{column}_high": "high"}
    return table.rename(columns=names).assign(**more)


def _cell(row: Any) -> str:
    rate = percent(row.capture_rate) if row.capture_rate < 0.01 else f"{row.capture_rate:.0%}"
    return turns(row.mean_turns) + (" (errors)" if row.errors else "" if rate == "100%" else f" ({rate})")


def _trends(table: pd.DataFrame, strokes: dict[str, Stroke], axis: str, log: bool) -> Panels:
    groups, charts = table.groupby("panel", sort=False), []
    legend: dict[Stroke, None] = {}
    for panel, rows in islice(groups, MOST_PANELS):
        lines = dict(iter(rows.sort_values("x").groupby("wumpus")))
        series = [_trend(stroke, lines[name]) for name, stroke in strokes.items() if name in lines]
        if len(best := rows.groupby("x")["best"].first().dropna()):
            series.append(Series(BEST, best.index.to_numpy(), best.to_numpy()))
        legend |= dict.fromkeys(each.stroke for each in series)
        charts.append(trend_chart(f"Against {panel}", panel_width(len(groups)), series, axis, log))
    return Panels(charts, list(legend), len(groups) - len(charts))


def _trend(stroke: Stroke, rows: pd.DataFrame) -> Series:
    x, y, low, high = rows[["x", "mean_turns", "mean_turns_low", "mean_turns_high"]].to_numpy(float).T
    return Series(stroke, x, y, None if stroke.colour == FAINT or np.isnan(low).any() else (low, high))


def _sweeps(matchups: Matchups) -> Iterator[tuple[str, str, str, dict[str, tuple[str, float]]]]:
    """A role, a tree and a parameter that varies; and for each entry, its name without that parameter and its value."""
    for role in ROLES:
        found: dict[tuple[str, str], dict[str, tuple[str, float]]] = defaultdict(dict)
        for name in matchups.table[role].unique():
            trees = entries(matchups.reports.run.manifest, role)[name].trees
            stems = [tree.name.partition("(")[0] if tree.arguments else tree.name for tree in trees]
            for place, tree in enumerate(trees):
                for param, value in tree.params.items():
                    if type(value) in (int, float) and abs(value) < 1e300:
                        others = ", ".join(f"{key}={each}" for key, each in tree.params.items() if key != param)
                        team = [each.name for each in trees]
                        team[place] = f"{stems[place]}({others})" if others else stems[place]
                        found[stems[place], param][name] = "+".join(team), value
        for (stem, param), members in found.items():
            if len(set(members.values())) > len({label for label, _ in members.values()}):
                yield role, stem, param, members
