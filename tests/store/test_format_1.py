"""`format_1` is a run that every release must open. It is never made again, and its CSV files are what it must give."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import arena
from tests.runner.helpers import assert_same_tables

STORED = Path(__file__).with_name("format_1")


@pytest.fixture
def run():
    return arena.load(shutil.copytree(STORED / "run", "run"))


@pytest.mark.parametrize("table", ["games", "captures", "turns"])
def test_its_tables_are_what_they_were(run, table):
    expected = pd.read_csv(STORED / f"{table}.csv")
    getattr(run, table).to_csv("read.csv", index=False)
    pd.testing.assert_frame_equal(pd.read_csv("read.csv")[expected.columns], expected)


def test_its_reports_can_be_made(run):
    status = run.leaderboard.set_index("wumpus")["status"]
    assert status["smell(radius=2)+standard"] == "ok"
    assert "unknown node 'Serch'" in status["misspelt"] and "ZeroDivisionError" in status["careless"]
    games, roots = pd.read_csv(STORED / "games.csv"), run.nodes.query("node == 0 and role == 'wumpus'")
    assert run.summary["captured"].sum() == (games["outcome"] == "captured").sum()
    duels = "wumpus == 'smell(radius=2)+standard' and teams == '1v1'"
    assert roots.query(duels)["visits"].sum() == games.query(duels)["turns"].sum()


def test_it_holds_the_text_of_its_entries(run):
    [tree] = run.folder.manifest.wumpuses["careless"].trees
    assert "import habits" in tree.file.text and tree.neighbours["habits"].text == "PATIENCE = 6\n"


def test_it_replays(run):
    game = run.replay(1, "careless", teams="2v2", trust=True)
    recorded = run.turns.query("wumpus == 'careless' and teams == '2v2' and game == 1")
    assert len(game) and game.astype(str).to_numpy().tolist() == recorded.astype(str).to_numpy().tolist()


def test_it_resumes_with_more_games_and_an_entry_under_a_new_name(run, write):
    [tree] = run.folder.manifest.wumpuses["careless"].trees
    for name, file in ("careless", tree.file), ("habits", tree.neighbours["habits"]):
        write(f"class/ann/{name}.py", file.text)
    settings = {"wumpuses": ["smell(radius=2)+standard", "class", "chaser"], "grids": 4, "teams": ["1v1", "2v2"]}
    settings |= {"games": 50, "max_turns": 8, "record": 2}
    files = {path: path.read_bytes() for path in run.path.glob("*/*.parquet")}
    assert_same_tables(arena.tournament(**settings, out="run", resume=True), arena.tournament(**settings))
    assert len(files) == 3 and all(path.read_bytes() == content for path, content in files.items())
