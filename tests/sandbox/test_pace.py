"""No entry of a folder holds up the rest, and none is charged with time that was not its own."""

import sys

import pytest

from arena.game.matchup import NONE
from arena.sandbox import pool
from arena.sandbox.pace import Pace
from tests.runner.helpers import play, scripted, statuses

SPIN = "end = time.process_time() + 0.05\nwhile time.process_time() < end: pass"


@pytest.mark.parametrize("body", ["time.sleep(0.05)", SPIN])
def test_a_slow_entry_is_stopped_and_its_opponent_is_not(write, body):
    (
        write("class/slow.py", scripted(body)),
        write("class/quick.py", scripted()),
        write("prey/a.py", scripted(hunter=True)),
    )
    run = play(wumpuses="class", hunters="prey", games=200)
    assert statuses(run)["quick"] == statuses(run, "hunter")["a"] == "ok"
    assert "over the limit of 2 ms (--decision-limit)" in statuses(run)["slow"]


def test_the_limit_can_be_raised(write):
    write("class/slow.py", scripted("time.sleep(0.05)"))
    run = play(wumpuses="class", games=1, grids=100, start="0,0 99,99", decision_limit=500)
    assert statuses(run) == {"slow": "ok"} and run.games["turns"].tolist() == [30]


def verdict(pace, calls, seconds_each, first_call=0, building=False):
    """One order, in which one tree is sampled every 25 ms."""
    pace.begin(["tree", None], 0.002)
    samples = [(1, tick * 0.025) for tick in range(round(first_call / 0.025))]
    samples += [(1 + int(tick * 0.025 / seconds_each), 0) for tick in range(round(calls * seconds_each / 0.025))]
    for call, rested in samples:
        if slow := pace.charge([call - 1, 0, 0, 0] if building else [0, call, 0, 0], 0.025, rested):
            return slow
    pace.end([calls - 1, 0, NONE, 0] if building else [0, calls, NONE, calls])
    return None


def test_the_average_decides():
    assert verdict(Pace(), 50_000, 0.0019) is None
    assert verdict(Pace(), 2_000, 0.003).seconds_each == pytest.approx(0.003, rel=0.01)
    assert verdict(Pace(), 100, 0.001, first_call=5) is None
    assert verdict(Pace(), 100, 0.4, building=True) is None
    assert verdict(Pace(), 100, 0.8, building=True).is_building


def test_short_orders_add_up():
    pace = Pace()
    assert [bool(verdict(pace, 8, 0.05)) for _ in range(3)] == [False, False, True]


def test_a_spawned_workers_start_is_not_the_entrys_time(write, tmp_path, monkeypatch):
    write("site/sitecustomize.py", "import sys, time\ntime.sleep(1.5 * ('--multiprocessing-fork' in sys.argv))")
    monkeypatch.syspath_prepend(tmp_path / "site")
    without_fork = "import os, arena.sandbox.supervisor as supervisor; del os.fork; supervisor.main()"
    monkeypatch.setattr(pool, "COMMAND", (sys.executable, "-P", "-c", without_fork))
    write("class/a.py", scripted())
    assert statuses(play(wumpuses="class", games=1, workers=1, time_limit=1)) == {"a": "ok"}
