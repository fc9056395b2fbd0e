"""All that the report shows beyond a run's tables: exact values, sweeps, branch shares, capture maps and games."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.board.board import Board
from arena.explain.drawing import Drawing
from arena.explain.exact import exact_for_run
from arena.explain.example_games import ExampleGame, example_games
from arena.explain.matchups import KEY, MOST_LEADING, Matchups, key_of, with_maps
from arena.explain.shares import with_shares
from arena.explain.sweeps import Sweeps
from arena.game.matchup import ROLES, MatchupKey
from arena.progress import Progress
from arena.store.reports import StoredReports

MAPS_PER_BOARD, MOST_MAPS = 12, 24


class CaptureMap(NamedTuple):
    key: MatchupKey
    row: pd.Series
    """The matchup's, in `Matchups.table`."""
    board: Board
    captures: NDArray[np.float64]
    """At `[x, y]`."""


class ReportContent(NamedTuple):
    matchups: Matchups
    sweeps: Sweeps
    trees: dict[str, list[tuple[str, Drawing]]]
    """By role, the leading entries' names and trees."""
    capture_maps: list[CaptureMap]
    games: list[ExampleGame]


def report_content(reports: StoredReports, exact: bool = False) -> ReportContent:
    """Exact values are given where they are quick to work out; with `exact`, wherever they can be had."""
    is_solved = not reports.summary.empty and (exact or not reports.is_partial)  # after Ctrl-C, nobody wants to wait
    solved = exact_for_run(reports.run, exact, Progress(show_bar=exact)) if is_solved else None
    matchups = Matchups(reports, solved)
    sweeps = Sweeps(reports.run.manifest, matchups.ranked)
    trees = {role: list(_trees(reports, role)) for role in ROLES}
    return ReportContent(matchups, sweeps, trees, list(_capture_maps(matchups)), example_games(matchups))


def _trees(reports: StoredReports, role: str) -> Iterator[tuple[str, Drawing]]:
    ranked = (reports.leaderboard if role == "wumpus" else reports.hunter_leaderboard)[role]
    nodes = reports.nodes[reports.nodes["role"] == role]
    rows = nodes.groupby(role).indices
    for name in [name for name in ranked if name in rows][:MOST_LEADING]:
        for drawing in with_shares(reports.run.manifest.side(role)[name], nodes.iloc[rows[name]]):
            yield name, drawing


def _capture_maps(matchups: Matchups) -> Iterator[CaptureMap]:
    """For each board, maps first, its leading matchups. An open grid is left out if it has no captures to show."""
    cells = with_maps(matchups.reports.capture_cells)
    found = cells.groupby(KEY, observed=True).indices
    rows = matchups.table.sort_values("map", key=lambda names: names == "", kind="stable")
    boards = [rows for _, rows in rows.groupby(["grid", "map"], sort=False)][:MOST_MAPS]
    for rows in boards:
        for _, row in rows[: min(MAPS_PER_BOARD, MOST_MAPS // len(boards))].iterrows():
            key = key_of(row)
            if key.map or key in found:
                board, own = matchups.settings.board(key), cells.iloc[found.get(key, [])]
                captures = np.zeros((board.width, board.height))
                captures[own["x"], own["y"]] = own["captures"]
                yield CaptureMap(key, row, board, captures)
