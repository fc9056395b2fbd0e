import pandas as pd
import pytest

import arena
from arena.errors import InputError
from arena.store import tables
from arena.store.selection import Selection

MATCHUP = ["wumpus", "hunter", "grid", "teams"]
GAME = [*MATCHUP, "game"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = {"wumpuses": ["standard", "chaser"], "teams": ["1v1", "2v3"], "grids": 6, "max_turns": 12}
    return arena.tournament(**settings, games=9000, record=40, out=tmp_path_factory.mktemp("tables") / "run")


def test_games_are_in_order_of_matchup_and_number(run):
    assert len(list(run.folder.blocks())) > 1
    assert run.games["game"].tolist() == list(range(9000)) * 4
    assert run.games[MATCHUP][::9000].to_numpy().tolist() == run.summary[MATCHUP].to_numpy().tolist()


def test_only_a_captured_game_has_a_capture_time(run):
    captured, escaped = (run.games.query(f"outcome == '{outcome}'") for outcome in ("captured", "escaped"))
    assert len(captured) and (captured["capture_time"] == captured["turns"]).all()
    assert len(escaped) and escaped["capture_time"].isna().all() and (escaped["turns"] == 12).all()


def test_captures_add_up_to_the_games(run):
    found = run.captures.groupby(GAME, observed=True, sort=False)["turn"].agg(["size", "max"]).reset_index()
    games = run.games.query("captures > 0").reset_index(drop=True)
    assert found["size"].tolist() == games["captures"].tolist()
    assert ((found["max"] == games["turns"]) | (games["outcome"] == "escaped")).all()


def test_captures_are_the_logged_grabs_in_the_order_played(run):
    grabs = run.turns.query("caught")[[*GAME, "turn", "agent", "target"]]
    assert grabs.to_numpy().tolist() == run.captures.query("game < 40").to_numpy().tolist()


def test_only_held_moves_have_no_node(run):
    assert set(run.turns["game"]) == set(range(40))
    assert run.turns["node"].isna().any()
    assert (run.turns["node"].isna() == (run.turns["action"] == "Held")).all()


@pytest.mark.parametrize("table", tables.SCHEMAS)
def test_a_selection_is_those_rows_of_the_whole(run, table):
    selection = Selection(wumpuses=["chaser"], teams=["2v3"], games=[3, 8999])
    part = tables.data_frame(run.folder, table, tables.pieces(run.folder, table, selection))
    whole = getattr(run, table).query("wumpus == 'chaser' and teams == '2v3' and game in (3, 8999)")
    assert len(part) and part.to_csv(index=False) == whole.to_csv(index=False)


def test_rows_are_the_same_when_memory_is_short(run, monkeypatch):
    monkeypatch.setattr(tables, "ROWS_IN_MEMORY", 1)
    pd.testing.assert_frame_equal(arena.load(run.path).games, run.games)


def test_a_game_outside_the_run_is_refused(run):
    with pytest.raises(InputError, match="its games are 0 to 8,999"):
        tables.pieces(run.folder, "games", Selection(games=[9000]))


def test_empty_tables_keep_their_columns():
    run = arena.tournament(wumpuses="standard", games=3, max_turns=1, record=0)
    for name in "turns", "captures":
        assert getattr(run, name).empty and list(getattr(run, name)) == tables.schema_of(run.folder, name).names
