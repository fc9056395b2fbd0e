import re
from pathlib import Path

import numpy as np

import arena
from arena.board.board import Board
from arena.text import percent
from arena.views.charts.colours import HEAT, WALL
from arena.views.pages.cell_maps import CellMap
from tests.browser import NARROW, overflows
from tests.views.runs import play

LEVEL = """\
#######
#H..#W#
#.#...#
#....E#
#######
"""
WALLS = {(x, y) for y, row in enumerate(LEVEL.split()) for x, sign in enumerate(row) if sign == "#"}
RUNNER = 'tree: {if: At("E"), then: Leave, else: {if: RandomDecision(0.5), then: MoveTo("E"), else: Search}}'


def cells_in(colour, page):
    """Those of the page's first path of this colour."""
    path = re.search(rf'<path fill="{colour}"[^>]* d="(.*?)"', page)[1]
    boxes = (map(int, box) for box in re.findall(r"M(\d+) (\d+)h(\d+)", path))
    return {(x + step, y) for x, y, width in boxes for step in range(width)}


def test_a_level_shows_how_often_the_hunter_gets_out_and_where_it_is_caught(unsolved, write, open_page):
    run = play("standard", hunters=[write("runner.yaml", RUNNER)], maps=[write("level.txt", LEVEL)], grids=None)
    path, (row,), cells = run.report(each=True), run.summary.itertuples(), run.capture_cells
    assert 0 < row.exit_rate < 1
    hottest = set(cells[cells.captures == cells.captures.max()][["x", "y"]].itertuples(index=False))
    for drawing in path, Path("run/figures/capture-cells-standard-against-runner-level.svg"):
        text = drawing.read_text(encoding="utf-8")
        assert (cells_in(WALL, text), cells_in(HEAT[-1], text)) == (WALLS, hottest)
    page = open_page(path, NARROW)
    assert not overflows(page)
    assert page.inner_text("#maps figcaption") == "standard against runner, level"
    assert page.inner_text("#maps span.out") == f"{percent(row.exit_rate)} got out"
    assert "gets out" in page.inner_text("#replays")
    assert f"{percent(row.exit_rate)} got out" in open_page("run/each/standard.html").inner_text("#figures")


def test_maps_of_one_size_and_a_grid_are_boards_of_their_own(unsolved, write, open_page):
    maps = [write("level.txt", LEVEL), write("bare.txt", "...#...\n.......\n")]
    page = open_page(play("standard", "chaser", maps=maps, grids=[7], games=3).report())
    boards = ["random, 7×7", "random, level", "random, bare"]
    assert page.locator("#matchups tr >> nth=0 >> th").all_inner_texts()[1:] == boards
    assert page.locator("#maps figure").count() == 6
    assert page.locator("#grids").count() == 0


def test_a_large_board_is_summed_in_squares():
    values = np.zeros((130, 70))
    values[[0, 2, 129], [0, 2, 69]] = 1, 2, 4
    picture = CellMap(Board(130, 70), values)
    assert (picture.square, picture.peak, picture.hottest) == (3, 4, [129, 69])
    assert [path for _, path in picture.layers[1:]] == ["M0 0h3v3h-3z", "M129 69h3v3h-3z"]


def test_losses_state_the_rules_the_refusals_the_walls_and_which_leaf(write):
    hunt = "{if: IsVisible, then: {if: IsWithin(1), then: MoveToward, else: Search}, else: Search}"
    twice = write("twice.yaml", f"tree: {{if: IsColocated, then: Grab, else: {hunt}}}")
    solution = arena.solve(wumpuses=[twice, "tracker"], maps=[write("level.txt", LEVEL)], fog=2, max_turns=77)
    page = (solution.path / "losses.html").read_text(encoding="utf-8")
    for text in "up to 77 turns", "fog 2", "Not solved: tracker", "IsVisible: no → Search", "IsWithin(1): no → Search":
        assert text in page
    assert cells_in(WALL, page) == WALLS
    by_cell = solution.matchup("twice").losses.by_wumpus_cell
    assert np.unravel_index(by_cell.argmax(), by_cell.shape) in cells_in(HEAT[-1], page)
    assert solution.summary[["max_turns", "fog"]].to_numpy().tolist() == [[77, 2]] * 2


def test_the_report_gives_every_reason_for_a_missing_exact_value(cli):
    flags = "-w", "chaser", "-w", "guard(patience=1..11)", "-H", "still", "--grid", 3, "--games", 2
    assert cli("tournament", *flags, "--max-turns", 5, "--report", "--out", "run").exit_code == 0
    assert Path("run/report.html").read_text(encoding="utf-8").count("No exact values for 1 matchup") == 11
