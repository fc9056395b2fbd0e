"""The process that watches a worker. It runs no users' code, so it can act when the worker is stuck or dead.

It reads orders from standard input, and writes to standard output a heartbeat and then the answer. Either stream
breaks when the command dies, however it dies, and that ends the supervisor and its worker.

Each entry gets a worker of its own, so that nothing it does to the interpreter reaches another. A worker is forked
from here with the engine already imported, which takes a few milliseconds.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

import psutil

from arena.game.matchup import NONE, SEAT
from arena.sandbox import worker
from arena.sandbox.worker import StopReport

TICK = 0.025
LONGEST_TICK = 0.5
"""A longer one means that the machine was asleep, which is not the entry's doing."""
SECONDS_FOR_LAST_WORDS = 1
MEGABYTE = 1 << 20
HEARTBEAT = None
HUNG, CRASHED, SWELLED = "hung", "crashed", "swelled"


class Order(NamedTuple):
    call: bytes
    code: Hashable
    """Which users' code it runs. An order for other code gets a new worker."""
    seconds: float
    """The longest that the activity may rest on one seat."""
    megabytes: float
    seat: int
    """Where the activity starts. Time on NONE is the engine's own, and has no limit."""
    weigh: bool = False


class Stopped(NamedTuple):
    how: str
    activity: tuple[int, ...]
    words: StopReport
    ending: str = ""
    """How a crashed process ended."""


class Worker:
    def __init__(self, code: Hashable) -> None:
        context: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
        self.code, self.activity = code, context.RawArray("q", 3)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=worker.serve, args=(far_end, self.pipe, self.activity))
        self.process.start()
        far_end.close()
        self.usage = psutil.Process(self.process.pid)

    def carry_out(self, order: Order, beat: Callable[[], None]) -> bytes | Stopped:
        self.activity[:] = seen = [0, 1, order.seat]
        rested, clock = 0.0, time.monotonic()
        with suppress(OSError):
            self.pipe.send((order.call, order.weigh))
        while not self.pipe.poll(TICK) and self.process.is_alive():
            beat()
            before, clock, activity = clock, time.monotonic(), self.activity[:]
            rested = rested + min(clock - before, LONGEST_TICK) if activity == seen and activity[SEAT] != NONE else 0
            seen = activity
            if rested > order.seconds or self._megabytes() > order.megabytes:
                return Stopped(HUNG if rested > order.seconds else SWELLED, tuple(seen), self._last_words(order))
        answer = self._receive()
        if isinstance(answer, bytes):
            return answer
        return Stopped(CRASHED, tuple(self.activity), answer or StopReport(), "" if answer else self._ending())

    def end(self) -> None:
        kill_with_descendants(self.usage)
        self.process.join()
        self.pipe.close()

    def _receive(self) -> Any:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            return self.pipe.recv() if self.pipe.poll() else None

    def _megabytes(self) -> float:
        try:
            return self.usage.memory_info().rss / MEGABYTE
        except psutil.NoSuchProcess:
            return 0

    def _last_words(self, order: Order) -> StopReport:
        """There are none from a worker that is inside one long call of compiled code."""
        offspring = _descendants(self.usage)
        self.process.terminate()
        for _ in range(round(SECONDS_FOR_LAST_WORDS / TICK)):
            if wait([self.pipe, self.process.sentinel], TICK) or self._megabytes() > 1.5 * order.megabytes:
                break
        for process in offspring:
            kill_with_descendants(process)
        return words if isinstance(words := self._receive(), StopReport) else StopReport()

    def _ending(self) -> str:
        self.process.join(SECONDS_FOR_LAST_WORDS)
        status = self.process.exitcode or 0
        return f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"


def kill_with_descendants(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.suspend()  # so that it starts no more
    for each in *_descendants(process), process:
        with suppress(psutil.NoSuchProcess):
            each.kill()


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def _say(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.flush()


def main() -> None:
    import numpy.random  # noqa: F401  (once, rather than in every worker)

    current: Worker | None = None
    try:
        while True:
            order: Order = pickle.load(sys.stdin.buffer)
            if current and current.code != order.code:
                current.end()
                current = None
            current = current or Worker(order.code)
            answer = current.carry_out(order, lambda: _say(HEARTBEAT))
            if isinstance(answer, Stopped):
                current.end()
                current = None
            _say(answer)
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        pass
    finally:
        if current:
            current.end()
    os._exit(0)  # a normal exit would complain of the broken stream
