"""Keeps an executor busy, and gives back its chunks in the order asked for. Only a bounded few wait in memory."""

from collections import deque
from collections.abc import Generator, Iterable
from typing import NamedTuple

from arena.game.matchup import ROLES
from arena.runner.chunk import Chunk, Played
from arena.runner.executor import Executor, Ticket
from arena.sandbox.workers import forfeited
from arena.store.blocks import Stop
from arena.store.manifest import MatchupKey

# For each worker. Small chunks may run further ahead, so that one slow entry doesn't leave the other workers idle.
MOST_AHEAD = 128
ROWS_AHEAD = {3: 1 << 19, 1: 1 << 22}
"""With more than so many chunks ahead, the most rows that they may come to."""


class Job(NamedTuple):
    block: range
    key: MatchupKey
    chunk: Chunk
    is_last_of_block: bool

    @property
    def most_rows(self) -> int:
        matchup = self.chunk.matchup
        return len(self.chunk.games) * (matchup.hunters + self.chunk.record * matchup.most_moves)


class Forfeits:
    """The entries that have been stopped, each with the first game of the block in which that happened."""

    def __init__(self) -> None:
        self._since: dict[tuple[str, str], int] = {}

    def add(self, role: str, key: MatchupKey, block: range) -> None:
        entry = role, getattr(key, role)
        self._since[entry] = min(block.start, self._since.get(entry, block.start))

    def role_in(self, job: Job) -> str | None:
        since = (self._since.get((role, getattr(job.key, role)), job.block.stop) for role in ROLES)
        return next((role for role, start in zip(ROLES, since, strict=True) if start <= job.block.start), None)


def in_order(jobs: Iterable[Job], executor: Executor, forfeits: Forfeits) -> Generator[tuple[Job, Played], None, None]:
    """Every job after a stop is forfeited, even one already played, so the rows don't depend on who was quicker."""
    pending: deque[tuple[Job, Ticket | None]] = deque()
    rows = 0
    try:
        for job in jobs:
            pending.append((job, None if forfeits.role_in(job) else executor.play(job.chunk)))
            rows += job.most_rows
            while _is_full(len(pending), rows, executor.size):
                rows -= pending[0][0].most_rows
                yield _take_first(pending, forfeits)
        while pending:
            yield _take_first(pending, forfeits)
    finally:
        for _, ticket in reversed(pending):
            if ticket:
                ticket.cancel()


def _is_full(chunks: int, rows: int, workers: int) -> bool:
    too_large = (chunks > few * workers and rows > most * workers for few, most in ROWS_AHEAD.items())
    return chunks > MOST_AHEAD * workers or any(too_large)


def _take_first(pending: deque[tuple[Job, Ticket | None]], forfeits: Forfeits) -> tuple[Job, Played]:
    job, ticket = pending[0]
    if role := forfeits.role_in(job):
        played = Played(forfeited(job.chunk.matchup, len(job.chunk.games), role))
    else:
        assert ticket
        played = ticket.result()
    pending.popleft()
    for stop in (fault for fault in played.results.faults if isinstance(fault, Stop)):
        forfeits.add(stop.role, job.key, job.block)
        for later, ticket in reversed(pending):
            if ticket and forfeits.role_in(later):
                ticket.cancel()
    return job, played
