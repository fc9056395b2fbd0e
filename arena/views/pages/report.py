"""`report.html`: what a run found and why, in one file. Its figures are also saved by themselves."""

import base64
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from arena.explain.drawing import Drawing
from arena.explain.exact import exact_for_run
from arena.explain.example_games import example_games
from arena.explain.matchups import Matchups
from arena.explain.shares import with_shares
from arena.game.matchup import ROLES
from arena.progress import Progress
from arena.stats.failures import entries
from arena.stats.reports import Reports
from arena.stats.wording import common_decimals, figures, listing, setting_name
from arena.store.atomic import writing
from arena.text import percent
from arena.views.charts.figures import MOST_TREES, Figures, Panels
from arena.views.charts.plots import Chart
from arena.views.pages.leaderboard import board
from arena.views.pages.rendering import write_page
from arena.views.pages.replay import screen
from arena.views.pages.tree import inline_svg, standalone_svg
from arena.views.terminal.exact import ABOUT_THE_BEST
from arena.views.wording import turns

MOST_MATCHUPS = 1_000
MOST_NODES = 400
"""A larger tree is drawn in its own file only."""


class TreeCard(NamedTuple):
    entry: str
    drawing: Drawing
    picture: Markup | None
    file: str


class FigureFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._taken: set[str] = set()

    def save(self, words: str, svg: bytes) -> str:
        """Users' names only suggest the file's, which is returned."""
        stem = re.sub(r"[^a-z0-9]+", "-", words.lower().replace("×", "x"))[:100].strip("-")
        names = (f"{stem}_{number}.svg" if number > 1 else f"{stem}.svg" for number in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        self._path.mkdir(exist_ok=True)
        with writing(self._path / name) as unfinished:
            unfinished.write_bytes(svg)
        return f"{self._path.name}/{name}"


def write_report(reports: Reports, exact: bool = False) -> Path:
    """Exact values are given where they take only a moment; with `exact`, wherever they can be had."""
    run = reports.run
    solved = None if reports.summary.empty else exact_for_run(run, exact, Progress(show_bar=exact))
    matchups, folder = Matchups(reports, solved), FigureFolder(run.path / "figures")
    return write_page(
        run.path / "report.html",
        "report.html",
        title=run.path.resolve().name,
        reports=reports,
        settings=run.manifest.settings,
        matchups=matchups,
        wumpuses=board(reports, "wumpus", matchups.overall("exact"), matchups.best),
        hunters=board(reports, "hunter") if len(run.manifest.hunters) > 1 else None,
        figures=_figures(matchups, folder) if matchups.wumpuses else None,
        trees={role: list(_trees(reports, role, folder)) for role in ROLES},
        examples=[(why, screen(episode), command) for why, episode, command in example_games(matchups)],
        rows=list(matchups.table[:MOST_MATCHUPS].itertuples()),
        decimals=common_decimals(matchups.table[:MOST_MATCHUPS]),
        about_the_best=ABOUT_THE_BEST,
        # For the template to call:
        embedded=_embedded,
        interval=figures,
        is_known=pd.notna,
        listing=listing,
        percent=percent,
        setting_name=setting_name,
        turns=turns,
    )


def _figures(matchups: Matchups, folder: FigureFolder) -> dict[str, Any]:
    figures = Figures(matchups)
    single = {"leaderboard": figures.leaderboard(), "heat_map": figures.heat_map()}
    sets = {"captures": figures.capture_curves(), "differences": figures.differences(), "grids": figures.grid_sizes()}
    sweeps: dict[str, Panels] = dict(figures.sweeps())
    for name, panels in (single | sets | {f"sweep {name}": panels for name, panels in sweeps.items()}).items():
        for chart in panels.charts:
            folder.save(name if name in single else f"{name} {chart.title}", chart.svg)
    return single | sets | {"sweeps": sweeps, "trees_left_out": figures.trees_left_out}


def _trees(reports: Reports, role: str, folder: FigureFolder) -> Iterator[TreeCard]:
    ranked = (reports.leaderboard if role == "wumpus" else reports.hunter_leaderboard)[role]
    nodes = reports.nodes[reports.nodes["role"] == role]
    rows = nodes.groupby(role).indices
    for name in [name for name in ranked if name in rows][:MOST_TREES]:
        for drawing in with_shares(entries(reports.run.manifest, role)[name], nodes.iloc[rows[name]]):
            words = " ".join(dict.fromkeys(("tree", role, name, drawing.title)))
            file = folder.save(words, standalone_svg([drawing]).encode())
            yield TreeCard(name, drawing, inline_svg(drawing) if len(drawing.outline) <= MOST_NODES else None, file)


def _embedded(chart: Chart) -> Markup:
    return Markup(f"data:image/svg+xml;base64,{base64.b64encode(chart.svg).decode()}")
