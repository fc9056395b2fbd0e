"""One bad entry costs the others nothing."""

import os
from pathlib import Path

import psutil
import pytest

import arena
from arena import InputError
from tests.runner.helpers import WANDERER, assert_same_tables, is_gone, play, rows_of, scripted, statuses

LIMITS = {"time_limit": 1}
HANG, EXIT = "while self.count == 3: pass", "if self.count == 3: os._exit(7)"
PLAIN_NODE = """
    from arena import DecisionNode, Search, Wait
    class Spin(DecisionNode):
        def is_true(self):
            while self.me.x >= 0:
                pass
    def build(me, target):
        return Spin(me, target, if_true=Search(me), if_false=Wait(me))
"""
BROKEN = {
    "empty.yaml": ("", "empty"),
    "blank.py": ("", "no function build"),
    "misspelt.yaml": ("tree: Serch", "did you mean 'Search'"),
    "unbalanced.json": ('{"tree": ', "not valid"),
    "syntax.py": ("def build(:", "syntax.py:1: SyntaxError"),
    "no_build.py": ("x = 1", "no function build"),
    "exits_on_import.py": ("import sys; sys.exit(0)", "SystemExit"),
    "dies_on_import.py": ("import os; os._exit(0)", "while loading, it crashed (exit status 0)"),
    "loops_on_import.py": (
        "import time\nwhile True: print('flood' * 999); time.sleep(0.001)",
        "while loading, it ran past the time limit of 2 s",
    ),
    "asks_on_import.py": ("input()", "EOFError"),
    "raises.py": (scripted("if self.count == 2: 1 / 0"), "turn 2: class/raises.py:10: Act: ZeroDivisionError"),
    "exits.py": (scripted("sys.exit()"), "SystemExit"),
    "asks.py": (scripted("input('your move?')"), "EOFError"),
    "interrupts.py": (scripted("raise KeyboardInterrupt"), "KeyboardInterrupt"),
    "dies.py": (scripted(EXIT), "turn 3: class/dies.py: it crashed (exit status 7)"),
    "segfaults.py": (scripted("import ctypes; ctypes.string_at(0)"), "Segmentation fault"),
    "loops.py": (PLAIN_NODE, "class/loops.py:3: Spin: it ran past the time limit"),
    "swells.py": (scripted("kept = []\nwhile True: kept.append(b'x' * 10**7)"), "memory limit of 128 MB"),
    "huge.yaml": ("#" * 2**20 + "\ntree: Search", "limit of 1 MiB"),
}
UNRULY = {
    "chatty.py": scripted("print('flood' * 200); os.write(2, b'flood')"),
    "meddler.py": scripted(top="import arena, math; math.answer = 42; os.chdir('/')"),
    "witness.py": scripted("import math; assert not hasattr(math, 'answer')"),
}


def test_a_folder_of_sixty_gives_a_row_for_each(write, cli, capfd):
    good = {f"student_{n}.yaml": f"tree: {{if: IsWithin({n % 9}), then: Grab, else: MoveToward}}" for n in range(30)}
    good |= {f"coder_{n}.py": scripted() for n in range(4)}
    good |= dict.fromkeys(("ann/tree.yaml", "bob/tree.yaml", "standard.yaml"), WANDERER)
    for name, text in good.items():
        write(f"class/{name}", text)
    for name in ".DS_Store", "README.md", "__pycache__/x.py", "__MACOSX/._a.yaml", ".git/config.json":
        write(f"class/{name}", "litter")
    settings = {"wumpuses": ["standard", "class"], "hunters": ["random", "still"], "games": 12}
    without = play(**settings)
    for name, text in (UNRULY | {name: text for name, (text, _) in BROKEN.items()}).items():
        write(f"class/{name}", text)
    Path("class/picture.yaml").write_bytes(b"\x89PNG\r\n\x1a\n\xff\xfe")

    flags = "-w standard -w class -H random -H still --grid 5 --games 12 --max-turns 30 --record 3 --out all"
    result = cli("tournament", *flags.split(), "--time-limit", 2, "--memory-limit", 128)

    assert result.exit_code == 0 and "20 entries failed" in result.stdout
    assert "flood" not in result.output + "".join(capfd.readouterr())
    run = arena.load("all")
    status = statuses(run)
    assert len(status) == 1 + 60
    assert "not UTF-8" in status.pop("picture")
    for name, (_, reason) in BROKEN.items():
        assert reason in status.pop(Path(name).stem), name
    assert set(status.values()) == {"ok"}
    assert {"ann/tree", "bob/tree", "class/standard", "standard"} <= status.keys()
    for table in "games", "turns":
        mixed, alone = getattr(run, table), getattr(without, table)
        assert rows_of(mixed[mixed["wumpus"].isin(alone["wumpus"])]) == rows_of(alone)
    assert "arena replay all --game 0 -w raises" in result.stdout


@pytest.mark.parametrize("text, reason", [("x = (", "SyntaxError"), ("import os; os._exit(3)", "exit status 3")])
def test_a_file_named_by_itself_is_a_plain_error(write, cli, text, reason):
    result = cli("tournament", "-w", write("bad.py", text), "-w", "standard")
    assert result.exit_code == 2 and "bad.py" in result.stderr and reason in result.stderr
    assert not Path("results").exists()


def test_a_folder_with_nothing_that_loads_is_an_error(write):
    write("class/a.yaml", "tree: Serch")
    with pytest.raises(InputError, match=r"no wumpus entry could be loaded: class/a\.yaml:1"):
        play(wumpuses="class")


def test_a_broken_node_file_is_not_charged_to_the_entries(write):
    write("class/a.yaml", WANDERER)
    with pytest.raises(InputError, match=r"course\.py:1: ZeroDivisionError"):
        play(wumpuses=["standard", "class"], nodes=write("course.py", "1 / 0"))


@pytest.mark.parametrize("body", [HANG, EXIT, "if self.count == 3: sum(range(10**15))"])
def test_a_hunter_is_blamed_for_its_own_stop(write, body):
    wumpus, hunter = write("fair.py", scripted()), write("foul.py", scripted(body, hunter=True))
    run = play(wumpuses=wumpus, hunters=[hunter, "random"], **LIMITS)
    assert statuses(run) == {"fair": "ok"}
    assert "turn 3: foul.py" in statuses(run, "hunter")["foul"]


def test_a_leak_is_blamed_on_the_side_that_leaks_although_the_other_is_slower(write):
    leaky = write("leaky.py", scripted("sys.__dict__.setdefault('kept', []).append(b'x' * 2 * 10**6)"))
    slow = write("slow.py", scripted("time.sleep(0.01)", hunter=True))
    run = play(wumpuses=leaky, hunters=[slow, "still"], record=0, memory_limit=128)
    assert "memory limit" in statuses(run)["leaky"]
    assert set(statuses(run, "hunter").values()) == {"ok"}


def test_games_before_a_stop_stand_and_later_ones_are_errors_whatever_the_workers(write):
    honest = play(wumpuses=write("honest/late.py", scripted()), games=200, grids=[5, 6])
    rarely = "if (self.count, self.me.x, self.me.y, self.me.grid) == (20, 0, 0, 5): os._exit(1)"
    one, three = (play(wumpuses=write("late.py", scripted(rarely)), games=200, grids=[5, 6], workers=n) for n in (1, 3))
    assert_same_tables(one, three)
    games = one.games.query("grid == 5")
    first = games.query("outcome == 'error'")["game"].min()
    assert first > 0 and f"first in game {first}, turn 20" in statuses(one)["late"]
    assert rows_of(games[:first]) == rows_of(honest.games[:first])
    assert set(games[first:]["outcome"]) == {"error"}


def test_a_hang_is_waited_out_once(write, tmp_path):
    hang = f"open({str(tmp_path / 'hangs')!r}, 'a').write('x'); time.sleep(1000)"
    run = play(wumpuses=write("hang.py", scripted(hang)), hunters=["random", "still"], games=999, workers=1, **LIMITS)
    assert run.summary["errors"].tolist() == [999, 999]
    assert len(Path("hangs").read_text()) <= 2  # the next chunk may begin before it is called off


def test_a_slow_entry_that_makes_progress_is_left_alone(write):
    slow = write("slow.py", scripted("time.sleep(0.1)"))
    run = play(wumpuses=slow, games=1, grids=100, start="0,0 99,99", max_turns=20, time_limit=1)
    assert statuses(run) == {"slow": "ok"} and run.games["turns"].tolist() == [20]


def test_a_worker_killed_from_outside_is_not_the_entrys_fault(write, tmp_path):
    once = f"if not os.path.exists(mark := {str(tmp_path / 'killed')!r}): open(mark, 'w'); os.kill(os.getpid(), 9)"
    run = play(wumpuses=write("unlucky.py", scripted(once)), workers=1)
    assert Path("killed").exists() and statuses(run) == {"unlucky": "ok"}


def test_a_compiled_nodes_fault_is_described_without_running_it_here(write, monkeypatch):
    monkeypatch.delenv("ENTRY_RAN", raising=False)
    entry = """
        import os
        from arena import DecisionNode, Search, Wait
        os.environ["ENTRY_RAN"] = "yes"
        class Slope(DecisionNode):
            def is_true(self):
                return (self.me.x - self.target.x) // (self.me.y - self.target.y) > 0
        def build(me, target):
            return Slope(me, target, if_true=Search(me), if_false=Wait(me))
    """
    run = play(wumpuses=write("slope.py", entry))
    assert "slope.py:6: Slope: ZeroDivisionError" in statuses(run)["slope"]
    assert "ENTRY_RAN" not in os.environ


def test_a_replay_shows_the_start_of_what_was_printed_as_plain_text(write, cli):
    play(
        wumpuses=write("chatty.py", scripted(r"print('\x1b[2J turn', self.count, '.' * 10**5 * (self.count > 1))")),
        out="run",
    )
    result = cli("replay", "run", "--game", 0, "--yes")
    assert "\\x1b[2J turn 1" in result.stderr and "turn 3" not in result.stderr and len(result.stderr) < 101_000


def test_what_an_entry_starts_ends_with_the_run(write):
    starts = "import subprocess; open('pids', 'a').write(f\"{subprocess.Popen(['sleep', '100']).pid} \")"
    play(wumpuses=write("parent.py", scripted(top=starts)), games=1)
    pids = [int(pid) for pid in Path("pids").read_text().split()]
    assert pids and all(not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)) for pid in pids)


def test_no_python_refuses_entries_unrun_but_loads_the_organisers_nodes(write, cli):
    write("class/sly.py", "open('ran', 'w')")
    write("class/fair.yaml", "tree: {if: Always, then: Search, else: Wait}")
    write(
        "course.py", "from arena import DecisionNode\nclass Always(DecisionNode):\n    def is_true(self): return True"
    )
    run = play(wumpuses="class", nodes="course.py", python=False, engine="python")
    assert statuses(run)["fair"] == "ok" and "--no-python" in statuses(run)["sly"]
    result = cli("tournament", "-w", "class/sly.py", "--no-python")
    assert result.exit_code == 2 and "--no-python" in result.stderr
    assert not Path("ran").exists()


def test_the_contest_config_has_fog_and_takes_tree_files_only(write):
    write("class/a.yaml", WANDERER)
    write("class/b.py", scripted())
    run = arena.tournament("contest", wumpuses="class", games=5)
    assert run.folder.manifest.settings.fog == 3
    assert statuses(run)["a"] == "ok" and "python: false" in statuses(run)["b"]
