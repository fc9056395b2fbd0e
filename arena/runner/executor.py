"""Who plays the chunks. Here that is one thread per worker: it runs the compiled engine, or waits on a process."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, Protocol, TypeVar

from arena.runner.chunk import Chunk, Played, new_halt, play_chunk
from arena.sandbox.workers import Workers

T = TypeVar("T")


class Ticket(NamedTuple):
    """A chunk that has been handed out."""

    result: Callable[[], Played]
    cancel: Callable[[], object]


class Executor(Protocol):
    @property
    def size(self) -> int:
        """How many full chunks it has in hand at once."""

    def play(self, chunk: Chunk) -> Ticket: ...


class LocalExecutor:
    """Its threads are daemons, unlike an executor's, so that Ctrl-C never waits for Numba to finish compiling."""

    def __init__(self, size: int, workers: Workers) -> None:
        self.size, self.workers = size, workers
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[..., Any], tuple[Any, ...]] | None] = SimpleQueue()
        self._threads, self._closed = 0, False

    def __enter__(self) -> LocalExecutor:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for _thread in range(self._threads):
            self._tasks.put(None)

    def play(self, chunk: Chunk) -> Ticket:
        halt = new_halt()
        future = self.submit(play_chunk, chunk, self.workers, halt)

        def cancel() -> None:
            future.cancel()
            halt.fill(True)

        return Ticket(future.result, cancel)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        future: Future[T] = Future()
        self._tasks.put((future, function, arguments))
        if self._threads < self.size:
            self._threads += 1
            Thread(target=self._work, daemon=True).start()
        return future

    def _work(self) -> None:
        for future, function, arguments in iter(self._tasks.get, None):
            if not self._closed and future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*arguments))
                except BaseException as error:
                    future.set_exception(error)
