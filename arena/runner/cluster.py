"""An executor on Dask distributed. Each task carries its entries, so the machines need share no disk."""

from __future__ import annotations

import hashlib
import math
import pickle
import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from arena import version
from arena.errors import InputError
from arena.progress import Progress
from arena.runner.chunk import new_halt
from arena.runner.executor import Task, Ticket
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers
from arena.settings.options import Limits

if TYPE_CHECKING:
    from distributed import Client, Future

T = TypeVar("T")
SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_COUNTS = 2
NO_WORKERS_LEFT = "Every Dask worker has died or left. Waiting for another; Ctrl-C stops the run."
# An expression rather than a function of ours, so that a worker with any release, or none, can give its answer.
ASK_RELEASE = "__import__('importlib').import_module('arena.runner.cluster').release()"


def release() -> str:
    """Two checkouts can have one version number, so their code is compared too."""
    python = ".".join(map(str, sys.version_info[:2]))
    return f"wumpus-arena {version.VERSION} (code {_code_digest()}, Python {python})"


@cache
def _code_digest() -> str:
    package = Path(version.__file__).parent
    # The roster and the configs travel as text, and a checkout keeps them outside the package.
    paths = (path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in ("agents", "configs"))
    texts = sorted(path.read_text(encoding="utf-8") for path in paths)
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:8]


class ClusterExecutor:
    task_effort = 1 << 32
    """About a second, because Dask spends milliseconds on each task, however small."""

    def __init__(self, client: Client, limits: Limits, progress: Progress) -> None:
        self._client, self._limits, self._progress, self._token = client, limits, progress, uuid.uuid4().hex
        self._threads, self._counted_at = 1, -math.inf

    @property
    def size(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted_at + SECONDS_BETWEEN_COUNTS:
            self._count_threads()
        return max(1, self._threads)

    def start(self, task: Task[T]) -> Ticket[T]:
        # Pickled here, so that a worker that joins late can compare releases before it reads anything.
        work = pickle.dumps((task, self._limits))
        future = self._client.submit(run_on_worker, release(), self._token, work, pure=False)
        return Ticket(partial(self._result, future), future.cancel)

    def close(self) -> None:
        """Halt what is running, and end the processes that the workers started."""
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                self._client.run(dismiss, self._token, self._limits, on_error="ignore")

    def _count_threads(self) -> None:
        before, self._threads = self._threads, sum(self._client.nthreads().values())
        self._counted_at = time.monotonic()
        if before and not self._threads:
            self._progress.note(NO_WORKERS_LEFT)

    def _result(self, future: Future) -> Any:
        while not future.done():
            with suppress(TimeoutError):
                return future.result(SECONDS_BETWEEN_COUNTS)
            self._count_threads()
        return future.result()


@contextmanager
def cluster_executor(scheduler: str | Client, limits: Limits, progress: Progress) -> Iterator[ClusterExecutor]:
    """`scheduler` is an address, or a client, which is left open."""
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'wumpus-arena[cluster]'") from None
    with ExitStack() as stack:
        client = stack.enter_context(_connect(scheduler)) if isinstance(scheduler, str) else scheduler
        if not client.nthreads():
            progress.note("The scheduler has no workers yet. Waiting for one.")
            client.wait_for_workers(1)
        for address, theirs in client.run(eval, ASK_RELEASE, on_error="return").items():
            _require_release(theirs if isinstance(theirs, str) else f"no usable arena ({theirs})", release(), address)
        executor = ClusterExecutor(client, limits, progress)
        try:
            yield executor
        except (distributed.KilledWorker, CancelledError) as error:
            raise ConnectionError(f"the cluster failed: {str(error) or type(error).__name__}") from None
        finally:
            executor.close()


def _connect(address: str) -> Client:
    from distributed import Client

    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None


def _require_release(workers: str, clients: str, address: str) -> None:
    if workers != clients:
        raise InputError(
            f"the worker {address} has {workers}, but this is {clients}; install the same on every machine"
        )


# What follows runs on the cluster's workers.

_halts: dict[str, Halt] = {}
_pools: dict[Limits, Workers] = {}


def _workers(limits: Limits) -> Workers:
    return _pools.setdefault(limits, Workers(limits, quiet=True))


def run_on_worker(clients_release: str, token: str, work: bytes) -> object:
    from distributed import get_worker

    _require_release(release(), clients_release, get_worker().address)
    task, limits = pickle.loads(work)
    halt = _halts.setdefault(token, new_halt())
    try:
        return task(_workers(limits), halt)
    finally:
        if halt[0]:  # it was called off, and outlasted the run
            dismiss(token, limits)


def dismiss(token: str, limits: Limits) -> None:
    _halts.setdefault(token, new_halt())[0] = True
    _workers(limits).pool.end_idle()
