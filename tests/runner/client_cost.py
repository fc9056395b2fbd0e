"""How many cluster workers one client can feed: `python -m tests.runner.client_cost`. Times are CPU time per chunk."""

import tempfile
import time
from unittest.mock import patch

import psutil

from arena.progress import Progress
from arena.runner.cluster import ClusterExecutor
from arena.runner.tournament import play_tournament
from arena.settings.request import make_request
from tests.runner.loopback import loopback_cluster, worker_processes

CASES = {
    "compiled, 16×16": {"games": 20_000_000},
    "compiled, 16×16, 50 matchups": {
        "games": 400_000,
        "wumpuses": f"short_sighted({list(range(20, 70))})",
        "record": 0,
    },
    "compiled, 64×64": {"games": 3_000_000, "grids": 64},
    "compiled, every turn recorded": {"games": 40_000, "record": "all"},
    "Python engine, 16×16": {"games": 50_000, "engine": "python"},
}


def cpu_seconds(scheduler, worker):
    family = [worker, *worker.children(recursive=True)]
    return time.process_time(), sum(scheduler.cpu_times()[:2]), sum(sum(each.cpu_times()[:4]) for each in family)


def measure(client, settings):
    """Milliseconds per chunk for the client, the scheduler and the worker. Statistics and reports are left out."""
    [worker] = worker_processes(client)
    scheduler = psutil.Process(client.run_on_scheduler(eval, "__import__('os').getpid()"))
    marks, hand_out = [], ClusterExecutor.play
    chunks = 0

    def counting(executor, chunk):
        nonlocal chunks
        chunks += 1
        return hand_out(executor, chunk)

    # The worker's own processes are kept, so that their time can still be read at the end.
    client.run(exec, "from arena.sandbox.pool import Pool; Pool.end_idle = lambda _: None")
    with tempfile.TemporaryDirectory() as folder, patch.object(ClusterExecutor, "play", counting):
        for name, more in ("warm", {"games": 100}), ("timed", {}):
            chunks = 0
            request = make_request(
                scheduler=client, out=f"{folder}/{name}", **{"wumpuses": "standard"} | settings | more
            )
            play_tournament(request, Progress(show_bar=False))
            marks.append(cpu_seconds(scheduler, worker))
    return [1000 * (after - before) / chunks for before, after in zip(*marks, strict=True)]


def main():
    print("| Work | Client | Scheduler | Worker | Cores fed |\n|---|---|---|---|---|")
    with loopback_cluster(workers=1) as client:
        for name, settings in CASES.items():
            ours, schedulers, workers = measure(client, settings)
            fed = workers / max(ours, schedulers)
            print(f"| {name} | {ours:.1f} ms | {schedulers:.1f} ms | {workers:.0f} ms | {fed:.0f} |", flush=True)


if __name__ == "__main__":
    main()
