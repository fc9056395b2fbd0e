"""`format_1` is a run that every release must open. It is never made again, and its CSV files are what it must give."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import arena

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
