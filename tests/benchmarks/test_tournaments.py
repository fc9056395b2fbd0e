"""Whole tournaments, through the command and the Python API, with statistics and saving included."""

import statistics
from functools import partial

import pyarrow.parquet as pq
import pytest

import arena
from tests.benchmarks.measure import require_known_mean, run_arena, seconds

MILLION, GIB = 10**6, 2**30
STANDARD = "tournament", "-w", "standard"

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.fixture
def compiled():
    arena.tournament(wumpuses=["standard", "short_sighted(sight=16)", "smell"], games=10)


def mebibytes(*usages):
    return " and ".join(f"{usage.peak_bytes / 2**20:.0f} MiB" for usage in usages)


@pytest.mark.all_cores
def test_whole_command(benchmark, record, c_peer, scaled):
    games = scaled(50 * MILLION)
    before = c_peer()
    usage = benchmark.pedantic(run_arena, (*STANDARD, "--games", games, "--out", "results/large"))
    c = statistics.median([before, c_peer(), c_peer()])
    turns = arena.load("results/large").summary["mean_turns"].item() * games
    require_known_mean(turns, games)
    note = f"{usage.seconds:.1f} s, {usage.cpu_seconds:.1f} CPU-s"
    record("arena tournament, 50 million games", turns / usage.cpu_seconds / c, at_least=2, of="C", note=note)


def by_command(entry, games):
    return run_arena("tournament", "-w", entry, "--games", games).seconds


def by_api(entry, games, **settings):
    return seconds(lambda: arena.tournament(wumpuses=entry, games=games, **settings))


@pytest.mark.all_cores
@pytest.mark.parametrize(
    ("way", "play"),
    [("command", by_command), ("API", by_api), ("API, record=0", partial(by_api, record=0))],
    ids=["command", "api", "api_unrecorded"],
)
def test_sweep(side_by_side, record, scaled, way, play):
    # Every variant sees across the whole grid, so both sides play as many turns.
    variants = scaled(500)
    sweep = f"short_sighted(sight={list(range(16, 16 + variants))})"
    ratio = side_by_side(partial(play, sweep, 1000), partial(play, "short_sighted(sight=16)", variants * 1000), 2)
    record(f"500 variants × 1,000 games, time: {way}", ratio, at_most=3, of="one tree × 500,000")


@pytest.mark.all_cores
@pytest.mark.parametrize(("engine", "games"), [("auto", 40 * MILLION), ("python", 60_000)], ids=["compiled", "python"])
def test_two_workers(side_by_side, record, scaled, engine, games):
    one, two = (partial(by_api, "standard", scaled(games), engine=engine, workers=workers) for workers in (1, 2))
    name = "Python" if engine == "python" else "compiled"
    record(
        f"two workers, {name} engine",
        side_by_side(one, two),
        at_least=1.8 if engine == "python" else 1.85,
        of="one worker",
    )


def test_record_all(side_by_side, record, scaled):
    settings = {"games": scaled(50_000), "record": "all"}
    arena.tournament(wumpuses="standard", out="results/recorded", **settings)
    run_arena("export", "results/recorded", "turns", "results/turns.parquet")
    table = pq.read_table("results/turns.parquet")
    alone = partial(seconds, lambda: pq.write_table(table, "results/alone.parquet"))
    ratio = side_by_side(alone, partial(by_api, "standard", **settings))
    record("--record all, rows per second", ratio, at_least=0.5, of="pyarrow alone", note=f"{len(table):,} rows")


@pytest.mark.all_cores
@pytest.mark.parametrize(
    ("what", "games", "kept"),
    [("games", 2 * MILLION, 100), ("recorded turns", 20_000, "all")],
    ids=["games", "turns"],
)
def test_memory(benchmark, record, scaled, what, games, kept):
    def play_both():
        return [run_arena(*STANDARD, "--games", scaled(games) * times, "--record", kept) for times in (1, 10)]

    small, large = benchmark.pedantic(play_both)
    ratio, note = large.peak_bytes / small.peak_bytes, mebibytes(large, small)
    record(f"peak memory at ten times the {what}", ratio, at_most=1.3, of="the smaller run", note=note)


@pytest.mark.all_cores
def test_report(benchmark, record, scaled):
    def report(games):
        run = arena.tournament(wumpuses=["standard", "smell"], games=games // 2)
        return run_arena("report", run.path)

    small, large = benchmark.pedantic(lambda: [report(scaled(MILLION) * times) for times in (1, 10)])
    work, note = "statistics and report, 10 million games", f"{large.cpu_seconds:.1f} and {small.cpu_seconds:.1f} CPU-s"
    record(f"{work}: memory", large.peak_bytes / GIB, at_most=1, of="1 GiB", note=mebibytes(large))
    record(f"{work}: time", large.cpu_seconds / small.cpu_seconds, at_most=10, of="1 million games", note=note)
