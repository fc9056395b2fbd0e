"""The three kinds of chart, as SVG. Margins are worked out from the labels, which spares matplotlib a second pass."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from rich.cells import cell_len

from arena.views.wording import shortened

INK, MUTED, FAINT, GRID = "#1d2430", "#626c7a", "#c3c9d2", "#e9ecf0"
PANEL, WIDE_PANEL, LEGEND, PAGE = 340, 460, 190, 1040
"""Widths, in pixels, as are all lengths here."""
ROW, MANY_ROWS, LETTER, LONGEST_NAME = 20, 20, 6.2, 26
PIXELS_PER_INCH = 96
ROUND_STEPS = (1, 2, 2.5, 5, 10)
HEAT = LinearSegmentedColormap.from_list("heat", ["#f5f9fd", "#c4dbf3", "#6fa3dc"])
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "text.parse_math": False,
    "font.size": 8.5,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": GRID,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in (("color", MUTED), ("major.size", 0))},
}


class Chart(NamedTuple):
    title: str
    svg: bytes
    width: int
    """Without the legend to its right, which a page crops, since its panels share one."""
    height: int


class Stroke(NamedTuple):
    name: str
    colour: str
    dashed: bool = False


class Series(NamedTuple):
    stroke: Stroke
    x: Any
    y: Any
    interval: tuple[Any, Any] | None = None


def panel_width(panels: int) -> int:
    """A page sets panels three abreast, or two if that fills its rows."""
    return WIDE_PANEL if panels in (1, 2, 4) else PANEL


def interval_chart(
    title: str, width: int, rows: pd.DataFrame, axis: str, marks: Sequence[tuple[Stroke, float]]
) -> Chart:
    """`rows` has name, value, low, high, colour and exact. `marks` are lines across them all."""
    names = [shortened(name, LONGEST_NAME) for name in rows["name"]]
    places, left = np.arange(len(rows)), _room(names)
    is_tall = len(rows) > MANY_ROWS
    top = 44 if is_tall else 30
    with _canvas(title, width, (16 if is_tall else ROW) * len(rows) + top + 46, left, top) as canvas:
        axes = canvas.axes
        for stroke, value in marks:
            axes.axvline(value, color=stroke.colour, linewidth=1, linestyle="--" if stroke.dashed else "-")
        axes.hlines(places, 0, 1, GRID, linewidth=0.5, transform=axes.get_yaxis_transform(), zorder=0)
        axes.hlines(places, rows["low"], rows["high"], list(rows["colour"]), linewidth=1.6)
        axes.scatter(rows["value"], places, 20, list(rows["colour"]), linewidths=0, zorder=3)
        axes.plot(rows["exact"], places, "|", color=INK, markersize=9, markeredgewidth=0.8, zorder=4)
        axes.set(ylim=(len(rows) - 0.4, -0.6), yticks=[], xlabel=axis)
        axes.xaxis.set(major_locator=ticker.MaxNLocator(5, steps=ROUND_STEPS))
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
        return canvas.chart([stroke for stroke, _ in marks if stroke.dashed])


def curve_chart(title: str, width: int, series: Sequence[Series]) -> Chart:
    """The share of games captured by each turn."""
    with _canvas(title, width, 100 + width * 2 // 5, 42) as canvas:
        for stroke, x, y, _ in series[::-1]:
            canvas.axes.plot(x, y, drawstyle="steps-post", **_pen(stroke))
        last = max(2, *(each.x[-1] for each in series))
        canvas.axes.set(xscale="log" if last > 50 else "linear", xlim=(1, last), ylim=(-0.01, 1.02), xlabel="turn")
        canvas.axes.yaxis.set(major_locator=ticker.MultipleLocator(0.25), major_formatter="{x:.0%}")
        _label_axis(canvas.axes.xaxis, 1, last)
        canvas.axes.grid()
        return canvas.chart([each.stroke for each in series])


def trend_chart(title: str, width: int, series: Sequence[Series], axis: str, log: bool) -> Chart:
    """Mean turns against a number."""
    with _canvas(title, width, 100 + width * 2 // 5, 58) as canvas:
        axes = canvas.axes
        # Bands that overlap must not hide the lines.
        shade = min(0.18, 0.4 / max(1, sum(bool(each.interval) for each in series)))
        for stroke, x, y, interval in series[::-1]:
            axes.plot(x, y, marker="o" if interval or len(x) == 1 else "", markersize=3, **_pen(stroke))
            if interval:
                axes.fill_between(x, *interval, color=stroke.colour, alpha=shade, linewidth=0)
        scale = "log" if log else "linear"
        axes.set(xscale=scale, yscale=scale, xlabel=axis, ylabel="mean turns")
        if not log:
            axes.set_ylim(bottom=0)
        for each, limits in (axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim()):
            _label_axis(each, *limits)
        values = np.unique(np.concatenate([each.x for each in series]))
        if log and len(values) <= 7:
            axes.xaxis.set_major_locator(ticker.FixedLocator(values.tolist()))
        axes.grid()
        return canvas.chart([each.stroke for each in series])


def heat_chart(title: str, values: pd.DataFrame, texts: pd.DataFrame) -> Chart:
    """Each column is shaded by itself, against its least value. A column's name is a tuple of lines."""
    names = [shortened(name, LONGEST_NAME) for name in values.index]
    heads = [[shortened(line, 18) for line in lines] for lines in values.columns]
    left, top, row = _room(names), 34 + 14 * len(heads[0]), 28 if len(names) <= MANY_ROWS else 18
    needed = _room([*(line for lines in heads for line in lines), *texts.to_numpy().ravel()])
    column = max(needed, min(130, (PAGE - left) // len(heads)))
    ratios = (values / values.min()).to_numpy()
    norm = LogNorm(1, max(2, np.nanmax(ratios)))
    width, height = max(PANEL, left + column * len(heads) + 12), top + row * len(names) + 6
    with _canvas(title, width, height, left, top, 6) as canvas:
        axes = canvas.axes
        axes.pcolormesh(np.ma.masked_invalid(ratios), cmap=HEAT, norm=norm, edgecolors="white", linewidth=1)
        axes.set(ylim=(len(names), 0))
        axes.set_axis_off()
        for (y, x), text in np.ndenumerate(texts.to_numpy()):
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center_baseline")
        for x, lines in enumerate(heads):
            axes.text(x + 0.5, -0.2, "\n".join(lines), ha="center", va="bottom")
        canvas.name_rows(names, 0.5)
        return canvas.chart()


class _Canvas:
    def __init__(self, title: str, width: int, height: int, left: int, top: int, bottom: int) -> None:
        self.title, self.width, self.height = title, width, height
        self.figure = Figure(((width + LEGEND) / PIXELS_PER_INCH, height / PIXELS_PER_INCH))
        self.pixels = Affine2D().scale(1 / PIXELS_PER_INCH) + self.figure.dpi_scale_trans
        self._plot = left, bottom, width - left - 20, height - top - bottom
        self.axes: Axes = self.figure.add_axes((0, 0, 1, 1))
        heading = shortened(title, int(width / 7.2))
        self.figure.text(2, height - 16, heading, fontsize=9.5, fontweight="bold", transform=self.pixels)

    def name_rows(self, names: Sequence[str], offset: float = 0) -> None:
        for place, name in enumerate(names):
            where = self.axes.get_yaxis_transform()
            self.axes.text(-8 / self._plot[2], place + offset, name, ha="right", va="center_baseline", transform=where)

    def chart(self, strokes: Sequence[Stroke] = ()) -> Chart:
        for place, stroke in enumerate(dict.fromkeys(strokes)):
            x, y = self.width + 4, self.height - 38 - 16 * place
            self.figure.add_artist(Line2D([x, x + 16], [y + 4, y + 4], transform=self.pixels, **_pen(stroke)))
            self.figure.text(x + 22, y, shortened(stroke.name, LONGEST_NAME), transform=self.pixels)
        whole = self.width + LEGEND * bool(strokes), self.height
        self.figure.set_size_inches(whole[0] / PIXELS_PER_INCH, whole[1] / PIXELS_PER_INCH)
        self.axes.set_position(tuple(np.divide(self._plot, whole * 2)))
        svg = io.BytesIO()
        self.figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        return Chart(self.title, svg.getvalue(), self.width, self.height)


@contextmanager
def _canvas(title: str, width: int, height: int, left: int, top: int = 30, bottom: int = 42) -> Iterator[_Canvas]:
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # a user's own style might set names with TeX
        mpl.rcParams.update(STYLE)
        warnings.filterwarnings("ignore", "Glyph")  # the reader's browser supplies the letters
        yield _Canvas(title, width, height, left, top, bottom)


def _room(labels: Sequence[str]) -> int:
    return round(max(map(cell_len, labels)) * LETTER) + 14


def _pen(stroke: Stroke) -> dict[str, Any]:
    is_faint = stroke.colour == FAINT
    return {"color": stroke.colour, "linewidth": 0.7 if is_faint else 1.3, "linestyle": "--" if stroke.dashed else "-"}


def _label_axis(axis: Any, low: float, high: float) -> None:
    if axis.get_scale() == "log" and high / low > 4:
        locator: ticker.Locator = ticker.LogLocator(subs=(1,) if high / low > 300 else (1, 2, 5), numticks=6)
    else:
        locator = ticker.MaxNLocator(6, steps=ROUND_STEPS, integer=high - low >= 4)
    axis.set(major_locator=locator, major_formatter=_number, minor_locator=ticker.NullLocator())


def _number(value: float, _: object = None) -> str:
    text = f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value / 1e3:g}k" if abs(value) >= 1e4 else f"{value:z,g}"
    return text.replace("-", "−")
