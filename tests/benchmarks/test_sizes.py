"""Each feature at its usual size and at ten times that, by the command and from Python, once it is compiled."""

from functools import partial

import pytest

import arena
from arena.api.searching import FLAGS
from arena.settings.values import listed
from tests.benchmarks.measure import run_arena, seconds
from tests.benchmarks.test_contests import handed_in
from tests.benchmarks.test_levels import rooms
from tests.compiler.test_students import FOLDER

pytestmark = pytest.mark.all_cores

REMEMBERING = [FOLDER / f"{name}.py" for name in ("timer", "modes", "last_seen", "explorer")]
ON_A_LEVEL = {"wumpuses": ["standard", "chaser", "tracker", "guard"], "hunters": ["random", "coward"], "games": 10_000}
SLIPS = "coward(radius=1..12, slip=0.05..0.9)"
WORK = {
    "a level, by its games": lambda times: ("tournament", "heist", {"games": 10_000 * times}),
    "a level, by its floor": lambda times: ("tournament", None, ON_A_LEVEL | {"maps": rooms(side(32, times), 3)}),
    "remembering nodes": lambda times: ("tournament", None, {"wumpuses": REMEMBERING, "games": 40_000 * times}),
    "tune": lambda times: ("tune", SLIPS, {"wumpuses": "tracker", "grids": side(16, times)}),
    "evolve": lambda times: ("evolve", "contest", {"budget": 500 * times}),
    "a zip": lambda times: ("tournament", None, {"wumpuses": f"{handed_in(300 * times)}.zip", "games": 1000}),
}


def side(usual, times):
    return round(usual * times**0.5)


def by_command(name, first, settings):
    flags = [word for key in settings for each in listed(settings[key]) for word in (FLAGS.get(key, f"--{key}"), each)]
    return run_arena(name, *filter(None, [first]), *flags).seconds


def by_api(name, first, settings):
    return seconds(partial(getattr(arena, name), first, **settings))


def record_growth(record, work, usual, large):
    record(work, large / usual, at_most=10, of="the usual size", note=f"{usual:.2f} s and {large:.2f} s")


@pytest.mark.parametrize("work", WORK)
def test_ten_times_the_size(benchmark, record, work):
    sizes = WORK[work](1), WORK[work](10)
    benchmark.pedantic(lambda: [by_command(*size) for size in sizes])  # it compiles
    by_api(*sizes[0])  # it imports
    for way, play in ("command", by_command), ("API", by_api):
        record_growth(record, f"{work}, at ten times the size: {way}", *(play(*size) for size in sizes))


def test_ten_times_the_pages(benchmark, record, scaled):
    runs = [arena.tournament(wumpuses=["standard", handed_in(scaled(size))], games=1000) for size in (300, 3000)]
    benchmark.pedantic(runs[0].report)  # it compiles
    usual, large = (run_arena("report", run.path, "--each") for run in runs)
    record_growth(record, "--each, at ten times the size: command", usual.seconds, large.seconds)
    record("--each, at ten times the size: memory", large.peak_bytes / usual.peak_bytes, at_most=2, of="the usual size")
    record_growth(
        record, "--each, at ten times the size: API", *(seconds(partial(run.report, each=True)) for run in runs)
    )
