"""Rows depend on the settings and the entries alone."""

import os
import shutil
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import arena.agents
import arena.configs
import pytest

import arena
from arena import InputError
from arena.api.tournament import run_request
from arena.game.log import MOVES_PER_PIECE
from arena.progress import Progress
from arena.runner import disk, schedule
from arena.runner.tournament import play_tournament
from arena.sandbox import pool
from arena.settings.request import make_request
from tests.runner.helpers import assert_same_tables, play, rows_of, scripted, statuses, stored_bytes

TEAMS = {"wumpuses": ["standard", "tracker"], "hunters": "coward", "teams": ["1v1", "2v3"], "games": 150}
DEFINITIONS = """
import multiprocessing, arena
from arena import DecisionNode, Grab, IsColocated, MoveToward, Search
multiprocessing.set_start_method("spawn")
REACH = 2
class Near(DecisionNode):
    def is_true(self):
        return abs(self.me.x - self.target.x) + abs(self.me.y - self.target.y) <= REACH
def near(me, target):
    roam = Near(me, target, if_true=MoveToward(me, target), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=roam)
print("started")
arena.tournament(wumpuses=near, grids=5, games=40, max_turns=30, record=3, out="run", engine=ENGINE)
"""
AS_A_NOTEBOOK = f"""
import linecache
cell = {DEFINITIONS.replace("ENGINE", "'auto'")!r}
linecache.cache["<cell 1>"] = len(cell), None, cell.splitlines(keepends=True), "<cell 1>"
exec(compile(cell, "<cell 1>", "exec"))
"""
NEAR = "tree: {if: IsColocated, then: Grab, else: {if: IsWithin(2), then: MoveToward, else: Search}}"


def test_the_workers_change_no_byte():
    many = TEAMS | {"games": 9000}
    assert stored_bytes(play(**many, workers=1)) == stored_bytes(play(**many, workers=5))


def test_the_engine_and_the_sizes_of_chunks_and_blocks_change_no_row(monkeypatch):
    usual = play(**TEAMS)
    assert_same_tables(play(**TEAMS, engine="python"), usual)
    for name, size in {
        "FIRST_COMPILED_BLOCK": 7,
        "FEWEST_COMPILED_GAMES": 1,
        "CHUNK_ROWS": 11,
        "CHUNK_MOVES": 1,
    }.items():
        monkeypatch.setattr(schedule, name, size)
    assert_same_tables(play(**TEAMS), usual)


def test_other_entries_change_no_row(write):
    alone, among = play(wumpuses="tracker"), play(wumpuses=[write("a.py", scripted()), "tracker", "standard"])
    assert rows_of(among.games, wumpus="tracker") == rows_of(alone.games)


def test_the_python_engine_plays_in_as_many_processes_as_there_are_workers(write):
    # Neither process can finish a decision until the other has begun one.
    meet = "open(f'pids/{os.getppid()}', 'w')\nwhile len(os.listdir('pids')) < 2: time.sleep(0.01)"
    Path("pids").mkdir()
    assert statuses(play(wumpuses=write("meet.py", scripted(meet)), workers=2, time_limit=60)) == {"meet": "ok"}
    assert len(list(Path("pids").iterdir())) == 2


def test_tree_files_on_the_compiled_engine_start_no_process(monkeypatch):
    monkeypatch.setattr(pool, "Supervisor", None)
    assert len(play(wumpuses="standard").games) == 40


@pytest.mark.parametrize("record, games", [(0, 100_000), ("all", 40_000)])
def test_memory_does_not_grow_with_the_games(monkeypatch, record, games):
    monkeypatch.setattr("arena.runner.pipeline.MOST_AHEAD", 3)
    monkeypatch.setattr(schedule, "LONG_BLOCK_ROWS", 1 << 14)
    monkeypatch.setattr(schedule, "CHUNK_ROWS", 1024)
    monkeypatch.setattr("arena.store.reports.MAX_CSV_GAMES", 0)

    def peak(games):
        request = make_request(wumpuses="chaser", grids=4, games=games, record=record, max_turns=20, workers=1)
        tracemalloc.start()
        play_tournament(request, Progress())
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    # Keeping the added games would take 10 MB or more. The chunks in flight vary by much less.
    assert peak(10 * games) - peak(games) < 2_000_000


def test_a_run_is_never_overwritten(cli):
    before = stored_bytes(first := play(wumpuses="standard", out="run"))
    result = cli("tournament", "-w", "chaser", "--out", "run")
    assert result.exit_code == 2 and "never overwritten" in result.stderr
    assert stored_bytes(first) == before
    assert play(wumpuses="standard").path != play(wumpuses="standard").path


def test_a_users_own_report_is_not_overwritten_by_a_resume(write):
    write("mine/summary.csv", "precious")
    with pytest.raises(InputError, match="never overwritten"):
        play(wumpuses="standard", out="mine", resume=True)
    assert Path("mine/summary.csv").read_text() == "precious"


def test_the_bar_is_drawn_in_a_log_but_only_twice(cli):
    result = cli("tournament", "-w", "standard", "--games", 50_000, "--grid", 4, "--record", 0)
    assert "100%" in result.stderr and result.stderr.count("games/s") <= 3
    assert "games/s" not in result.stdout


def test_the_report_is_written_even_if_nobody_reads_the_output():
    def closed_pipe(_):
        raise BrokenPipeError

    request = make_request(wumpuses="standard", games=5, report=True, out="run")
    with pytest.raises(BrokenPipeError):
        run_request(request, Progress(), show=closed_pipe)
    assert Path("run/report.html").exists()


def test_report_says_where_it_is(cli):
    result = cli("tournament", "-w", "standard", "--games", 20, "--grid", 4, "--out", "run", "--report")
    assert f"Report: {Path('run/report.html')}" in result.stdout and Path("run/report.html").exists()


@pytest.mark.parametrize("how", ["script", "notebook"])
def test_nodes_defined_in_main_play_under_spawn_with_no_guard(write, how):
    script = write("script.py", DEFINITIONS.replace("ENGINE", "'python'"))
    arguments = [script] if how == "script" else ["-c", AS_A_NOTEBOOK]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.stdout == "started\n" and done.returncode == 0, done.stderr
    assert "Python engine" not in done.stderr
    assert rows_of(arena.load("run").games) == rows_of(play(wumpuses=write("near.yaml", NEAR)).games)


def test_a_functions_fault_names_its_line():
    class Fails(arena.ActionNode):
        def moves(self):
            return [][0]

    run = play(wumpuses=lambda me, target: Fails(me))
    line = Fails.moves.__code__.co_firstlineno + 1
    assert f"test_tournament.py:{line}: Fails: IndexError" in statuses(run)["<lambda>"]


def test_a_function_that_cannot_be_sent_says_so():
    lock = threading.Lock()

    def build(me, target):
        return lock and arena.Search(me)

    with pytest.raises(InputError, match="build can't be sent to a worker process"):
        play(wumpuses=build)


def test_a_read_only_install_and_home(write, tmp_path):
    install, home = tmp_path / "install", tmp_path / "home"
    for package in arena, arena.agents, arena.configs:
        folder = install.joinpath(*package.__name__.split("."))
        shutil.copytree(package.__path__[0], folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    home.mkdir()
    # Permissions don't bind root, but nobody can make a folder below a file.
    locked = [home, install, *(path for path in install.rglob("*") if path.is_dir())]
    for path in home / ".cache", home / "Library", *(folder / "__pycache__" for folder in locked[1:]):
        path.touch()
    for folder in locked:
        folder.chmod(0o555)
    before = sorted([*install.rglob("*"), *home.rglob("*")])
    environment = {"PATH": os.defpath, "HOME": str(home), "PYTHONPATH": str(install)}
    entries = ["standard", write("mine.py", scripted("assert 'install' in sys.modules['arena'].__file__"))]
    code = f"import arena; arena.tournament(wumpuses={entries}, games=5, out='run')"
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    for folder in locked:
        folder.chmod(0o755)
    assert done.returncode == 0, done.stderr
    assert set(statuses(arena.load("run")).values()) == {"ok"}
    assert sorted([*install.rglob("*"), *home.rglob("*")]) == before


def test_a_game_too_long_for_one_piece_of_the_log_is_stored_whole():
    # Without hold, parity keeps these two apart for ever.
    settings = {"wumpuses": "stalker", "grids": 8, "hold": False, "start": "0,0 0,3", "games": 2, "max_turns": 140_001}
    compiled, python = (arena.tournament(engine=engine, **settings) for engine in ("auto", "python"))
    assert len(compiled.turns) == 2 * 2 * 140_001 > 4 * MOVES_PER_PIECE
    assert compiled.turns.equals(python.turns)
    wumpus = compiled.turns.query("game == 1 and role == 'wumpus'")
    assert wumpus["turn"].tolist() == list(range(1, 140_002))
    assert wumpus["x"].tolist()[1:] == wumpus["to_x"].tolist()[:-1]
    assert compiled.replay(game=1)["to_y"].tolist() == compiled.turns.query("game == 1")["to_y"].tolist()


def test_files_that_have_left_the_systems_cache_read_the_same(monkeypatch):
    usual = arena.tournament(wumpuses="standard", grids=4, games=200_000)
    monkeypatch.setattr(disk, "LARGE_FILE", 0)
    assert stored_bytes(arena.tournament(wumpuses="standard", grids=4, games=200_000)) == stored_bytes(usual)
