"""A chunk: a pure function from plain data to rows. Threads, processes and clusters differ only in who calls it."""

import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.game.matchup import Matchup, Outcome, Results
from arena.game.plain import engine as plain_engine
from arena.store.moves import moves_tables

Halt = NDArray[np.bool_]
"""One flag, which another thread sets to end a chunk early. Its results are then of no use."""

# The Python engine seeds process-wide generators, so two threads must not be in it at once.
_PYTHON_ENGINE = threading.Lock()


class Chunk(NamedTuple):
    matchup: Matchup
    games: range
    record: bool
    compiled: bool


class Played(NamedTuple):
    results: Results
    tables: tuple[pa.Table, ...] = ()
    """A short log, already converted. A long one stays packed in the results until it is asked for."""

    def moves(self) -> Iterator[pa.Table]:
        return moves_tables(self.results.log) if self.results.log else iter(self.tables)


def new_halt() -> Halt:
    return np.zeros(1, np.bool_)


def _play_here(chunk: Chunk) -> Results:
    with _PYTHON_ENGINE:
        return plain_engine.play(chunk.matchup, chunk.games, chunk.record)


def play_chunk(chunk: Chunk, halt: Halt | None = None, in_python: Callable[[Chunk], Results] = _play_here) -> Played:
    """By default users' code runs in this process, with no limits. `Workers.play` contains it."""
    results = _play_compiled(chunk, halt, in_python) if chunk.compiled else in_python(chunk)
    if results.log is None or results.log.packed:
        return Played(results)
    log, results.log = results.log, None
    return Played(results, tuple(moves_tables(log)))


def forfeited(matchup: Matchup, games: int, role: str) -> Results:
    """Games that end at once, in this role's error."""
    results = Results.blank(matchup, games)
    results.turns[:], results.outcomes[:] = 1, Outcome.HUNTER_ERROR if role == "hunter" else Outcome.WUMPUS_ERROR
    return results


def _play_compiled(chunk: Chunk, halt: Halt | None, in_python: Callable[[Chunk], Results]) -> Results:
    from arena.game.compiled import engine  # Numba is slow to import, and the Python engine does without it

    results = engine.play(chunk.matchup, chunk.games, chunk.record, halt)
    for offset in engine.first_errors(results):
        results.faults += in_python(chunk._replace(games=chunk.games[offset : offset + 1], record=False)).faults
    return results
