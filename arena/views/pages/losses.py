"""losses.html: where each tree loses its time, on the board and in the tree."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from arena.board.board import Board
from arena.explain.drawing import Drawing, path_to
from arena.solver.duel import Duel
from arena.views import duels
from arena.views.pages.cell_maps import CellMap
from arena.views.pages.results import RESULTS
from arena.views.pages.tree import inline_svg
from arena.views.wording import ABOUT_EXITS

ROWS_SHOWN = 10


def write_losses(path: Path, summary: pd.DataFrame, solved: Sequence[Duel]) -> None:
    """`summary` has the rows of exact.csv, of which at least one is solved."""
    context = {"summary": summary, "solved": solved, "settings": solved[0].settings, "shown": ROWS_SHOWN}
    context["about_exits"] = ABOUT_EXITS
    helpers = {"duels": duels, "heat_maps": _heat_maps, "tree": _tree}
    RESULTS.write_page(path, "losses.html", title="Where the trees lose their time", **context, **helpers)


def _heat_maps(duel: Duel) -> Iterator[tuple[str, CellMap, tuple[int, int]]]:
    """Each with its title, and the coordinates of its first cell."""
    board, losses = duel.settings.board(duel.key), duel.losses
    yield "The Wumpus's cell", CellMap(board, losses.by_wumpus_cell), (0, 0)
    yield "The hunter's cell", CellMap(board, losses.by_hunter_cell), (0, 0)
    offsets = CellMap(Board(*losses.by_offset.shape), losses.by_offset)
    yield "The hunter, from the Wumpus", offsets, (1 - board.width, 1 - board.height)


def _tree(duel: Duel) -> Markup:
    outline = duel.wumpus.blueprint.outline
    return inline_svg(Drawing(outline, chances=dict.fromkeys(path_to(outline, duel.losses.leaves.node[0]), 1)))
