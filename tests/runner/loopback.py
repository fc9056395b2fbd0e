"""A Dask scheduler and workers, each a process of its own on loopback, in an empty folder."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

import psutil
from distributed import Client

SERVE = """
import asyncio, sys, distributed
async def serve(options=dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")):
    async with distributed.{} as server:
        print(server.address, flush=True)
        await server.finished()
asyncio.run(serve())
"""
SCHEDULER = SERVE.format("Scheduler(port=0, **options)")
WORKER = SERVE.format("Worker(sys.argv[1], nthreads=1, local_directory='.', **options)")


@contextmanager
def loopback_cluster(workers):
    with ExitStack() as stack:

        def start(*arguments):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", *arguments], cwd=folder, **pipes))
            stack.callback(process.kill)
            return process

        address = start(SCHEDULER).stdout.readline().strip()
        for _ in range(workers):
            start(WORKER, address)
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(workers, timeout=120)
        yield client


def worker_processes(client):
    return [psutil.Process(pid) for pid in client.run(eval, "__import__('os').getpid()").values()]
