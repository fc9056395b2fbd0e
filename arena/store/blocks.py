"""A block: one range of game numbers, for every matchup, in one file. Recorded turns are in a second file.

Little is stored. A row's matchup and game number follow from its position, as do the captures of one against one.
The games file is written last, so a block counts only when it is whole.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arena.errors import InputError
from arena.game.matchup import NONE, Fault, Outcome, Results
from arena.settings.values import team_sizes
from arena.store.atomic import writing
from arena.store.manifest import MatchupKey
from arena.store.moves import MOVES_SCHEMA

GAMES, TURNS = "games", "turns"
ROW_GROUP = 1 << 16
INDEX_KEY = b"arena"
PARQUET_OPTIONS: dict[str, Any] = {"write_page_checksum": True, "write_statistics": False}


class BlockEntry(NamedTuple):
    """What a block's index holds for one matchup."""

    position: int
    visits: list[int]
    faults: list[Fault]
    turn_groups: range
    """Its row groups in the turns file."""


def block_name(games: range) -> str:
    return f"{games.start:012d}-{games.stop:012d}.parquet"


class Block:
    def __init__(self, run_folder: Path, name: str) -> None:
        self.path, self.turns_path = run_folder / GAMES / name, run_folder / TURNS / name
        self.games = range(*map(int, self.path.stem.split("-")))

    @cached_property
    def index(self) -> dict[MatchupKey, BlockEntry]:
        with _opened(self.path) as file:
            return {
                MatchupKey(*key): BlockEntry(position, visits, [Fault(*fault) for fault in faults], range(*groups))
                for position, (key, visits, faults, groups) in enumerate(json.loads(file.metadata.metadata[INDEX_KEY]))
            }

    def read(self, keys: Sequence[MatchupKey]) -> list[Results]:
        """These matchups' results, without their turns. Only the row groups that hold them are read."""
        size, entries = len(self.games), [self.index[key] for key in keys]
        first = min(entry.position for entry in entries) * size // ROW_GROUP
        last = ((max(entry.position for entry in entries) + 1) * size - 1) // ROW_GROUP
        with _opened(self.path) as file:
            table = file.read_row_groups(range(first, last + 1), use_threads=False).combine_chunks()
        return [
            _results(table.slice(entry.position * size - first * ROW_GROUP, size), key, entry)
            for key, entry in zip(keys, entries, strict=True)
        ]

    def read_turns(self, keys: Sequence[MatchupKey]) -> Iterator[tuple[MatchupKey, pa.Table]]:
        if any(self.index[key].turn_groups for key in keys):
            with _opened(self.turns_path) as file:
                for key in keys:
                    for group in self.index[key].turn_groups:
                        yield key, file.read_row_group(group, use_threads=False)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except (OSError, pa.ArrowException, ValueError, KeyError) as error:
        raise InputError(f"this file of the run is missing or damaged ({error})", str(path)) from None


def _results(rows: pa.Table, key: MatchupKey, entry: BlockEntry) -> Results:
    turns, outcomes = rows["turns"].to_numpy(), rows["outcome"].to_numpy()
    if "captors" in rows.column_names:
        captors, capture_turns = (
            rows[name].chunk(0).flatten().to_numpy().reshape(len(rows), -1) for name in ("captors", "capture_turns")
        )
    else:
        caught = (outcomes == Outcome.CAPTURED)[:, np.newaxis]
        captors, capture_turns = ~caught * np.int16(NONE), caught * turns[:, np.newaxis]
    return Results(turns, outcomes, captors, capture_turns, np.array(entry.visits, np.int64), tuple(entry.faults))


class BlockWriter:
    """Takes each matchup's results in the order of their games, one matchup after another."""

    def __init__(self, block: Block, files: ExitStack) -> None:
        self._block, self._files = block, files
        self._results: dict[MatchupKey, list[Results]] = {}
        self._groups: dict[MatchupKey, range] = {}
        self._turns: pq.ParquetWriter | None = None
        self._group_count = 0

    def add(self, key: MatchupKey, results: Results) -> None:
        self._results.setdefault(key, []).append(results)

    def add_turns(self, key: MatchupKey, moves: pa.Table) -> None:
        if self._turns is None:
            path = self._files.enter_context(writing(self._block.turns_path))
            self._turns = self._files.enter_context(pq.ParquetWriter(path, MOVES_SCHEMA, **PARQUET_OPTIONS))
        first = self._groups[key].start if key in self._groups else self._group_count
        for start in range(0, len(moves), 4 * ROW_GROUP):
            self._turns.write_table(moves.slice(start, 4 * ROW_GROUP))
            self._group_count += 1
        self._groups[key] = range(first, self._group_count)

    def games_table(self) -> pa.Table:
        parts = [part for results in self._results.values() for part in results]
        columns = {
            "turns": np.concatenate([part.turns for part in parts]),
            "outcome": np.concatenate([part.outcomes for part in parts]),
        }
        if any(team_sizes(key.teams) != (1, 1) for key in self._results):
            sizes = np.repeat([part.captors.shape[1] for part in parts], [len(part.turns) for part in parts])
            offsets = np.append(0, sizes.cumsum())
            for name in "captors", "capture_turns":
                values = np.concatenate([getattr(part, name).ravel() for part in parts])
                columns[name] = pa.ListArray.from_arrays(offsets, values)
        return pa.table(columns)

    def index(self) -> str:
        return json.dumps(
            [self._index_entry(key, parts) for key, parts in self._results.items()], separators=(",", ":")
        )

    def _index_entry(self, key: MatchupKey, parts: list[Results]) -> tuple[object, ...]:
        first_faults = {fault.role: fault for part in reversed(parts) for fault in part.faults}
        groups = self._groups.get(key, range(0))
        visits = np.sum([part.visits for part in parts], axis=0).tolist()
        return key, visits, sorted(first_faults.values()), (groups.start, groups.stop)


@contextmanager
def write_block(run_folder: Path, games: range) -> Iterator[BlockWriter]:
    block = Block(run_folder, block_name(games))
    with ExitStack() as files:
        writer = BlockWriter(block, files)
        yield writer
    table = writer.games_table()
    with writing(block.path) as path, pq.ParquetWriter(path, table.schema, **PARQUET_OPTIONS) as file:
        file.write_table(table, ROW_GROUP)
        file.add_key_value_metadata({INDEX_KEY: writer.index()})
