"""Every benchmark is a ratio of two things timed in turn. The run ends with a table of ratios against their targets.

Timings move from run to run, so a benchmark fails only under a loose floor: twice as bad as its target.

def test_something(side_by_side, record, c_peer):
    ratio = side_by_side(turns_per_cpu_second, c_peer)
    record("what was timed", ratio, at_least=2, of="C")
"""

import shutil
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.benchmarks.measure import KNOWN_MEANS, one_core, run_peer
from tests.benchmarks.release import Release


class Row(NamedTuple):
    work: str
    ratio: float
    of: str
    at_least: float | None
    at_most: float | None
    note: str

    @property
    def cells(self):
        if self.at_least is not None:
            target, met = f">= {self.at_least:.3g}", self.ratio >= self.at_least
        elif self.at_most is not None:
            target, met = f"<= {self.at_most:.3g}", self.ratio <= self.at_most
        else:
            target, met = "", None
        verdict = {True: "met", False: "MISSED", None: ""}[met]
        return self.work, f"{self.ratio:.2f}", target, self.of, verdict, self.note


ROWS = pytest.StashKey[list[Row]]()


@pytest.fixture(autouse=True)
def pinned(request):
    """Everything runs on one core, child processes too, unless the test is marked `all_cores`."""
    if request.node.get_closest_marker("all_cores"):
        yield
    else:
        with one_core():
            yield


@pytest.fixture(autouse=True)
def with_bytecode(monkeypatch):
    """As in any installed package. Otherwise every command would compile the arena's own Python again."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture(autouse=True)
def no_runs_left_behind(tmp_path):
    """Some are gigabytes, and pytest would keep them."""
    yield
    shutil.rmtree(tmp_path / "results", ignore_errors=True)


@pytest.fixture
def side_by_side(benchmark):
    """Call `ours` and `theirs` in turn, and return the median of ours() / theirs(). Each returns its own figure."""

    def side_by_side(ours, theirs, rounds=3):
        ratios = []
        benchmark.pedantic(lambda: ratios.append(ours() / theirs()), rounds=rounds)
        return statistics.median(ratios)

    return side_by_side


@pytest.fixture
def record(request, benchmark):
    """Add a row to the closing table."""

    def record(work, ratio, *, of, at_least=None, at_most=None, note=""):
        benchmark.extra_info[work] = ratio
        request.config.stash.setdefault(ROWS, []).append(Row(work, ratio, of, at_least, at_most, note))
        if request.config.getoption("scale") == 1:
            assert at_least is None or ratio >= at_least / 2, work
            assert at_most is None or ratio <= at_most * 2, work

    return record


@pytest.fixture(scope="session")
def c_peer(tmp_path_factory):
    """Run the C baseline, and return its turns per CPU-second."""
    program, source = tmp_path_factory.mktemp("peers") / "baseline", Path(__file__).parent / "peers/baseline.c"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return lambda grid=16, games=500_000: run_peer([program, grid, games], KNOWN_MEANS.get(grid))


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    with Release(tmp_path_factory.mktemp("release")) as unpacked:
        yield unpacked


@pytest.fixture
def scaled(request):
    """A number of games, times --scale."""
    return lambda games: max(1, round(games * request.config.getoption("scale")))


def pytest_addoption(parser):
    parser.addoption("--scale", type=float, default=1, help="play this share of the games, to try the benchmarks out")


def pytest_configure(config):
    config.addinivalue_line("markers", "all_cores: a benchmark that is not pinned to one core")


@pytest.hookimpl(wrapper=True)
def pytest_terminal_summary(terminalreporter, config):
    yield
    if rows := config.stash.get(ROWS, []):
        lines = [("Work", "Measured", "Target", "Times", "Result", "Note"), *(row.cells for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        scale = config.getoption("scale")
        terminalreporter.section(
            "ratios" if scale == 1 else f"ratios at {scale:g} of the size that the targets are for"
        )
        for line in lines:
            cells = (f"{cell:{side}{width}}" for cell, side, width in zip(line, "<>><<<", widths, strict=True))
            terminalreporter.write_line("  ".join(cells).rstrip())
