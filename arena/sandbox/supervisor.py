"""The process that watches a worker. It runs no users' code, so it can act when the worker is stuck or dead.

It reads orders from standard input, and writes to standard output heartbeats and then the answer. Either stream
breaks when the command dies, however it dies, and that ends the supervisor and its worker.

Each entry gets a worker of its own, so that nothing it does to the interpreter reaches another. A worker is forked
from here with the engine already imported, which takes a few milliseconds.
"""

import math
import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

import psutil

from arena.game.matchup import NONE, SEAT
from arena.sandbox import worker
from arena.sandbox.pace import Pace, Slow, seconds_queued
from arena.sandbox.worker import StopReport

TICK = 0.025
LONGEST_TICK = 0.5
"""A longer one means that the machine was asleep, which is not the entry's doing."""
SECONDS_TO_REPORT = 1
MEGABYTE = 1 << 20
HUNG, SLOW, CRASHED, OUT_OF_MEMORY = "hung", "slow", "crashed", "out of memory"
_GONE = (psutil.NoSuchProcess, psutil.AccessDenied)
"""On macOS and Windows, a process that is dying may give either."""


class Order(NamedTuple):
    call: bytes
    code: Hashable
    """Which users' code it runs. An order for other code gets a new worker."""
    seconds: float
    """The longest that the activity may rest on one seat."""
    megabytes: float
    seat: int
    """Where the activity starts. Time on NONE is the engine's own, and has no limit."""
    inspect: bool = False
    """Whether to find out, slowly, which seat takes the memory or patches the arena."""
    trees: tuple[Hashable, ...] = ()
    """For each seat, the tree whose pace is measured there, or None."""
    mean_seconds: float = math.inf
    """The slowest pace, for a decision."""
    stopped_if_slow: frozenset[Hashable] = frozenset()


class Heartbeat(NamedTuple):
    slow: Slow | None
    """A tree that is slow, but may play on."""


class Stopped(NamedTuple):
    how: str
    activity: tuple[int, ...]
    report: StopReport
    ending: str = ""
    """How a crashed process ended."""
    slow: Slow | None = None


class Worker:
    def __init__(self, code: Hashable) -> None:
        context: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
        self.code, self.activity = code, context.RawArray("q", 4)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=worker.serve, args=(far_end, self.pipe, self.activity))
        self.process.start()
        far_end.close()
        self.usage = psutil.Process(self.process.pid)

    def carry_out(self, order: Order, pace: Pace) -> bytes | Stopped:
        self.activity[:] = seen = [0, 0, NONE, 0]
        pace.begin(order.trees, order.mean_seconds)
        with suppress(OSError):
            self.pipe.send((order.call, order.seat, order.inspect))
        rested, clock, queued = 0.0, time.monotonic(), seconds_queued(self.usage.pid)
        while not self.pipe.poll(TICK) and self.process.is_alive():
            before, clock, activity = clock, time.monotonic(), self.activity[:]
            queued_before, queued = queued, seconds_queued(self.usage.pid) or queued
            seconds = min(clock - before - (queued - queued_before), LONGEST_TICK)
            rested = rested + seconds if activity == seen and activity[SEAT] != NONE else 0
            seen, slow = activity, pace.charge(activity, seconds, rested)
            if slow and order.trees[slow.seat] in order.stopped_if_slow:
                return Stopped(SLOW, tuple(seen), StopReport(), slow=slow)
            if (is_hung := rested > order.seconds) or self._megabytes() > order.megabytes:
                return Stopped(HUNG if is_hung else OUT_OF_MEMORY, tuple(seen), self._stop_report(order))
            _say(Heartbeat(slow))
        pace.end(self.activity[:])
        answer = self._receive()
        if isinstance(answer, bytes):
            return answer
        return Stopped(CRASHED, tuple(self.activity), answer or StopReport(), "" if answer else self._ending())

    def end(self) -> None:
        kill_with_descendants(self.usage)
        self.process.join()
        self.pipe.close()

    def _receive(self) -> bytes | StopReport | None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            return self.pipe.recv() if self.pipe.poll() else None
        return None

    def _megabytes(self) -> float:
        try:
            used = self.usage.memory_info()
            return (used.rss - getattr(used, "shared", 0)) / MEGABYTE  # a map's tables are not the entry's
        except _GONE:
            return 0

    def _stop_report(self, order: Order) -> StopReport:
        """There is none from a worker that is inside one long call of compiled code."""
        offspring = _descendants(self.usage)
        self.process.terminate()
        for _ in range(round(SECONDS_TO_REPORT / TICK)):
            if wait([self.pipe, self.process.sentinel], TICK) or self._megabytes() > 1.5 * order.megabytes:
                break
        for process in offspring:
            kill_with_descendants(process)
        return report if isinstance(report := self._receive(), StopReport) else StopReport()

    def _ending(self) -> str:
        self.process.join(SECONDS_TO_REPORT)
        status = self.process.exitcode or 0
        return f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"


def kill_with_descendants(process: psutil.Process) -> None:
    with suppress(*_GONE):
        process.suspend()  # so that it starts no more
    for each in *_descendants(process), process:
        with suppress(*_GONE):
            each.kill()


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True)
    except _GONE:
        return []


def _say(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.flush()


def main() -> None:
    current: Worker | None = None
    pace = Pace()
    try:
        while True:
            order: Order = pickle.load(sys.stdin.buffer)
            if current and current.code != order.code:
                current.end()
                current = None
                worker.warm_up()  # after a second entry, there may be hundreds
            current = current or Worker(order.code)
            answer = current.carry_out(order, pace)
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
