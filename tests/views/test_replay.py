import gc
import json
import os
import pty
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.entries import roster
from arena.explain import replay
from arena.explain.episode import Episode
from arena.views.terminal import replay as replay_terminal
from tests.views.runs import AWKWARD, AWKWARD_TREE, BOOM, TELLTALE, cut_short, play


def rows(table):
    return table.astype(object).reset_index(drop=True)


def episode(run, game):
    return Episode(
        run.folder.manifest, [replay.replay_game(run.folder, key, game) for key in run.folder.manifest.matchups]
    )


@pytest.fixture
def mark(write):
    """Made whenever the Python entry of the run is run."""
    mark = Path("ran").absolute()
    play(write("mine.py", TELLTALE.format(mark=str(mark))), record=2)
    mark.unlink()
    return mark


@pytest.mark.parametrize("most_in_python", [replay.MOST_MOVES_IN_PYTHON, 0])
def test_an_unrecorded_game_has_the_turns_that_a_recording_has(write, monkeypatch, most_in_python):
    monkeypatch.setattr(replay, "MOST_MOVES_IN_PYTHON", most_in_python)
    entries = write("mine.yaml", "tree: {if: IsColocated, then: Grab, else: {choose: [Search, MoveToward]}}"), "stalker"
    settings = {"teams": ["1v1", "2v2"], "fog": 3, "seed": 9}
    recorded = play(*entries, **settings, record="all", out="recorded").turns
    play(*entries, **settings, record=0)
    Path("mine.yaml").unlink()
    run = arena.load("run")
    pd.testing.assert_frame_equal(rows(run.replay(game=7)), rows(recorded[recorded.game == 7]))
    chosen = recorded.query("game == 7 and wumpus == 'stalker' and teams == '2v2'")
    pd.testing.assert_frame_equal(rows(run.replay(game=7, wumpus="stalker", teams="2v2")), rows(chosen))


def test_the_terminal_gives_each_move_and_its_reason(cli):
    play("standard", hunters=["still"], grids=[3], start="0,0 2,0")
    lines = [" ".join(line.split()) for line in cli("replay", "run", "--game", 5).stdout.splitlines()]
    assert "w + X" in lines
    assert "1 Wumpus 0,0 → 1,0 MoveToward IsVisible yes, IsColocated no" in lines
    assert "2 Hunter at 2,0 Held" in lines
    assert "3 Wumpus at 2,0 Grab, catches Hunter IsVisible yes, IsColocated yes" in lines
    assert lines[-1] == "Result: standard caught the hunter on turn 3. Played again; it ends as the run stored it."


def test_the_way_into_a_state_is_traced():
    moves = episode(play("stalker", hunters=["coward"], grids=[10], start="0,0 3,3", max_turns=300), 1).sides[0].moves
    dx, dy = ((moves[axis].shift(-1) - moves[axis]).abs() for axis in "xy")
    on_sight, keep, give_up = 1, 3, 4
    expected = (dx + dy <= 4).map({True: keep, False: give_up}).where(dx * dy > 0, on_sight)
    decisions = ~moves.is_hunter & dx.notna()
    assert moves.entered[decisions].tolist() == expected[decisions].tolist()
    assert set(expected[decisions]) == {on_sight, keep, give_up}


def test_two_wumpuses_open_at_their_first_difference(cli, write):
    chase = "{if: IsColocated, then: Grab, else: MoveToward}"
    write("idler.yaml", f"tree: {{if: Every(9), then: Wait, else: {chase}}}")
    write("twin.yaml", f"tree: {{if: IsWithin(99), then: {chase}, else: Wait}}")
    play("chaser", "idler.yaml", "twin.yaml", hunters=["still"], grids=[20], start="0,0 19,0")
    output = cli("replay", "run", "--game", 0, "-w", "chaser", "-w", "idler").stdout
    assert "They first differ on turn 9." in output
    assert [" ".join(line.split()) for line in output.splitlines() if "▶" in line] == [
        "▶ 9 Wumpus 8,0 → 9,0 MoveToward at 8,0 Wait"
    ]
    assert "same decisions throughout" in cli("replay", "run", "--game", 0, "-w", "chaser", "-w", "twin").stdout


def test_a_long_game_is_shown_in_parts(cli, monkeypatch):
    monkeypatch.setattr(replay_terminal, "MOST_MOVES", 20)
    play("wanderer", grids=[10_000], games=1)
    assert "Turns 1 to 10 of 60" in cli("replay", "run", "--game", 0).stdout
    assert "Turns 55 to 60 of 60" in cli("replay", "run", "--game", 0, "--from", 55).stdout


def test_a_replay_that_differs_from_the_run_says_so(cli):
    play("chaser", hunters=["still"], start="0,0 2,0")
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["settings"]["start"] = [[0, 0], [4, 0]]
    Path("run/run.json").write_text(json.dumps(manifest))
    result = cli("replay", "run", "--game", 0)
    assert result.exit_code == 1
    assert "then: chaser caught the hunter on turn 3; now: chaser caught the hunter on turn 5" in result.stdout
    with pytest.warns(UserWarning, match="differs from the game that the run stored"):
        arena.load("run").replay(game=0)


def test_under_other_rules_only_recorded_games_are_shown(cli, monkeypatch):
    play("chaser", record=1)
    monkeypatch.setattr(replay, "RULES_VERSION", 2)
    assert "Read from the run's recorded turns" in cli("replay", "run", "--game", 0).stdout
    assert "rules version 1" in cli("replay", "run", "--game", 1).stderr


def test_a_partial_run_replays_games_that_it_never_reached(cli):
    cut_short(play("chaser"), 50)
    assert "no stored result to check" in cli("replay", "run", "--game", 49).stdout


def test_stored_python_runs_only_when_trusted(cli, mark):
    run = arena.load("run")
    assert "Read from the run's recorded turns" in cli("replay", "run", "--game", 1).stdout
    assert run.replay(game=1).caught.sum() == 1
    refusal = cli("replay", "run", "--game", 2, input="y\n")
    assert refusal.exit_code == 2
    assert "--yes" in refusal.stderr
    with pytest.raises(arena.InputError, match="trust=True"):
        run.replay(game=2)
    assert not mark.exists()
    for allowed in (
        lambda: cli("replay", "run", "--game", 2, "--yes"),
        lambda: run.replay(game=2, trust=True),
        lambda: arena.Run(run.folder, trusted=True).replay(game=2),
    ):
        allowed()
        mark.unlink()


@pytest.mark.parametrize(("answer", "runs"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_is_asked_first(mark, answer, runs):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [sys.executable, "-m", "arena", "replay", "run", "--game", "2"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert "runs the Python that the run stored for mine" in result.stderr
    assert (mark.exists(), result.returncode == 0) == (runs, runs)


def test_a_game_that_ended_in_an_error_shows_its_fault(cli, write):
    play(write("boom.py", BOOM))
    fault = "boom failed in Boom: boom.py:5: ZeroDivisionError"
    assert fault in cli("replay", "run", "--game", 0).stdout
    assert "did not store this game's error" in cli("replay", "run", "--game", 4).stdout
    assert fault in cli("replay", "run", "--game", 4, "--yes").stdout


def test_a_game_that_hung_does_not_hang_its_replay(cli, write):
    play(
        write("stuck.py", BOOM.replace("return ANY", "while self.me.turn == 2: pass\n            return ANY")),
        time_limit=1,
    )
    result = cli("replay", "run", "--game", 0, "--yes", "--time-limit", 1)
    assert result.exit_code == 0
    assert "ran past the time limit of 1 s" in result.stdout


def test_names_stay_text(cli, write):
    play(write(f"{AWKWARD}.yaml", AWKWARD_TREE), "chaser")
    output = cli("replay", "run", "--game", 0, "-w", AWKWARD, "-w", "chaser").stdout
    assert output.count(AWKWARD) == 4


def test_bad_input_is_named(cli, write):
    write("class/empty.yaml", "")
    play("standard", "chaser", "smell", "class")
    for arguments, cause in [
        (["--game", 12], "its games are 0 to 11"),
        (["--game", -1], "game must be"),
        (["--game", 0, "-w", "chasr"], "did you mean 'chaser'"),
        (["--game", 0, "-w", "empty"], "empty played no game"),
        (["--game", 0, "--grid", 7], "unknown grid"),
        (["--game", 0, "--from", 61], "past the game's end"),
        (["--game", 0, "-w", "standard", "-w", "chaser", "-w", "smell"], "or two"),
        (["--game", 0, "--html", "run/run.json"], "only one named *.html"),
    ]:
        result = cli("replay", "run", *arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_the_way_into_a_state_is_kept_when_read_or_played_in_either_engine(cli, write, monkeypatch):
    write("mine.py", "from arena import IsVisible\n\nclass Sees(IsVisible):\n    pass")
    tree = roster.wumpuses()["stalker"].read_text().replace("IsVisible", "Sees")
    play(write("mine.yaml", tree), nodes=["mine.py"], hunters=["coward"], teams=["2v2"], games=3)
    read, played = (cli("replay", "run", "--game", 2, *trust).stdout.splitlines() for trust in ([], ["--yes"]))
    monkeypatch.setattr(replay, "MOST_MOVES_IN_PYTHON", 0)
    assert cli("replay", "run", "--game", 2, "--yes").stdout.splitlines() == played
    assert "Read from the run's recorded turns" in read[-1]
    assert read[:-1] == played[:-1]
    assert any('Sees yes, ChangeState("chase"), IsColocated' in line for line in read)


@pytest.mark.parametrize("entry", ["wanderer", "mine.py"])
def test_a_long_game_is_kept_on_disk_and_read_in_parts(write, monkeypatch, tmp_path, entry):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(replay, "MOST_MOVES_IN_PYTHON", 0)
    write("mine.py", BOOM.replace("self.me.turn - 3", "id(self)"))
    run = play(entry, hunters=["still"], grids=[10_000], games=1, max_turns=70_000, record=0, engine="auto")
    found = replay.replay_game(run.folder, run.folder.manifest.matchups[0], 0, trust=True)
    (spool,) = tmp_path.glob("arena-moves-*")
    assert spool.stat().st_size
    (side,) = Episode(run.folder.manifest, [found], first=69_991).sides
    assert side.moves["turn"].tolist() == sorted(2 * [*range(69_991, 70_001)])
    assert side.opening.cells[0] == tuple(side.moves.loc[0, ["x", "y"]])
    del found, side
    gc.collect()
    assert not spool.exists()


def test_a_map_is_drawn_with_its_view_and_an_exit_is_told(cli, write):
    write("watcher.yaml", "eyes: {angle: 90}\ntree: Wait")
    play("watcher.yaml", hunters=["thief"], grids=None, maps=[write("hall.txt", "W....HE\n.#....#\n...A..#")])
    lines = [line.rstrip() for line in cli("replay", "run", "--game", 0, "--from", 1).stdout.splitlines()]
    assert lines[3:6] == ["W:· · · · H E", ": ##· · · · ##", ": : · A · · ##"]
    assert "Leave, leaves by the exit" in lines[-3]
    assert lines[-1].startswith("Result: the hunter got away from watcher by an exit on turn 2.")


def test_an_escape_is_the_hunters(cli):
    play("wanderer", grids=[99], teams=["1v1", "1v2"])
    assert "Result: the hunter escaped from wanderer after 60 turns." in cli("replay", "run", "--game", 0).stdout
    assert "Result: 2 of 2 hunters escaped from" in cli("replay", "run", "--game", 0, "--teams", "1v2").stdout
