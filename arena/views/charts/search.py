"""The charts of `tune` and `evolve`."""

from collections.abc import Sequence

import pandas as pd

from arena.views.charts.canvas import Chart, Stroke
from arena.views.charts.colours import GREEN, MUTED
from arena.views.charts.plots import Callout, Line, line_chart
from arena.views.wording import turns


def size_chart(sizes: pd.DataFrame) -> Chart:
    """From the rows of sizes.csv."""
    best, span = sizes.iloc[-1], [sizes.nodes.min() - 0.5, sizes.nodes.max() + 0.5]
    lines = [Line(Stroke("evolved"), sizes.nodes, sizes.mean_turns, (sizes.mean_turns_low, sizes.mean_turns_high))]
    levels = (best.baseline, MUTED, best.baseline_mean_turns), ("best possible", GREEN, best.best_mean_turns)
    lines += [Line(Stroke(name, colour, True), span, [y, y]) for name, colour, y in levels if pd.notna(y)]
    callout = Callout(f"best: {turns(best.mean_turns)}", best.nodes, best.mean_turns)
    log = sizes.mean_turns.max() > 8 * sizes.mean_turns.min()
    return line_chart("The best tree of each size", lines, "nodes", log="y" if log else "", callouts=[callout])


def response_chart(curve: pd.DataFrame, parameter: str, figure: str, targets: Sequence[float]) -> Chart:
    """`curve` has x, label, value, low, high, and whether the point `is_chosen`."""
    lines = [Line(Stroke(""), curve.x, curve.value, (curve.low, curve.high))]
    lines += [Line(Stroke("target", MUTED, True), [curve.x.min(), curve.x.max()], [each, each]) for each in targets]
    callouts = [Callout(row.label, row.x, row.value) for row in curve[curve.is_chosen].itertuples()]
    words, is_numeric = figure.replace("_", " "), pd.to_numeric(curve.label, errors="coerce").notna().all()
    x_label = parameter if is_numeric else f"{parameter}, by its place in the list"
    title = f"How {parameter} changes the {words}"
    return line_chart(title, lines, x_label, words, is_rate=figure != "mean_turns", callouts=callouts)
