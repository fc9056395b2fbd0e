"""Tables of mean turns, shaded so that the bluer a cell, the further it is behind the best."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.explain.matchups import SETTING, Matchups
from arena.explain.sweeps import Parameter, Sweeps, best_row
from arena.stats.wording import setting_name
from arena.text import percent
from arena.views.charts import colours
from arena.views.pages.rendering import render
from arena.views.wording import short_names, text_width, turns

MOST_SETTINGS, MOST_PANELS, MOST_VALUES = 24, 12, 50
DEEPEST = 0.55


class HeatCell(NamedTuple):
    text: str = ""
    shade: float = 0
    is_best: bool = False


class HeatTable(NamedTuple):
    title: str
    columns: list[str]
    rows: list[tuple[str, list[HeatCell]]]
    corner: tuple[str, ...] = ()
    remark: str = ""

    def svg(self) -> str:
        names, heads = short_names([name for name, _ in self.rows]), short_names(self.columns, 22)
        left = text_width([*self.corner, *names])
        column = text_width([*heads, *(cell.text for _, cells in self.rows for cell in cells)])
        width = max(left + column * len(heads), text_width([self.title, self.remark]) * 6 // 5)
        sizes = {"left": left, "column": column, "width": width}
        return colours.themed(render("heat_table.svg", table=self, names=names, heads=heads, colours=colours, **sizes))


def matchup_table(matchups: Matchups) -> HeatTable:
    """Each column is shaded by itself."""
    groups = matchups.leading_rows.groupby(SETTING, sort=False)
    is_one_board = len(groups) == matchups.table["hunter"].nunique()
    spread = (groups["mean_turns"].max() / groups["mean_turns"].min()).max()
    columns, best = {}, []
    for setting, rows in islice(groups, MOST_SETTINGS):
        cells = dict(zip(rows["wumpus"], _cells(rows, rows["mean_turns"].min(), spread), strict=True))
        columns[setting[0] if is_one_board else setting_name(*setting)] = cells
        best.append(HeatCell(turns(value) if pd.notna(value := rows["best"].iloc[0]) else ""))
    lines = [(name, [cells.get(name, HeatCell()) for cells in columns.values()]) for name in matchups.leading]
    remark = f"The first {MOST_SETTINGS} of {len(groups):,} settings." * (len(groups) > MOST_SETTINGS)
    lines += [("best possible", best)] * matchups.has_exact
    return HeatTable("Mean turns, by Wumpus and hunter", list(columns), lines, remark=remark)


def sweep_tables(sweeps: Sweeps, down: Parameter, across: Parameter) -> Iterator[HeatTable]:
    """One for each setting, and each value of any third parameter."""
    table = sweeps.rows(down, across)
    names = [each.name if down.name != across.name else sweeps.title(each) for each in (down, across)]
    for (wumpus, *setting), rows in islice(table.groupby(["wumpus", *SETTING], sort=False), MOST_PANELS):
        best, means = best_row(rows, down.role), rows["mean_turns"]
        points = zip(rows["x"], rows["y"], strict=True)
        cells = dict(zip(points, _cells(rows, best.mean_turns, means.max() / means.min()), strict=True))
        has_best = down.role == across.role  # the two sides want opposite things
        cells[best.x, best.y] = cells[best.x, best.y]._replace(is_best=has_best)
        xs, ys = (_spread_out(rows[axis], best[axis]) for axis in "xy")
        lines = [(_value(x), [cells.get((x, y), HeatCell()) for y in ys]) for x in xs]
        remark = f"Best: {names[0]}={_value(best.x)}, {names[1]}={_value(best.y)}, at {turns(best.mean_turns)} turns."
        remark = remark * has_best + " Only some of the values are shown." * (len(xs) * len(ys) < len(cells))
        title = f"{wumpus} against {setting_name(*setting)}"
        yield HeatTable(title, list(map(_value, ys)), lines, (f"{names[1]} →", f"{names[0]} ↓"), remark)


def _cells(rows: pd.DataFrame, best: float, spread: float) -> Iterator[HeatCell]:
    """`spread` is the ratio to the best that gets the deepest shade."""
    shades = DEEPEST * np.abs(np.log(rows["mean_turns"] / best)) / np.log(max(1.5, spread))
    for row, shade in zip(rows.itertuples(), shades, strict=True):
        rate = percent(row.capture_rate) if row.capture_rate < 0.01 else f"{row.capture_rate:.0%}"
        aside = " (errors)" if row.errors else "" if rate == "100%" else f" ({rate})"
        yield HeatCell(turns(row.mean_turns) + aside, round(0.04 + shade, 3))


def _spread_out(values: pd.Series, best: object) -> list[object]:
    """As many of the values as a table holds, in order, with the best among them."""
    ordered = sorted(set(values), key=lambda value: (isinstance(value, str), value))
    step = -(-len(ordered) // MOST_VALUES)
    return ordered[ordered.index(best) % step :: step]


def _value(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
