"""The two kinds of chart: lines, and a row of intervals for each entry."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import ArrayLike, NDArray

from arena.text import printable
from arena.views.charts.canvas import Canvas, Chart, Stroke, own_style
from arena.views.charts.colours import FAINT, GRID, INK, PAPER
from arena.views.wording import short_names, text_width

PANEL, WIDE_PANEL = 340, 400
MANY_ROWS, MOST_TICKS = 20, 10
ROUND_STEPS = (1, 2, 2.5, 5, 10)


class Line(NamedTuple):
    stroke: Stroke
    x: ArrayLike
    y: ArrayLike
    interval: tuple[ArrayLike, ArrayLike] | None = None
    """With it, the line gets a band, and a dot for each point."""
    capped: ArrayLike = False
    """For each point, whether the turn limit holds it down. Its dot is then hollow."""


class Callout(NamedTuple):
    """A point that is ringed and named."""

    text: str
    x: float
    y: float


def panel_width(panels: int) -> int:
    """A page sets panels three abreast, or two if that fills its rows."""
    return WIDE_PANEL if panels in (1, 2, 4) else PANEL


@own_style()
def line_chart(
    title: str,
    lines: Sequence[Line],
    x_label: str,
    y_label: str = "mean turns",
    *,
    width: int = WIDE_PANEL,
    log: Literal["", "x", "y", "xy"] = "",
    is_rate: bool = False,
    steps: bool = False,
    callouts: Sequence[Callout] = (),
) -> Chart:
    """Earlier lines are drawn on top. A rate runs from 0 to 100%."""
    canvas = Canvas(title, width, 28 + width * 2 // 5, 58 if y_label else 42, 26 if callouts else 14)
    axes = canvas.axes
    # Bands that overlap must not hide the lines.
    shade = min(0.18, 0.4 / max(1, sum(line.interval is not None for line in lines)))
    for line in lines[::-1]:
        _draw(axes, line, shade, steps)
    axes.set(xlabel=printable(x_label), ylabel=y_label, **{f"{axis}scale": "log" for axis in log})
    axes.margins(0 if steps else 0.05, 0.08)
    axes.autoscale_view()
    _label_axis(axes.xaxis)
    if is_rate:
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set(major_locator=ticker.MultipleLocator(0.25), major_formatter="{x:.0%}")
    else:
        if "y" not in log:
            axes.set_ylim(bottom=0)
        _label_axis(axes.yaxis)
    if not steps:
        _tick_the_values(axes, np.unique(np.hstack([line.x for line in lines])))
    for callout in callouts:
        _call_out(axes, callout)
    axes.grid()
    return canvas.chart([line.stroke for line in lines])


@own_style()
def interval_chart(
    title: str, width: int, rows: pd.DataFrame, axis: str, marks: Sequence[tuple[Stroke, float]]
) -> Chart:
    """`rows` has name, value, low, high, colour and exact. `marks` are lines across them all."""
    names, places, is_tall = short_names(list(rows["name"])), np.arange(len(rows)), len(rows) > MANY_ROWS
    left = text_width(names)
    canvas = Canvas(title, max(width, left + 160), (16 if is_tall else 20) * len(rows) + 4, left, 28 if is_tall else 14)
    axes = canvas.axes
    for stroke, value in marks:
        axes.axvline(value, color=stroke.colour, linewidth=1, linestyle="--" if stroke.dashed else "-")
    axes.hlines(places, 0, 1, GRID, linewidth=0.5, transform=axes.get_yaxis_transform(), zorder=0)
    axes.hlines(places, rows["low"], rows["high"], list(rows["colour"]), linewidth=1.6)
    axes.scatter(rows["value"], places, 20, list(rows["colour"]), linewidths=0, zorder=3)
    axes.plot(rows["exact"], places, "|", color=INK, markersize=9, markeredgewidth=0.8, zorder=4)
    axes.set(ylim=(len(rows) - 0.4, -0.6), yticks=[], xlabel=axis)
    axes.xaxis.set(major_locator=ticker.MaxNLocator(4, steps=ROUND_STEPS))
    sizes = rows["value"].abs()
    if sizes.max() > 15 * (usual := max(1, sizes.median())):  # or a few far entries would crowd the rest
        linear = 10 ** round(np.log10(usual))
        axes.set_xscale("symlog", linthresh=linear)
        axes.autoscale(axis="x")
        axes.set_xlabel(f"{axis} (log beyond ±{_number(linear)})")
    axes.xaxis.set_major_formatter(_number)
    axes.tick_params(labeltop=is_tall)
    axes.grid(axis="x")
    canvas.name_rows(names)
    return canvas.chart([stroke for stroke, _ in marks])


def _draw(axes: Axes, line: Line, shade: float, steps: bool) -> None:
    x, y, colour = np.asarray(line.x, float), np.asarray(line.y, float), line.stroke.colour
    axes.add_line(line.stroke.line(x.tolist(), y.tolist())).set_drawstyle("steps-post" if steps else "default")
    if line.interval is not None and colour != FAINT:
        axes.fill_between(x, *line.interval, color=colour, alpha=shade, linewidth=0)
    if line.interval is not None or len(x) == 1:
        fills = np.where(np.broadcast_to(line.capped, len(x)), PAPER, colour).tolist()
        axes.scatter(x, y, 5 if colour == FAINT else 22, fills, edgecolors=colour, linewidths=1, zorder=2)


def _tick_the_values(axes: Axes, values: NDArray[np.float64]) -> None:
    """The values that were tried label the axis, if they are far enough apart to be read."""
    places = (axes.transScale + axes.transLimits).transform(np.column_stack([values, np.ones(len(values))]))[:, 0]
    letters = max(len(_number(value)) for value in values)
    if len(values) <= MOST_TICKS and (np.diff(places) > 0.026 * (letters + 1)).all():
        axes.xaxis.set_major_locator(ticker.FixedLocator(values.tolist()))


def _call_out(axes: Axes, callout: Callout) -> None:
    """The words stand above the plot, where they hide no line."""
    text, x, y = callout
    across, _ = (axes.transScale + axes.transLimits).transform((x, y))
    side = "left" if across < 0.25 else "right" if across > 0.75 else "center"
    axes.plot(x, y, "o", markersize=10, markerfacecolor="none", markeredgecolor=INK, zorder=4)
    axes.axvline(x, color=INK, linewidth=0.7, linestyle=":", zorder=1)
    axes.text(x, 1.02, printable(text), ha=side, fontweight="bold", transform=axes.get_xaxis_transform())


def _label_axis(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    if axis.get_scale() == "log" and high / low > 4:
        locator: ticker.Locator = ticker.LogLocator(subs=(1,) if high / low > 300 else (1, 2, 5), numticks=6)
    else:
        locator = ticker.MaxNLocator(6, steps=ROUND_STEPS, integer=high - low >= 4)
    axis.set(major_locator=locator, major_formatter=_number, minor_locator=ticker.NullLocator())


def _number(value: float, _: object = None) -> str:
    text = f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value / 1e3:g}k" if abs(value) >= 1e4 else f"{value:z,g}"
    return text.replace("-", "−")
