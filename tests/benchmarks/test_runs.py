"""What running a tournament adds to its games: the cluster's client, the default recording, and stopping."""

import signal
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import arena
from tests.benchmarks.measure import seconds
from tests.benchmarks.test_contests import handed_in
from tests.runner.helpers import start_command, wait_until
from tests.runner.loopback import loopback_cluster, worker_processes

MILLION = 10**6


@pytest.mark.all_cores
@pytest.mark.parametrize(
    ("what", "wumpuses", "matchups", "target"),
    [("16×16", "standard", 1, 50), ("16×16, 10 matchups", "short_sighted(sight=16..25)", 10, None)],
    ids=["one", "ten"],
)
def test_cores_that_a_client_can_feed(benchmark, record, scaled, what, wumpuses, matchups, target):
    """The worker's CPU time over the client's or the scheduler's, for the games that a larger run adds."""
    with loopback_cluster(workers=1) as client:
        scheduler = psutil.Process(client.run_on_scheduler(eval, "__import__('os').getpid()"))
        processes = psutil.Process(), scheduler, *worker_processes(client)

        def cpu_seconds(work):
            before = [sum(each.cpu_times()[:2]) for each in processes]
            wall = seconds(work)
            return wall, [sum(each.cpu_times()[:2]) - then for each, then in zip(processes, before, strict=True)]

        def play(games):
            # Dask's heartbeats cost the same however many workers are fed.
            _, idle = cpu_seconds(partial(time.sleep, 2))
            settings = {"wumpuses": wumpuses, "games": scaled(games) // matchups, "scheduler": client}
            wall, used = cpu_seconds(partial(arena.tournament, **settings))
            return [spent - wall * rate / 2 for spent, rate in zip(used, idle, strict=True)]

        _, small, large = benchmark.pedantic(lambda: [play(games * MILLION) for games in (1, 30, 330)])
    ours, schedulers, workers = (more - less for more, less in zip(large, small, strict=True))
    note = f"client {ours:.2f}, scheduler {schedulers:.2f}, worker {workers:.1f} CPU-s"
    fed = workers / max(ours, schedulers, 0.01)
    record(f"worker cores fed by one client, {what}", fed, at_least=target, of="one core", note=note)


@pytest.mark.all_cores
@pytest.mark.parametrize(
    ("what", "games", "settings"),
    [
        ("1000v1000", 400, {"wumpuses": "standard", "teams": "1000v1000", "grids": 100}),
        ("100v100", 4000, {"wumpuses": "standard", "teams": "100v100", "grids": 32}),
        ("endless games", 30_000, {"wumpuses": "stalker", "hold": False, "start": "0,0 0,3", "max_turns": 100_000}),
        ("a class of 64", 20_000, {"config": "contest", "wumpuses": 64}),
        ("a class of 300", 1000, {"config": "contest", "wumpuses": 300}),
        ("500 variants", 20_000, {"wumpuses": "short_sighted(sight=16..515)"}),
    ],
    ids=["1000v1000", "100v100", "endless", "class", "large_class", "sweep"],
)
def test_default_recording(side_by_side, record, scaled, what, games, settings):
    if isinstance(students := settings["wumpuses"], int):
        settings = settings | {"wumpuses": handed_in(students), "python": True}
    arena.tournament(**settings, games=1, record=1)
    usual, bare = (partial(arena.tournament, **settings, games=scaled(games), record=kept) for kept in (None, 0))
    ratio = side_by_side(partial(seconds, bare), partial(seconds, usual), rounds=2)
    record(f"default recording, {what}", 1 - ratio, at_most=0.25, of="the job")


@pytest.mark.all_cores
@pytest.mark.parametrize(("games", "flags"), [(MILLION // 2, ()), (200 * MILLION, ()), (200 * MILLION, ("--report",))])
def test_ctrl_c(benchmark, record, scaled, games, flags):
    def saved():
        return 2 * max((int(path.name.split("-")[1]) for path in Path("results/run/games").glob("0*")), default=0)

    def stop():
        command.send_signal(signal.SIGINT)
        assert "partial" in command.communicate()[0]

    command = start_command("-w", "standard", "-w", "smell", "--games", 10**9, "--out", "results/run", *flags)
    wait_until(lambda: saved() >= scaled(games), patience=600)
    wait = benchmark.pedantic(seconds, (stop,))
    record(" ".join([f"Ctrl-C to exit, after {saved():,} games", *flags]), wait, at_most=1, of="1 s")
