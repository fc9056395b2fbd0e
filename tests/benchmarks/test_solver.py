"""The standard tree against the random hunter for 1,000 turns, with the best possible play and the losses."""

import pytest

import arena
from tests.benchmarks.measure import KNOWN_MEANS, cpu_seconds, run_arena

GAMES = 1_000_000
C_SECONDS = "the time of C for a million games"


@pytest.fixture(autouse=True)
def compiled():
    solve(4)


@pytest.fixture
def c_seconds(c_peer):
    return lambda: GAMES * KNOWN_MEANS[16] / c_peer(16, GAMES)


def solve(grid):
    mean_turns = arena.solve(wumpuses="standard", hunters="random", grids=grid).matchup().mean_turns
    if grid in KNOWN_MEANS:
        assert round(mean_turns, 6) == KNOWN_MEANS[grid]


def solving(grid):
    return lambda: cpu_seconds(lambda: solve(grid))


def test_16_against_c(side_by_side, record, c_seconds):
    record("arena.solve, 16×16", side_by_side(solving(16), c_seconds), at_most=1, of=C_SECONDS)


def test_the_command_against_c(side_by_side, record, c_seconds):
    ratio = side_by_side(lambda: run_arena("solve", "-w", "standard").cpu_seconds, c_seconds)
    record("arena solve, 16×16", ratio, of=C_SECONDS, note="with Python's start-up")


def test_32_against_16(side_by_side, record):
    record("arena.solve, 32×32", side_by_side(solving(32), solving(16), rounds=2), at_most=30, of="the time of 16×16")


def test_the_memory_of_32(benchmark, record):
    usage = benchmark.pedantic(run_arena, ("solve", "-w", "standard", "--grid", 32))
    record("arena solve, 32×32", usage.peak_bytes / 2**30, at_most=2, of="GiB")
