"""A run that was cut short, damaged or added to ends with the tables of one that was played whole."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import arena
from arena import InputError, Search, Wait
from arena.runner import disk
from arena.store.folder import RunFolder, locked
from tests.runner import kill_at_moments
from tests.runner.helpers import (
    SMALL,
    WANDERER,
    assert_same_tables,
    is_gone,
    play,
    scripted,
    start_command,
    statuses,
    stored_bytes,
    wait_until,
)

THREE_BLOCKS = {"wumpuses": ["standard", "chaser"], "grids": 4, "games": 9000, "record": 5}


def test_a_kill_at_twenty_seeded_moments_is_resumed_to_the_same_tables():
    whole = play(**THREE_BLOCKS)
    fresh, extended = [f"fresh_{n}" for n in range(13)], [f"extended_{n}" for n in range(9)]
    smaller = play(**THREE_BLOCKS | {"wumpuses": "chaser", "games": 6000})
    for folder in extended:
        shutil.copytree(smaller.path, folder)
    orders = json.dumps([SMALL | THREE_BLOCKS, [fresh, extended]])
    subprocess.run([sys.executable, kill_at_moments.__file__, orders], check=True)
    saved = set()
    for folder in fresh[1:] + extended[1:]:
        saved.add(RunFolder.open(folder).games_played if Path(folder, "run.json").exists() else None)
        run = play(**THREE_BLOCKS, out=folder, resume=True)
        assert_same_tables(run, whole)
        assert stored_bytes(run) == stored_bytes(whole if folder in fresh else arena.load(extended[0]))
    assert {0, 4096, 8192} <= saved


def test_ctrl_c_gives_a_partial_report_and_ends_the_workers(write):
    stalls = "while self.count == 20 and self.me.x == self.me.y == 0 and os.path.exists('stall'): open('stalled', 'w')"
    entry = write("slow.py", scripted(stalls))
    flags = "-w", entry, "--grid", 5, "--games", 400, "--max-turns", 30, "--record", 3, "--out", "run", "--seed", 1
    Path("stall").touch()
    command = start_command(*flags, "--time-limit", 1000, start_new_session=True)
    wait_until(lambda: Path("stalled").exists() and any(Path("run/games").glob("*.parquet")))
    workers = psutil.Process(command.pid).children(recursive=True)
    os.killpg(command.pid, signal.SIGINT)
    out, err = command.communicate(timeout=60)
    assert command.returncode == 1 and "partial" in out and "--resume" in err and "Traceback" not in err
    assert workers and all(map(is_gone, workers))
    assert 0 < arena.load("run").summary["games"][0] < 400 and Path("run/summary.csv").exists()
    Path("stall").unlink()
    settings = {"wumpuses": entry, "games": 400, "seed": 1}
    assert_same_tables(play(**settings, out="run", resume=True), play(**settings))


def test_no_worker_outlives_a_killed_command_even_one_that_holds_the_interpreter(write):
    entry = write("stuck.py", scripted("open('stuck', 'w'); sum(range(10**15))"))
    command = start_command("-w", entry, "--time-limit", 1000)
    wait_until(Path("stuck").exists)
    workers = psutil.Process(command.pid).children(recursive=True)
    command.kill()
    command.communicate(timeout=60)
    assert len(workers) >= 2
    wait_until(lambda: all(map(is_gone, workers)), patience=20)


def test_a_write_that_fails_as_on_a_full_disk(cli):
    flags = ["tournament", "-w", "standard", "--games", 100_000, "--record", 0, "--out", "run"]
    whole = arena.tournament(wumpuses="standard", games=100_000, record=0)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        result = cli(*flags)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert result.exit_code == 1 and "too large" in result.stderr and "--resume" in result.stderr
    assert 0 < RunFolder.open("run").games_played < 100_000 and not list(Path("run").rglob("*.unfinished"))
    assert cli(*flags, "--resume").exit_code == 0
    assert stored_bytes(arena.load("run")) == stored_bytes(whole)


def test_a_run_that_cannot_fit_says_so_before_it_starts(cli):
    result = cli("tournament", "-w", "standard", "--games", 10**15, "--out", "run")
    assert result.exit_code == 2 and "can't fit on the disk" in result.stderr and not Path("run").exists()


@pytest.fixture
def small_disk(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=5_000_000)
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda _: usage)


def test_a_run_whose_first_blocks_show_that_it_cannot_fit_stops_there(cli, small_disk):
    result = cli("tournament", "-w", "standard", "--games", 8_000_000, "--out", "run")
    assert result.exit_code == 1 and "can't fit on the disk" in result.stderr
    assert 0 < RunFolder.open("run").games_played < 500_000


def test_a_recording_is_refused_before_play_if_its_games_are_too_long(cli, small_disk):
    flags = "tournament", "--grid", 4, "--games", 100, "--record", 100, "--max-turns", 100_000, "--out", "run"
    result = cli(*flags, "-w", "stalker", "--no-hold", "--start", "0,0 0,3")
    assert result.exit_code == 2 and "can't fit on the disk" in result.stderr and not Path("run").exists()
    assert cli(*flags, "-w", "standard").exit_code == 0 and arena.load("run").turns["game"].nunique() == 100


def test_more_games_and_late_entries_play_only_what_is_missing(games_played):
    larger = {"wumpuses": ["standard", "tracker"], "teams": ["1v1"], "games": 70, "record": 50}
    whole = play(**larger)
    play(wumpuses="tracker", games=40, record=50, out="run")
    games_played.clear()
    assert_same_tables(play(**larger, out="run", resume=True), whole)
    assert games_played == {"standard": list(range(70)), "tracker": list(range(40, 70))}
    games_played.clear()
    assert_same_tables(play(**larger, out="run", resume=True), whole)
    assert not games_played


def test_a_page_is_written_again_only_when_it_would_be_out_of_date(write):
    play(wumpuses="standard", out="run")
    page = Path(write("run/report.html", "of 40 games"))
    play(wumpuses="standard", out="run", resume=True)
    assert page.read_text() == "of 40 games"
    play(wumpuses="standard", games=41, out="run", resume=True)
    assert "<html" in page.read_text(encoding="utf-8")


def test_late_teams_grids_and_hunters():
    larger = {"wumpuses": "standard", "hunters": ["still", "random"], "teams": ["2v2", "1v1"], "grids": [5, 6]}
    play(wumpuses="standard", out="run")
    assert_same_tables(play(**larger, out="run", resume=True), play(**larger))


def test_a_mended_file_and_a_namesake_join_a_folders_run(write):
    write("class/ann/tree.yaml", WANDERER)
    write("class/cat.yaml", "tree: Serch")
    play(wumpuses="class", out="run")
    write("class/bob/tree.yaml", "tree: Wait")
    write("class/cat.yaml", "tree: Search")
    run = play(wumpuses="class", out="run", resume=True)
    assert statuses(run) == dict.fromkeys(("ann/tree", "bob/tree", "cat"), "ok")
    assert_same_tables(run, play(wumpuses="class"))


def test_a_stopped_entry_stays_stopped(write, games_played):
    entry = write("dies.py", scripted("os._exit(1)"))
    play(wumpuses=entry, out="run")
    games_played.clear()
    run = play(wumpuses=entry, games=100, out="run", resume=True)
    assert not games_played and run.summary["errors"].tolist() == [100]


@pytest.mark.parametrize(
    "change, words",
    [
        ({"seed": 1}, "seed was 0 and is now 1"),
        ({"max_turns": 9}, "max_turns was 30 and is now 9"),
        ({"hold": False}, "hold was true and is now false"),
        ({"fog": 2}, "fog was not set and is now 2"),
        ({"start": "0,0 1,1"}, "start was not set"),
        ({"record": "all"}, "record was 3 and is now all"),
        ({"games": 10}, "40 games have been played, and games is now only 10"),
        ({"grids": 6}, "grids no longer has 5"),
        ({"hunters": "still"}, "the hunter random is no longer entered"),
    ],
)
def test_a_changed_setting_is_refused_by_name(change, words):
    before = stored_bytes(run := play(wumpuses="standard", out="run"))
    with pytest.raises(InputError, match=words):
        play(**{"wumpuses": "standard"} | change, out="run", resume=True)
    assert stored_bytes(run) == before


def test_changed_files_are_refused_by_name(write):
    files = {"a.yaml": WANDERER, "b.py": scripted(), "c.py": scripted(top="import kit"), "nodes.py": ""}
    files |= {"kit/__init__.py": "from . import tools", "kit/tools.py": "X = 1"}
    for name, text in files.items():
        write(name, text)
    settings = {"wumpuses": ["a.yaml", "b.py", "c.py"], "nodes": "nodes.py", "out": "run", "resume": True, "games": 1}
    play(**settings)
    for name in "nodes.py", "b.py", "kit/tools.py":
        write(name, files[name] + "\nY = 2")
    with pytest.raises(InputError, match=r"a has changed \(its node.*b has changed \(b\.py.*c has changed \(kit/tools"):
        play(**settings)


def test_a_changed_function_is_refused_but_one_defined_again_is_not():
    def entry(kind):
        return lambda me, target: kind(me)

    play(wumpuses=entry(Search), out="run")
    assert len(play(wumpuses=entry(Search), games=50, out="run", resume=True).games) == 50
    with pytest.raises(InputError, match="has changed"):
        play(wumpuses=entry(Wait), games=50, out="run", resume=True)


def test_with_no_folder_named_it_starts_then_finds_then_refuses():
    first = play(wumpuses="standard", resume=True)
    other = play(wumpuses="chaser", resume=True)
    assert play(wumpuses="standard", games=50, resume=True).path == first.path != other.path
    next(Path(first.path, "games").iterdir()).unlink()
    with pytest.raises(InputError, match="seed was 0"):
        play(wumpuses="standard", games=50, seed=1, resume=True)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("table", ["games", "turns"])
@pytest.mark.parametrize("damage", [flip_a_bit, lambda path: os.truncate(path, 100), Path.unlink])
def test_a_damaged_file_is_never_counted_and_is_played_again(games_played, table, damage):
    before = stored_bytes(play(**THREE_BLOCKS, out="run"))
    damage(min(Path("run", table).iterdir()))
    if (table, damage) == ("games", Path.unlink):
        assert arena.load("run").games.empty
    else:
        with pytest.raises(InputError, match="damaged"):
            getattr(arena.load("run"), table)
    games_played.clear()
    assert stored_bytes(play(**THREE_BLOCKS, out="run", resume=True)) == before
    assert games_played == {"standard": list(range(4096)), "chaser": list(range(4096))}


def test_two_cannot_write_one_run():
    before = stored_bytes(run := play(wumpuses="standard", out="run"))
    with locked(Path("run")), pytest.raises(InputError, match="another process is writing this run"):
        play(wumpuses="standard", games=99, out="run", resume=True)
    assert stored_bytes(run) == before


def test_an_entry_that_has_played_with_a_java_spelling_resumes(write, monkeypatch):
    entry = write("old.py", scripted().replace("    def moves", "    def getAction(self): pass\n    def moves"))
    play(wumpuses="standard", out="run")
    with pytest.raises(arena.InputError, match="ours is get_action"):
        play(wumpuses=entry, out="run", update=True)
    with monkeypatch.context() as patch:  # to store it, as a release that let it pass did
        patch.setattr("arena.runner.resume.stored_runs._texts", lambda _: None)
        play(wumpuses=entry, out="run", update=True)
    assert play(wumpuses=entry, games=50, out="run", resume=True).summary["games"].tolist() == [50]
