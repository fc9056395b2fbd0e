"""`report.html`: what a run found and why, in one file. Its figures are also saved by themselves."""

import re
from collections.abc import Mapping
from itertools import count, islice
from pathlib import Path

from arena.explain.report import ReportContent
from arena.stats.wording import common_decimals
from arena.store.atomic import writing
from arena.views.charts import figures
from arena.views.duels import ABOUT_THE_BEST
from arena.views.pages.cell_maps import CellMap
from arena.views.pages.heat_tables import matchup_table, sweep_tables
from arena.views.pages.leaderboard import standings
from arena.views.pages.replay import replay_view
from arena.views.pages.results import RESULTS, setting
from arena.views.pages.tree import inline_svg, standalone_svg

MOST_MATCHUPS, MOST_SWEEPS = 1_000, 4
MOST_NODES = 400
"""A larger tree is drawn in its own file only."""


class FigureFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._taken: set[str] = set()

    def save(self, words: str, svg: str) -> str:
        """Users' names only suggest the file's, which is returned."""
        stem = re.sub(r"[^a-z0-9]+", "-", words.lower().replace("×", "x"))[:100].strip("-")
        names = (f"{stem}_{number}.svg" if number > 1 else f"{stem}.svg" for number in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        self._path.mkdir(exist_ok=True)
        with writing(self._path / name) as unfinished:
            unfinished.write_text(svg, encoding="utf-8")
        return f"{self._path.name}/{name}"


def write_report(content: ReportContent, pages: Mapping[tuple[str, str], str]) -> Path:
    """`pages` has the address of each entry's own page, if there are any, by its role and name."""
    matchups, reports, run = content.matchups, content.matchups.reports, content.matchups.run
    folder, rows = FigureFolder(run.path / "figures"), matchups.table[:MOST_MATCHUPS]
    trees: dict[str, list[tuple[object, ...]]] = {role: [] for role in content.trees}
    for role, drawings in content.trees.items():
        for entry, drawing in drawings:
            file = folder.save(" ".join(dict.fromkeys(("tree", role, entry, drawing.title))), standalone_svg([drawing]))
            trees[role].append((entry, drawing, len(drawing.outline) <= MOST_NODES and inline_svg(drawing), file))
    capture_maps = []
    for key, row, board, captures in content.capture_maps:
        title, picture = f"{key.wumpus} against {setting(key)}", CellMap(board, captures)
        folder.save(f"capture cells {title}", RESULTS.render("cell_map.svg", map=picture, title=title))
        capture_maps.append((title, row, picture, captures.sum()))
    return RESULTS.write_page(
        run.path / "report.html",
        "report.html",
        title=run.path.resolve().name,
        reports=reports,
        settings=matchups.settings,
        matchups=matchups,
        wumpuses=standings(reports, "wumpus", matchups.overall("exact"), matchups.best, pages),
        hunters=standings(reports, "hunter", pages=pages) if len(run.manifest.hunters) > 1 else None,
        drawn=_figures(content, folder) if matchups.wumpuses else None,
        capture_maps=capture_maps,
        trees=trees,
        games=[(why, replay_view(episode), command) for why, episode, command in content.games],
        rows=rows,
        decimals=common_decimals(rows),
        about_the_best=ABOUT_THE_BEST,
    )


def _figures(content: ReportContent, folder: FigureFolder) -> dict[str, object]:
    matchups, sweeps = content.matchups, content.sweeps
    sets = {
        "captures": figures.capture_curves(matchups),
        "differences": figures.differences(matchups),
        "grids": figures.grid_sizes(matchups),
    }
    curves = {
        sweeps.title(each): figures.sweep(matchups, sweeps, each) for each in islice(sweeps.curves(), MOST_SWEEPS)
    }
    pairs = {" and ".join(map(sweeps.title, pair)): list(sweep_tables(sweeps, *pair)) for pair in sweeps.pairs()}
    for chart in figures.leaderboard(matchups).charts:
        folder.save("leaderboard", chart.svg)
    for name, panels in (sets | {f"sweep {name}": panels for name, panels in curves.items()}).items():
        for chart in panels.charts:
            folder.save(f"{name} {chart.title}", chart.svg)
    folder.save("heat map", (heat := matchup_table(matchups)).svg())
    for name, tables in pairs.items():
        for table in tables:
            folder.save(f"sweep heat map {name} {table.title}", table.svg())
    return sets | {"heat": heat, "sweeps": curves, "pairs": pairs}
