"""How long a user waits, against the time that Python takes to import the three large libraries."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.benchmarks.measure import run, run_arena

SMALL = "tournament", "-w", "standard", "--games", 1000

pytestmark = pytest.mark.all_cores


def import_time():
    return run(sys.executable, "-c", "import numba, pandas, pyarrow.parquet").seconds


def says_compiling(usage):
    return "compiling" in usage.notes.lower()


@pytest.fixture
def cached_files(monkeypatch):
    """Start with an empty cache. Gives a function that lists the machine code in it."""
    folder = Path("cache").absolute()
    monkeypatch.setenv("ARENA_CACHE_DIR", str(folder))
    import_time()  # the libraries themselves are read from the disk before anything is timed
    return lambda: {path: path.stat().st_mtime_ns for path in folder.rglob("*.nb[ci]")}


def test_first_run(side_by_side, record, cached_files, release):
    def first_run():
        shutil.rmtree("cache", ignore_errors=True)
        usage = run_arena("tournament")
        assert says_compiling(usage)
        assert cached_files()
        return usage.seconds

    def released_first_run():
        shutil.rmtree("cache", ignore_errors=True)
        return release.run_arena("tournament").seconds

    ratio, seconds = side_by_side(released_first_run, first_run), first_run()
    note = f"{seconds:.1f} s, {seconds / import_time():.1f} times the import time"
    record("the first run ever, of the default tournament: speed", ratio, at_least=1.7, of="the release", note=note)


def test_small_tournament(side_by_side, record, cached_files):
    run_arena(*SMALL)
    compiled = cached_files()

    def later_run():
        usage = run_arena(*SMALL)
        assert not says_compiling(usage)
        assert cached_files() == compiled != {}
        return usage.seconds

    record("a small tournament, once compiled", side_by_side(later_run, import_time, 5), at_most=2, of="import time")


@pytest.mark.parametrize("line", ["--help", "demo", "list", "check standard", "show standard"])
def test_quick_command(side_by_side, record, line):
    ratio = side_by_side(lambda: run_arena(*line.split()).seconds, import_time)
    record(f"arena {line}", ratio, at_most=0.5, of="import time")
