"""`format_1` and `format_2` are runs that every release must open. Neither they nor their CSV files are remade."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import arena
from tests.runner.helpers import assert_same_tables, rows_of, statuses

FORMAT_1, FORMAT_2 = (Path(__file__).with_name(f"format_{number}") for number in (1, 2))


def opened(stored):
    return arena.load(shutil.copytree(stored / "run", "run"))


@pytest.fixture
def run():
    return opened(FORMAT_1)


@pytest.mark.parametrize(
    "file",
    [*sorted(FORMAT_1.glob("*.csv")), *sorted(FORMAT_2.glob("*.csv"))],
    ids=lambda file: "/".join(file.parts[-2:]),
)
def test_the_tables_are_what_they_were(file):
    expected = pd.read_csv(file)
    getattr(opened(file.parent), file.stem).to_csv("read.csv", index=False)
    pd.testing.assert_frame_equal(pd.read_csv("read.csv")[expected.columns], expected)


def test_format_2_keeps_its_map_its_late_entry_and_a_renamed_entrys_fault():
    run = opened(FORMAT_2)
    assert "class/renamed.py:10" in statuses(run)["renamed"]
    assert rows_of(run.replay(0, "late", map="level")) == rows_of(run.turns, wumpus="late", map="level")


def test_format_1_gives_reports(run):
    status = run.leaderboard.set_index("wumpus")["status"]
    assert status["smell(radius=2)+standard"] == "ok"
    assert "unknown node 'Serch'" in status["misspelt"] and "ZeroDivisionError" in status["careless"]
    games, roots = pd.read_csv(FORMAT_1 / "games.csv"), run.nodes.query("node == 0 and role == 'wumpus'")
    assert run.summary["captured"].sum() == (games["outcome"] == "captured").sum()
    duels = "wumpus == 'smell(radius=2)+standard' and teams == '1v1'"
    assert roots.query(duels)["visits"].sum() == games.query(duels)["turns"].sum()


def test_format_1_holds_the_text_of_its_entries(run):
    [tree] = run.folder.manifest.wumpuses["careless"].trees
    assert "import habits" in tree.file.text and tree.neighbours["habits"].text == "PATIENCE = 6\n"


def test_format_1_replays(run):
    game = run.replay(1, "careless", teams="2v2", trust=True)
    recorded = run.turns.query("wumpus == 'careless' and teams == '2v2' and game == 1")
    assert len(game) and game.astype(str).to_numpy().tolist() == recorded.astype(str).to_numpy().tolist()


def test_under_fog_format_1_leaves_fogged_blank(run):
    manifest = run.path / "run.json"
    manifest.write_text(manifest.read_text().replace('"fog": null', '"fog": 2'))
    assert not run.nodes["fogged"].any() and arena.load("run").nodes["fogged"].isna().all()


def test_format_1_resumes_with_more_games_and_an_entry_under_a_new_name(run, write):
    [tree] = run.folder.manifest.wumpuses["careless"].trees
    for name, file in ("careless", tree.file), ("habits", tree.neighbours["habits"]):
        write(f"class/ann/{name}.py", file.text)
    settings = {"wumpuses": ["smell(radius=2)+standard", "class", "chaser"], "grids": 4, "teams": ["1v1", "2v2"]}
    settings |= {"games": 50, "max_turns": 8, "record": 2}
    files = {path: path.read_bytes() for path in run.path.glob("*/*.parquet")}
    resumed, fresh = arena.tournament(**settings, out="run", resume=True), arena.tournament(**settings)
    assert_same_tables(resumed, fresh, but="capture_cells")
    # Format 1 counted no cells, and a count over the later games alone would be wrong.
    assert rows_of(resumed.capture_cells) == rows_of(fresh.capture_cells, wumpus="chaser") != []
    assert len(files) == 3 and all(path.read_bytes() == content for path, content in files.items())
