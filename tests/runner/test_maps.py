"""A run stores its maps, and names each matchup by its own."""

from pathlib import Path

import pandas as pd
import pytest

import arena
from arena import InputError
from arena.board.walled import Walled
from arena.runner import preparation
from tests.runner.helpers import LEVEL, assert_same_tables, play, rows_of

ON_LEVEL = {"wumpuses": "standard", "hunters": "thief", "maps": "level.txt", "grids": None, "fog": 1}


@pytest.fixture(autouse=True)
def level(write):
    write("level.txt", LEVEL)
    write("twin.txt", LEVEL)


def test_tables_name_the_map_and_the_way_out(cli):
    run = play(**ON_LEVEL | {"grids": 7, "maps": ["level.txt", "twin.txt"]}, out="run")
    Path("level.txt").unlink()
    stored = arena.load("run")
    assert_same_tables(stored, run)
    for table in stored.games, stored.captures, stored.turns:
        assert list(table)[:6] == ["wumpus", "hunter", "grid", "teams", "map", "game"]
    exits = stored.games.query("outcome == 'exited'")
    assert set(exits["map"]) == {"level", "twin"} and exits["capture_time"].isna().all()
    assert len(exits) == stored.summary["exited"].sum()
    assert rows_of(stored.replay(2, map="level")) == rows_of(stored.turns, map="level", game=2)
    cli("export", "run", "games", "out.parquet", "--map", "level")
    assert rows_of(pd.read_parquet("out.parquet")[["map", "game"]]) == [["level", str(game)] for game in range(40)]
    assert "map" not in play(wumpuses="standard").games


def test_captures_are_counted_where_the_moves_show_them():
    run = arena.load(play(**ON_LEVEL | {"teams": "2v2", "record": "all", "games": 300}).path)
    grabs = run.turns.query("caught").groupby(["x", "y"]).size()
    assert len(grabs) > 3 and run.capture_cells.set_index(["x", "y"])["captures"].to_dict() == grabs.to_dict()


def test_a_grid_and_a_map_that_share_no_matchup(cli):
    play(**ON_LEVEL | {"grids": 5}, out="run")
    result = cli("replay", "run", "--game", 0, "--map", "level", "--grid", 5)
    assert result.exit_code == 2 and "no matchup has both" in result.stderr


def test_a_late_map_plays_alone_and_a_redrawn_one_needs_update(write, games_played):
    both = ON_LEVEL | {"maps": ["twin.txt", "level.txt"]}
    play(**ON_LEVEL, out="run")
    write("level.txt", LEVEL.lower().replace("\n", " \r\n"))
    games_played.clear()
    run = play(**both, out="run", resume=True)
    assert games_played == {"standard": list(range(40))}
    assert_same_tables(run, play(**both))
    write("level.txt", LEVEL.replace("#.##", "####"))
    with pytest.raises(InputError, match="the map level has changed"):
        play(**both, out="run", resume=True)
    assert_same_tables(play(**both, out="run", update=True), play(**both))


def test_a_large_map_says_once_that_its_walks_are_being_measured(write, monkeypatch, capsys):
    monkeypatch.setattr(preparation, "CELLS_SLOW_TO_MEASURE", 8)
    monkeypatch.setattr(Walled, "table_path", lambda _, kind: Path(f"new.{kind}").absolute())
    write("yard.txt", ".#...\n...#.\n")
    for is_first in True, False:
        arena.evaluate(wumpuses="chaser", maps="yard.txt", games=2)
        assert ("Measuring every walk on the map yard" in capsys.readouterr().err) == is_first
