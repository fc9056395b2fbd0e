"""An executor on Dask distributed. Each chunk carries its entries, so the machines need share no disk."""

from __future__ import annotations

import hashlib
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from arena import version
from arena.errors import InputError
from arena.progress import Progress
from arena.runner.chunk import Chunk, Played, new_halt, play_chunk
from arena.runner.executor import Ticket
from arena.runner.schedule import CHUNK_EFFORT, CHUNK_ROWS, effort
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers
from arena.settings.options import Limits

FULL_CHUNKS_PER_BUNDLE = 4
SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_COUNTS = 2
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


class Bundle:
    """Chunks that travel as one task, because Dask spends milliseconds on each task, however small."""

    def __init__(self, submit: Callable[[list[Chunk]], Future[list[Played]]]) -> None:
        self._submit = submit
        self._chunks: list[Chunk] = []
        self._share = 0.0
        self.future: Future[list[Played]] | None = None

    def add(self, chunk: Chunk) -> Ticket:
        self._chunks.append(chunk)
        self._share += _share_of_a_bundle(chunk)
        if self._share >= 1:
            self._send()
        return Ticket(partial(self._result, len(self._chunks) - 1), self._cancel)

    def _send(self) -> Future[list[Played]]:
        self.future = self.future or self._submit(self._chunks)
        return self.future

    def _result(self, position: int) -> Played:
        return self._send().result()[position]

    def _cancel(self) -> None:
        if self.future and len(self._chunks) == 1:  # in a larger one, the others may still be wanted
            self.future.cancel()


def _share_of_a_bundle(chunk: Chunk) -> float:
    if chunk.record or not chunk.compiled:
        return 1
    chunks_worth = max(effort(chunk.matchup, True) / CHUNK_EFFORT, chunk.matchup.hunters / CHUNK_ROWS)
    return len(chunk.games) * chunks_worth / FULL_CHUNKS_PER_BUNDLE


class ClusterExecutor:
    def __init__(self, client: Any, limits: Limits) -> None:
        self._client, self._limits, self.token = client, limits, uuid.uuid4().hex
        self._executor, self._bundle = client.get_executor(pure=False), Bundle(self._submit)
        self._threads, self._counted_at = 0, -float("inf")

    @property
    def size(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted_at + SECONDS_BETWEEN_COUNTS:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return max(1, self._threads) * FULL_CHUNKS_PER_BUNDLE

    def play(self, chunk: Chunk) -> Ticket:
        if _share_of_a_bundle(chunk) >= 1:
            return Bundle(self._submit).add(chunk)
        if self._bundle.future:
            self._bundle = Bundle(self._submit)
        return self._bundle.add(chunk)

    def close(self) -> None:
        """Call off what is waiting or running, and end the processes that the workers started."""
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                self._executor.shutdown(wait=False)
                self._client.run(dismiss, self.token, self._limits, on_error="ignore")

    def _submit(self, chunks: list[Chunk]) -> Future[list[Played]]:
        # Pickled here, so that a worker that joins late can compare releases before it reads anything.
        work = pickle.dumps((chunks, self._limits))
        return self._executor.submit(play_on_worker, release(), self.token, work)  # type: ignore[no-any-return]


@contextmanager
def cluster_executor(scheduler: Any, limits: Limits, progress: Progress) -> Iterator[ClusterExecutor]:
    """`scheduler` is an address, or a client, which is left open."""
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'wumpus-arena[cluster]'") from None
    with ExitStack() as stack:
        client = stack.enter_context(_connect(distributed, scheduler)) if isinstance(scheduler, str) else scheduler
        if not client.nthreads():
            progress.note("The scheduler has no workers yet. Waiting for one.")
            client.wait_for_workers(1)
        for address, theirs in client.run(eval, ASK_RELEASE, on_error="return").items():
            _require_release(theirs if isinstance(theirs, str) else f"no usable arena ({theirs})", release(), address)
        executor = ClusterExecutor(client, limits)
        try:
            yield executor
        except (distributed.KilledWorker, CancelledError) as error:
            raise ConnectionError(f"the cluster failed: {str(error) or type(error).__name__}") from None
        finally:
            executor.close()


def _connect(distributed: Any, address: str) -> Any:
    try:
        return distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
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


def play_on_worker(clients_release: str, token: str, work: bytes) -> list[Played]:
    from distributed import get_worker

    _require_release(release(), clients_release, get_worker().address)
    chunks, limits = pickle.loads(work)
    halt = _halts.setdefault(token, new_halt())
    try:
        return [play_chunk(chunk, _workers(limits), halt) for chunk in chunks]
    finally:
        if halt[0]:  # it was called off, and outlasted the run
            dismiss(token, limits)


def dismiss(token: str, limits: Limits) -> None:
    _halts.setdefault(token, new_halt())[0] = True
    _workers(limits).pool.end_idle()
