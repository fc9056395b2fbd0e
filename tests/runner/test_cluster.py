"""A real scheduler and two worker processes, on loopback, in a folder that holds none of the entries."""

import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from arena import InputError, Search
from arena.runner import cluster
from tests.runner.helpers import (
    LEVEL,
    assert_same_tables,
    is_gone,
    play,
    scripted,
    start_command,
    statuses,
    stored_bytes,
    wait_until,
)
from tests.runner.loopback import loopback_cluster, worker_processes


@pytest.fixture(scope="module")
def client():
    with loopback_cluster(workers=2) as client:
        yield client


@contextmanager
def one_worker_at_version(client, version):
    addresses = sorted(client.nthreads())[:1]
    client.run(exec, f"import arena.version as v; v.USUAL, v.VERSION = v.VERSION, {version!r}", workers=addresses)
    yield addresses[0]
    client.run(exec, "import arena.version as v; v.VERSION = v.USUAL", workers=addresses)


def test_entries_travel_and_the_tables_equal_a_local_runs(client, write):
    write("kit.py", "STEP = 1")
    entries = ["standard", write("mine.py", scripted("assert kit.STEP", "import kit")), lambda me, target: Search(me)]
    settings = {"wumpuses": [*entries, write("dies.py", scripted("os._exit(1)"))], "teams": ["1v1", "2v2"], "games": 70}
    run = play(**settings, scheduler=client)
    assert [name for name, status in statuses(run).items() if status != "ok"] == ["dies"]
    assert_same_tables(run, play(**settings))
    workers = worker_processes(client)
    wait_until(lambda: all(is_gone(child) for each in workers for child in each.children(recursive=True)), patience=20)


def test_whole_blocks_from_the_workers_give_a_local_runs_bytes(client, write):
    settings = {"wumpuses": ["standard", "chaser"], "maps": write("level.txt", LEVEL), "games": 70_000}
    assert stored_bytes(play(**settings, scheduler=client)) == stored_bytes(play(**settings, workers=50))


def test_a_worker_with_another_version_is_refused(client, cli):
    with one_worker_at_version(client, "0.0.0") as address:
        result = cli("tournament", "-w", "standard", "--scheduler", client.scheduler.address)
    assert result.exit_code == 2 and f"the worker {address} has wumpus-arena 0.0.0" in result.stderr
    assert not Path("results").exists()


def test_a_worker_that_joins_late_is_checked_before_it_reads_its_work(client):
    with pytest.raises(InputError, match=r"but this is wumpus-arena 0\.0\.0"):
        client.submit(cluster.run_on_worker, "wumpus-arena 0.0.0", "token", b"not a pickle").result()


def test_an_address_that_is_none(cli):
    result = cli("tournament", "-w", "standard", "--scheduler", "nonsense://")
    assert result.exit_code == 2 and "can't reach a Dask scheduler" in result.stderr


def test_a_worker_killed_mid_run_costs_no_game(client, monkeypatch):
    settings = {"wumpuses": ["standard", "tracker"], "games": 600, "engine": "python"}
    victim = worker_processes(client)[0]
    tickets, hand_out = [], cluster.ClusterExecutor.start

    def hand_out_and_kill(self, task):
        tickets.append(hand_out(self, task))
        if len(tickets) == 10:
            tickets[0].result()
            victim.kill()
        return tickets[-1]

    monkeypatch.setattr(cluster.ClusterExecutor, "start", hand_out_and_kill)
    run = play(**settings, scheduler=client.scheduler.address)
    assert is_gone(victim) and len(tickets) > 10 and len(client.nthreads()) == 1
    assert_same_tables(run, play(**settings | {"engine": "auto"}))


def test_it_says_when_every_worker_has_died(client):
    command = start_command("-w", "standard", "--games", 10**9, "--scheduler", client.scheduler.address, "--out", "run")
    try:
        wait_until(lambda: any(Path("run/games").glob("0*")))
        for worker in worker_processes(client):
            worker.kill()
        assert any("Every Dask worker has died" in line for line in command.stderr)
        command.send_signal(signal.SIGINT)
        assert "partial" in command.communicate(timeout=60)[0] and command.returncode == 1
    finally:
        command.kill()
