"""Writes a block as its results come. The games file appears last, so a block counts only when it is whole."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arena.game.matchup import Fault, Results
from arena.store.atomic import drafting
from arena.store.blocks import GAMES, INDEX_KEY, ROW_GROUP, TURNS, Block, Stop, checksum, matchups_digest
from arena.store.folder import RunFolder
from arena.store.manifest import MatchupKey
from arena.store.moves import MOVES_SCHEMA

MOVES_PER_GROUP = 1 << 18
DUELS_SCHEMA = pa.schema([pa.field("turns", pa.int32(), False), pa.field("outcome", pa.int8(), False)])
TEAMS_SCHEMA = pa.schema([*DUELS_SCHEMA, ("captors", pa.list_(pa.int16())), ("capture_turns", pa.list_(pa.int32()))])


@dataclass
class _Totals:
    visits: Any = 0
    first_faults: dict[str, Fault] = field(default_factory=dict)
    stopped: list[str] = field(default_factory=list)


def _encoding(schema: pa.Schema) -> dict[str, Any]:
    """Small numbers, split into planes of bytes, pack as well as through a dictionary, and several times as fast."""
    numbers = [each.name for each in schema if pa.types.is_integer(each.type)]
    numbers += [f"{each.name}.list.element" for each in schema if pa.types.is_list(each.type)]
    return {
        "use_dictionary": [each.name for each in schema if pa.types.is_dictionary(each.type)],
        "column_encoding": dict.fromkeys(numbers, "BYTE_STREAM_SPLIT"),
        "compression": "lz4",
        "write_statistics": False,
    }


class _Draft:
    """A Parquet file that gets its name when it is finished."""

    def __init__(self, folder: Path, schema: pa.Schema, cleanup: ExitStack) -> None:
        self._path = cleanup.enter_context(drafting(folder / "block"))
        self._stream = pa.OSFile(os.fsencode(self._path), "wb")
        self.writer = pq.ParquetWriter(self._stream, schema, **_encoding(schema))
        cleanup.callback(self._abandon)

    def finish(self, stem: str) -> Path:
        self.writer.close()
        self._stream.close()
        return self._path.replace(self._path.with_name(f"{stem}-{checksum(self._path)}.parquet"))

    def _abandon(self) -> None:
        # On a full disk, closing fails as the write did.
        with suppress(OSError):
            self.writer.close()
        self.writer.is_open = False
        self._stream.close()


class BlockWriter:
    """Takes each matchup's results in the order of their games, one matchup after another. Likewise its turns."""

    def __init__(self, run: RunFolder, games: range, cleanup: ExitStack) -> None:
        self._folder, self._cleanup = run.absolute_path, cleanup
        self._stem = f"{games.start:012d}-{games.stop:012d}"
        self._schema = DUELS_SCHEMA if run.manifest.settings.teams == ("1v1",) else TEAMS_SCHEMA
        self._games = _Draft(self._folder / GAMES, self._schema, cleanup)
        self._turns: _Draft | None = None
        self._waiting: list[pa.RecordBatch] = []
        self._rows_waiting = self._group_count = 0
        self._totals: dict[MatchupKey, _Totals] = {}
        self._groups: dict[MatchupKey, range] = {}

    def add(self, key: MatchupKey, results: Results) -> None:
        totals = self._totals.setdefault(key, _Totals())
        totals.visits = totals.visits + results.visits
        totals.stopped += [fault.role for fault in results.faults if isinstance(fault, Stop)]
        for fault in results.faults:
            totals.first_faults.setdefault(fault.role, fault)
        self._waiting.append(self._rows(results))
        self._rows_waiting += len(results.turns)
        if self._rows_waiting >= ROW_GROUP:
            self._write_rows(self._rows_waiting - self._rows_waiting % ROW_GROUP)

    def add_turns(self, key: MatchupKey, moves: pa.Table) -> None:
        self._turns = self._turns or _Draft(self._folder / TURNS, MOVES_SCHEMA, self._cleanup)
        first = self._groups[key].start if key in self._groups else self._group_count
        for start in range(0, len(moves), MOVES_PER_GROUP):
            self._turns.writer.write_table(moves.slice(start, MOVES_PER_GROUP))
            self._group_count += 1
        self._groups[key] = range(first, self._group_count)

    def copy(self, block: Block, keys: Sequence[MatchupKey]) -> None:
        for key, results in zip(keys, block.read(keys) if keys else (), strict=True):
            self.add(key, results)
            self._totals[key].stopped = block.index[key].stopped
        for key, moves in block.read_turns(keys):
            self.add_turns(key, moves)

    def finish(self) -> Block:
        if self._rows_waiting:
            self._write_rows(self._rows_waiting)
        footer = {
            "turns": self._turns and self._turns.finish(self._stem).name,
            "matchups": [self._index_entry(key, totals) for key, totals in self._totals.items()],
        }
        self._games.writer.add_key_value_metadata({INDEX_KEY: json.dumps(footer, separators=(",", ":"))})
        return Block(self._games.finish(f"{self._stem}-{matchups_digest(self._totals)}"))

    def _rows(self, results: Results) -> pa.RecordBatch:
        columns = [results.turns, results.outcomes]
        if self._schema is TEAMS_SCHEMA:
            offsets = np.arange(len(results.turns) + 1, dtype=np.int32) * results.captors.shape[1]
            columns += [
                pa.ListArray.from_arrays(offsets, each.ravel()) for each in (results.captors, results.capture_turns)
            ]
        return pa.record_batch(columns, schema=self._schema)

    def _write_rows(self, count: int) -> None:
        # In one piece, so that the bytes don't depend on how the games were cut into chunks.
        table = pa.Table.from_batches(self._waiting).combine_chunks()
        self._games.writer.write_table(table.slice(0, count), ROW_GROUP)
        self._waiting = table.slice(count).to_batches()
        self._rows_waiting -= count

    def _index_entry(self, key: MatchupKey, totals: _Totals) -> tuple[object, ...]:
        groups = self._groups.get(key, range(0))
        faults = sorted(totals.first_faults.values())
        return key, totals.visits.tolist(), faults, (groups.start, groups.stop), totals.stopped


@contextmanager
def write_block(run: RunFolder, games: range) -> Iterator[BlockWriter]:
    """Unless `finish` is called, nothing is left behind."""
    with ExitStack() as cleanup:
        yield BlockWriter(run, games, cleanup)
