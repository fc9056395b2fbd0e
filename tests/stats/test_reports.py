import shlex
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from arena.store.folder import REPORTS
from arena.store.reports import StoredReports
from tests.stats.made_up import MadeUpRun

EXAMPLES = Path(__file__).parents[2] / "results"
MATCHUP = {"wumpus", "hunter", "grid", "teams"}
RAISES = """
    from arena import STAY, ActionNode

    class Boom(ActionNode):
        def moves(self):
            if self.me.turn == 3:
                raise ValueError("[bold]no way")
            return STAY

    def build(me, target):
        return Boom(me)
"""


def test_the_example_reports_are_what_the_default_run_gives():
    """To renew them, run `arena tournament` and copy these three files from its folder to results/."""
    run = arena.tournament()
    for name in "summary.csv", "leaderboard.csv", "comparisons.csv":
        # SciPy's last digits may differ between platforms.
        pd.testing.assert_frame_equal(pd.read_csv(EXAMPLES / name), pd.read_csv(run.path / name), rtol=1e-9, atol=0)


def test_nodes_count_all_games_and_each_position_of_a_shared_subtree(write):
    tree = """
        tree:
          if: Every(2)
          then: &step {if: Every(4), then: Wait, else: Wait}
          else: *step
    """
    run = arena.tournament(wumpuses=write("twice.yaml", tree), hunters="still", games=50, max_turns=8, record=1)
    ours = run.nodes.query("role == 'wumpus'")
    assert ours["visits"].tolist() == [400, 200, 100, 100, 200, 0, 200]
    assert ours["share"].tolist() == [1, 0.5, 0.25, 0.25, 0.5, 0, 0.5]
    assert ours.iloc[4][["node", "parent", "branch", "kind", "tree"]].tolist() == [4, 0, "no", "Every", "twice"]


def test_a_mixed_teams_nodes_match_its_logged_turns():
    run = arena.tournament(wumpuses="standard+chaser", teams=["1v1", "2v2"], grids=6, games=20, record="all")
    turns = run.turns.query("role == 'wumpus' and teams == '2v2'")
    nodes = run.nodes.query("role == 'wumpus' and teams == '2v2'").set_index(["member", "node"])
    for place, count in turns.value_counts(["agent", "node"]).items():
        assert nodes.loc[place, ["tree", "visits"]].tolist() == [("standard", "chaser")[place[0]], count]
    assert (run.nodes.query("teams == '1v1' and tree == 'chaser'")["share"] == 0).all()


def test_an_error_is_reported_with_its_place_and_the_command_that_replays_it(write, cli):
    result = cli("tournament", "-w", write("it's bad.py", RAISES), "-w", "chaser", "--games", 5, "--out", "my run")
    assert result.exit_code == 0 and "1 entry failed" in result.stdout
    status = arena.load("my run").leaderboard.set_index("wumpus")["status"]["it's bad"]
    for text, folder in (result.stdout, "my run"), (status, "."):
        assert "error in 5 games, first in game 0, turn 3: it's bad.py:6: Boom: ValueError: [bold]no way" in text
        command = shlex.split(text[text.index("arena replay") :].splitlines()[0])
        assert command[2:] == [
            folder,
            "--game",
            "0",
            "-w",
            "it's bad",
            "-H",
            "random",
            "--grid",
            "16",
            "--teams",
            "1v1",
        ]


def peak_memory(shape):
    run = MadeUpRun(np.random.default_rng(0).integers(1, 1000, shape), block_size=1 << 15)
    tracemalloc.start()
    try:
        reports = StoredReports(run)
        assert all(getattr(reports, name) is not None for name in REPORTS)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_does_not_grow_with_the_games():
    few, ten_million = peak_memory((2, 2, 250_000)), peak_memory((2, 2, 2_500_000))
    assert ten_million < min(1.3 * few, 64 << 20)


def test_reports_do_without_slow_imports():
    code = "import sys, arena.views.terminal.standings, arena.views.terminal.comparison; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy.stats", "matplotlib", "numba"} & set(imported)


def test_the_docs_name_every_column():
    page = (EXAMPLES.parent / "docs" / "tables.md").read_text(encoding="utf-8")
    run = arena.tournament(wumpuses=["standard", "chaser"], games=2)
    for table in "games", "captures", "turns", *REPORTS:
        section = next(part for part in page.split("\n### ")[1:] if f"`{table}`" in part.partition(":")[0])
        assert {column for column in getattr(run, table) if f"`{column}`" not in section} <= MATCHUP


def test_each_map_is_a_board_with_its_exits_and_capture_cells(write):
    wide = write("wide.txt", "#########\n#H.....E#\n#...#W..#\n#########")
    run = arena.tournament(wumpuses="chaser", hunters="thief", maps=[wide, "vault"], games=100, record="all")
    summary, games = run.summary.set_index("map"), run.games.groupby("map", observed=True)
    assert summary["exit_rate"].to_dict() == games["outcome"].agg(lambda each: (each == "exited").mean()).to_dict()
    assert run.leaderboard["exit_rate"].item() == pytest.approx(summary["exit_rate"].mean()) != 0
    assert run.leaderboard["mean_turns"].item() == pytest.approx(np.sqrt(summary["mean_turns"].prod()))
    assert run.reports.weights.startswith("the geometric mean over 2 maps")
    grabs = run.turns.query("caught").value_counts(["map", "x", "y"]).loc[lambda counts: counts > 0]
    for cells in run.capture_cells, arena.load(run.path).capture_cells, pd.read_csv(run.path / "capture_cells.csv"):
        assert cells.set_index(["map", "x", "y"])["captures"].to_dict() == grabs.to_dict() != {}


def test_nodes_count_the_decisions_that_fog_cut_short(write):
    blind = write("blind.yaml", "tree: MoveToward")
    run = arena.tournament(wumpuses=blind, hunters="still", fog=1, start="0,0 5,5", games=3, max_turns=7)
    assert run.nodes[["role", "visits", "fogged"]].to_numpy().tolist() == [["wumpus", 21, 21], ["hunter", 21, 0]]
