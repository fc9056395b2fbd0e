"""A chunk: a pure function from plain data to rows. Threads and processes differ only in who calls it."""

import threading
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.game.matchup import Matchup, Results
from arena.game.plain import engine as plain_engine
from arena.store.moves import moves_table

# The Python engine seeds process-wide generators, so two threads must not be in it at once.
_PYTHON_ENGINE = threading.Lock()


class Chunk(NamedTuple):
    matchup: Matchup
    games: range
    record: bool
    compiled: bool


class Played(NamedTuple):
    results: Results
    moves: pa.Table | None


def play_chunk(chunk: Chunk, halt: NDArray[np.bool_] | None = None) -> Played:
    results = _play_compiled(chunk, halt) if chunk.compiled else _play_in_python(chunk)
    log, results.log = results.log, None
    return Played(results, log and moves_table(log))


def _play_in_python(chunk: Chunk) -> Results:
    with _PYTHON_ENGINE:
        return plain_engine.play(chunk.matchup, chunk.games, chunk.record)


def _play_compiled(chunk: Chunk, halt: NDArray[np.bool_] | None) -> Results:
    from arena.game.compiled import engine  # Numba is slow to import, and the Python engine does without it

    results = engine.play(chunk.matchup, chunk.games, chunk.record, halt)
    for offset in engine.first_errors(results):
        results.faults += _play_in_python(chunk._replace(games=chunk.games[offset : offset + 1], record=False)).faults
    return results
