"""A chart's frame: title, axes and legend. Lengths are in pixels.

Margins are worked out from the labels, which spares matplotlib a second pass.
"""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from arena.text import printable
from arena.views.charts.colours import BLUE, FAINT, GRID, INK, MUTED, themed
from arena.views.wording import short_names, text_width

PIXELS_PER_INCH = 96
TITLE_LETTER, TITLE_LINE = 7.4, 16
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
    svg: str
    width: int
    """Without the legend to its right, which a page crops, since its panels share one."""
    height: int


class Stroke(NamedTuple):
    """How a line is drawn, and its name in the legend."""

    name: str
    colour: str = BLUE
    dashed: bool = False

    def line(self, x: Sequence[float], y: Sequence[float]) -> Line2D:
        width = 0.7 if self.colour == FAINT else 1.3
        return Line2D(x, y, color=self.colour, linewidth=width, linestyle="--" if self.dashed else "-")


class Canvas:
    def __init__(self, title: str, width: int, plot_height: int, left: int, top: int = 14, bottom: int = 42) -> None:
        heading = textwrap.wrap(printable(title), int(width / TITLE_LETTER))
        self.title, self.width, self.height = title, width, TITLE_LINE * len(heading) + top + plot_height + bottom
        self._plot = left, bottom, width - left - 20, plot_height
        self._figure = Figure()
        self._pixels = Affine2D().scale(1 / PIXELS_PER_INCH) + self._figure.dpi_scale_trans
        self.axes = self._figure.add_axes((0, 0, 1, 1))
        for number, line in enumerate(heading, 1):
            y = self.height - TITLE_LINE * number
            self._figure.text(2, y, line, fontsize=9.5, fontweight="bold", transform=self._pixels)

    def name_rows(self, names: Sequence[str]) -> None:
        where = self.axes.get_yaxis_transform()
        for place, name in enumerate(names):
            self.axes.text(-8 / self._plot[2], place, name, ha="right", va="center_baseline", transform=where)

    def chart(self, legend: Sequence[Stroke] = ()) -> Chart:
        strokes = [stroke for stroke in dict.fromkeys(legend) if stroke.name]
        names = short_names([stroke.name for stroke in strokes])
        left, bottom, width, height = self._plot
        for place, (stroke, name) in enumerate(zip(strokes, names, strict=True)):
            x, y = self.width + 4, bottom + height - 8 - 16 * place
            self._figure.add_artist(stroke.line([x, x + 16], [y + 4, y + 4])).set_transform(self._pixels)
            self._figure.text(x + 22, y, name, transform=self._pixels)
        whole = self.width + (text_width(names) + 26 if names else 0)
        self._figure.set_size_inches(whole / PIXELS_PER_INCH, self.height / PIXELS_PER_INCH)
        self.axes.set_position((left / whole, bottom / self.height, width / whole, height / self.height))
        svg = io.StringIO()
        self._figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        return Chart(self.title, themed(svg.getvalue()), self.width, self.height)


@contextmanager
def own_style() -> Iterator[None]:
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # a user's own style might set names with TeX
        mpl.rcParams.update(STYLE)
        warnings.filterwarnings("ignore", "Glyph")  # the reader's browser supplies the letters
        yield
