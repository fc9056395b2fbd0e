"""Turns results into a block's files. The games file is made in memory, by whoever played its games."""

import base64
import json
import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arena.game.matchup import Results
from arena.settings.manifest import StoredKey
from arena.store.atomic import drafting, writing
from arena.store.block_file import FOOTER_KEY, GAMES, ROW_GROUP, TURNS, IndexEntry, checksum, digest
from arena.store.moves import MOVES_SCHEMA

MOVES_PER_GROUP = 1 << 18


class Recording(NamedTuple):
    """One matchup's share of a turns file."""

    games: int = 0
    groups: tuple[int, int] = (0, 0)


class TurnsFile(NamedTuple):
    name: str | None
    recordings: dict[StoredKey, Recording]


class GamesFile(NamedTuple):
    name: str
    content: bytes
    """Not an Arrow buffer, which Dask's pickle protocol would copy twice on the client."""

    def save(self, folder: Path) -> Path:
        with writing(path := folder / GAMES / self.name) as draft:
            draft.write_bytes(self.content)
        return path


class TurnsWriter(ExitStack):
    """Writes moves as they come, one matchup after another, since they may not fit in memory."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder / TURNS
        self._file: pq.ParquetWriter | None = None
        self._recordings: dict[StoredKey, Recording] = {}
        self._groups = 0

    def add(self, key: StoredKey, games: int, tables: Iterable[pa.Table]) -> None:
        earlier, (first, _) = self._recordings.get(key, (0, (self._groups, 0)))
        for moves in tables:
            for start in range(0, len(moves), MOVES_PER_GROUP):
                (self._file or self._open()).write_table(moves.slice(start, MOVES_PER_GROUP))
                self._groups += 1
        self._recordings[key] = Recording(earlier + games, (first, self._groups))

    def finish(self, games: range) -> TurnsFile:
        """The next moves start a new file."""
        name = None
        if self._file:
            self._file.close()
            self._stream.close()
            name = f"{_stem(games)}-{checksum(self._draft)}.parquet"
            self._draft.replace(self._folder / name)
            self.close()
        written = TurnsFile(name, self._recordings)
        self._file, self._recordings, self._groups = None, {}, 0
        return written

    def _open(self) -> pq.ParquetWriter:
        self._draft = self.enter_context(drafting(self._folder / "block"))
        self._stream = self.enter_context(pa.OSFile(os.fsencode(self._draft), "wb"))
        self._file = _parquet(self._stream, MOVES_SCHEMA, "lz4")
        self.callback(_abandon, self._file)
        return self._file


def games_file(games: range, keys: Sequence[StoredKey], results: Sequence[Results], turns: TurnsFile) -> GamesFile:
    columns = {"turns": [each.turns for each in results], "outcome": [each.outcomes for each in results]}
    if any(key[3] != "1v1" for key in keys):
        captors, capture_turns = zip(*(each.captures() for each in results), strict=True)
        columns |= {"captors": list(map(_lists, captors)), "capture_turns": list(map(_lists, capture_turns))}
    arrays = {name: pa.chunked_array(parts).combine_chunks() for name, parts in columns.items()}
    schema = pa.schema(pa.field(name, array.type, nullable=False) for name, array in arrays.items())
    with _parquet(stream := pa.BufferOutputStream(), schema, "zstd") as file:
        file.write_table(pa.table(arrays, schema), ROW_GROUP)
        file.add_key_value_metadata({FOOTER_KEY: _footer(keys, results, turns)})
    content = stream.getvalue().to_pybytes()
    return GamesFile(f"{_stem(games)}-{digest(keys)}-{zlib.crc32(content):08x}.parquet", content)


def _footer(keys: Sequence[StoredKey], results: Sequence[Results], turns: TurnsFile) -> str:
    index, counts, end = [], [each.captures_by_cell() for each in results], 0
    for key, each, (cells, _) in zip(keys, results, counts, strict=True):
        recorded, groups = turns.recordings.get(key, Recording())
        stopped = [stop.role for stop in each.stops]
        faults = sorted({fault.role: fault for fault in reversed(each.faults)}.values())
        fogged = each.fogged.tolist() if each.fogged is not None and each.fogged.any() else []
        span = end, (end := end + len(cells))
        index.append(IndexEntry(key, each.visits.tolist(), faults, groups, stopped, fogged, recorded, span))
    packed = pa.compress(np.hstack(counts).astype("<i4").tobytes(), "zstd")
    footer = {"turns": turns.name, "matchups": index, "cells": base64.b64encode(packed).decode()}
    return json.dumps(footer, separators=(",", ":"))


def _stem(games: range) -> str:
    return f"{games.start:012d}-{games.stop:012d}"


def _lists(rows: np.ndarray) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1], rows.ravel())


def _parquet(stream: pa.NativeFile, schema: pa.Schema, compression: str) -> pq.ParquetWriter:
    """Small numbers, split into planes of bytes, pack as well as through a dictionary, and several times as fast."""
    numbers = [each.name for each in schema if pa.types.is_integer(each.type)]
    numbers += [f"{each.name}.list.element" for each in schema if pa.types.is_list(each.type)]
    return pq.ParquetWriter(
        stream,
        schema,
        use_dictionary=[each.name for each in schema if pa.types.is_dictionary(each.type)],
        column_encoding=dict.fromkeys(numbers, "BYTE_STREAM_SPLIT"),
        compression=compression,
        write_statistics=False,
    )


def _abandon(file: pq.ParquetWriter) -> None:
    with suppress(OSError):  # on a full disk, closing fails as the write did
        file.close()
    file.is_open = False
