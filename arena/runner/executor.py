"""Who plays the games. Here that is one thread per worker: it runs the compiled engine, or waits on a process."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from arena.runner.chunk import new_halt
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers

T = TypeVar("T")
Task = Callable[[Workers, Halt], T]
"""Plain data, so that it can be sent to another machine."""


class Ticket(NamedTuple, Generic[T]):
    """A task that has been handed out."""

    result: Callable[[], T]
    cancel: Callable[[], object]


class Executor(Protocol):
    task_effort: int
    """Smaller pieces of work are worth joining into one task."""

    @property
    def size(self) -> int:
        """How many tasks it runs at once."""

    def start(self, task: Task[T]) -> Ticket[T]: ...


class LocalExecutor:
    """Its threads are daemons, unlike an executor's, so that Ctrl-C never waits for Numba to finish compiling."""

    task_effort = 1 << 23

    def __init__(self, size: int, workers: Workers) -> None:
        self.size, self.workers = size, workers
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], object]] | None] = SimpleQueue()
        self._threads, self._closed = 0, False

    def __enter__(self) -> LocalExecutor:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for _thread in range(self._threads):
            self._calls.put(None)

    def start(self, task: Task[T]) -> Ticket[T]:
        halt = new_halt()
        future = self.submit(partial(task, self.workers, halt))

        def cancel() -> None:
            future.cancel()
            halt.fill(True)

        return Ticket(future.result, cancel)

    def submit(self, call: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._calls.put((future, call))
        if self._threads < self.size:
            self._threads += 1
            Thread(target=self._work, daemon=True).start()
        return future

    def _work(self) -> None:
        for future, call in iter(self._calls.get, None):
            if not self._closed and future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)
