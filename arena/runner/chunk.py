"""A chunk: a pure function from plain data to rows. Threads, processes and clusters differ only in who calls it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from arena.game.log import LogOption
from arena.game.matchup import Matchup, Results
from arena.game.needs import pair_tables
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers
from arena.store.moves import moves_tables


class Chunk(NamedTuple):
    matchup: Matchup
    games: range
    record: LogOption
    compiled: bool


class Played(NamedTuple):
    results: Results
    tables: tuple[pa.Table, ...] = ()
    """A short log, already converted. A long one stays packed in the results until it is asked for."""

    def moves(self) -> Iterator[pa.Table]:
        return moves_tables(self.results.log) if self.results.log else iter(self.tables)


def new_halt() -> Halt:
    return np.zeros(1, np.bool_)


def play_chunk(chunk: Chunk, workers: Workers, halt: Halt | None = None) -> Played:
    """If an entry is stopped, the last fault is a `Stop`, and the games from that one on are its errors."""
    matchup, games, record, compiled = chunk
    if not compiled and (names := pair_tables(matchup, compiled)):
        from arena.game.compiled.map_tables import tables

        tables(matchup.board, names)  # here, outside an entry's limits; the workers find them in the cache
    results = _play_compiled(chunk, workers, halt) if compiled else workers.play(matchup, games, record, halt)
    if results.log is None or results.log.packed:
        return Played(results)
    log, results.log = results.log, None
    return Played(results, tuple(moves_tables(log)))


def _play_compiled(chunk: Chunk, workers: Workers, halt: Halt | None) -> Results:
    from arena.game.compiled import engine  # Numba is slow to import, and the Python engine does without it

    results = engine.play(chunk.matchup, chunk.games, chunk.record, halt, partial(workers.play, halt=halt))
    for offset in engine.first_errors(results):
        results.faults += workers.play(chunk.matchup, chunk.games[offset : offset + 1], False, halt).faults
    return results
