"""By default a run records its first 100 games only where that is cheap, and says so."""

import pandas as pd
import pytest

import arena
from arena.runner import recording
from tests.runner.helpers import WANDERER, scripted, stored_bytes

# Without hold, parity keeps these two apart for ever.
ENDLESS = {"wumpuses": "stalker", "grids": 8, "hold": False, "start": "0,0 0,3", "games": 100}


def recorded(run):
    return run.turns.groupby("wumpus", observed=True)["game"].nunique().to_dict()


def test_short_games_are_all_recorded_whatever_the_turn_limit(capsys):
    settings = {"wumpuses": ["standard", "chaser"], "grids": 5, "games": 150, "max_turns": 10**7}
    pd.testing.assert_frame_equal(arena.tournament(**settings).turns, arena.tournament(**settings, record=100).turns)
    assert "kept" not in capsys.readouterr().err


def test_long_games_are_recorded_while_they_fit(capsys):
    run = arena.tournament(**ENDLESS, max_turns=100_000)
    assert run.turns["game"].unique().tolist() == [0, 1, 2, 3, 4] and len(run.turns) == 10**6
    assert "Turns were kept for the first 5 of each matchup's 100 games, to save" in capsys.readouterr().err


def test_an_explicit_number_is_honoured():
    assert recorded(arena.tournament(**ENDLESS, max_turns=100_000, record=7)) == {"stalker": 7}


def test_a_large_sweep_records_only_what_could_not_be_replayed_safely(write, cli):
    flags = "-w", "short_sighted(sight=1..70)", "-w", write("mine.py", scripted()), "--grid", 4, "--games", 40
    result = cli("tournament", *flags, "--out", "run")
    assert recorded(run := arena.load("run")) == {"mine": 40} and "first 0 to 40" in result.stdout
    assert len(run.replay(3, "short_sighted(sight=9)")) and len(run.replay(3, "mine"))


def test_a_large_class_records_some_games_of_every_entry(write):
    for student in range(65):
        write(f"class/{student}.yaml", WANDERER)
    games = recorded(arena.tournament(wumpuses="class", games=100))
    assert len(games) == 65 and 2 <= min(games.values()) <= max(games.values()) < 100


def test_past_256_matchups_only_python_is_recorded(write):
    for student in range(64):
        write(f"class/{student}.yaml", WANDERER)
    write("class/mine.py", scripted())
    run = arena.tournament(wumpuses="class", grids=[3, 4, 5, 6], games=2)
    assert recorded(run) == {"mine": 2} and len(run.replay(1, "7", grid=4))


@pytest.mark.parametrize("first_games", [3, 30])
def test_the_bound_depends_on_neither_workers_nor_resuming(monkeypatch, first_games):
    monkeypatch.setattr(recording, "MOVES_BY_MATCHUPS", {2: 500})
    settings = {"wumpuses": "standard", "grids": 5, "games": 900}
    whole = arena.tournament(**settings, workers=1)
    assert 3 < recorded(whole)["standard"] < 30 and len(whole.turns) <= 500
    assert stored_bytes(arena.tournament(**settings, workers=3)) == stored_bytes(whole)
    arena.tournament(**settings | {"games": first_games}, out="run")
    assert arena.tournament(**settings, out="run", resume=True).turns.equals(whole.turns)


def test_a_game_that_was_not_recorded_needs_trust(write, monkeypatch):
    monkeypatch.setattr(recording, "MOVES_IN_PYTHON", 0)
    monkeypatch.setattr(recording, "MOVES_OF_USERS_CODE", {1: 300})
    monkeypatch.setattr(recording, "MOVES_BY_MATCHUPS", {2: 0})
    run = arena.load(arena.tournament(wumpuses=write("mine.py", scripted()), engine="python", grids=4, games=50).path)
    count = recorded(run)["mine"]
    assert len(run.replay(count - 1)) and count < 32
    with pytest.raises(arena.InputError, match="was not recorded"):
        run.replay(count)
