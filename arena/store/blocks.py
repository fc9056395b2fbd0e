"""A block: one range of game numbers, for every matchup, in one file. Recorded turns are in a second file.

Little is stored. A row's matchup and game number follow from its position, as do the captures of one against one.
A file's name ends in the checksum of its bytes, which is checked before anything is read from it.
"""

from __future__ import annotations

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arena.errors import InputError
from arena.game.matchup import NONE, Fault, Outcome, Results
from arena.store.manifest import MatchupKey

GAMES, TURNS = "games", "turns"
ROW_GROUP = 1 << 16
INDEX_KEY = b"arena"
DAMAGED = "this file of the run is missing or damaged; the run's command with --resume plays its games again"


class Stop(Fault):
    """A hang, a crash or too much memory, after which the entry plays no more games."""

    __slots__ = ()


class BlockEntry(NamedTuple):
    """What a block's index holds for one matchup."""

    position: int
    visits: list[int]
    faults: list[Fault]
    turn_groups: range
    """Its row groups in the turns file."""
    stopped: list[str]
    """The roles whose entries were stopped here."""


def checksum(path: Path) -> str:
    crc = 0
    with path.open("rb") as stream:
        for piece in iter(partial(stream.read, 1 << 16), b""):
            crc = zlib.crc32(piece, crc)
    return f"{crc:08x}"


def matchups_digest(keys: Iterable[MatchupKey]) -> str:
    return hashlib.sha256(json.dumps(sorted(key if key.map else key[:-1] for key in keys)).encode()).hexdigest()[:12]


class Block:
    def __init__(self, path: Path) -> None:
        self.path = path
        start, stop, self.matchups_digest, _ = path.stem.split("-")
        self.games = range(int(start), int(stop))
        self._intact: set[Path] = set()

    @cached_property
    def index(self) -> dict[MatchupKey, BlockEntry]:
        return {
            MatchupKey(*key): BlockEntry(position, visits, [Fault(*each) for each in faults], range(*groups), stopped)
            for position, (key, visits, faults, groups, stopped) in enumerate(self._footer["matchups"])
        }

    @property
    def turns_path(self) -> Path | None:
        name = self._footer["turns"]
        return self.path.parents[1] / TURNS / Path(name).name if name else None

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.turns_path] if self.turns_path else [self.path]

    def is_intact(self) -> bool:
        try:
            for path in self.paths:
                self._verify(path)
        except InputError:
            return False
        return True

    def read(self, keys: Sequence[MatchupKey], captures: bool = True) -> list[Results]:
        """These matchups' results, without their turns. Without `captures`, those two arrays have no columns."""
        size, entries = len(self.games), [self.index[key] for key in keys]
        groups = sorted({group for entry in entries for group in _row_groups(entry.position * size, size)})
        with self._opened(self.path) as file:
            table = file.read_row_groups(groups, None if captures else ["turns", "outcome"], use_threads=False)
        skipped = {group: (group - rank) * ROW_GROUP for rank, group in enumerate(groups)}
        starts = (entry.position * size for entry in entries)
        return [
            _results(table.slice(start - skipped[start // ROW_GROUP], size), entry, captures)
            for start, entry in zip(starts, entries, strict=True)
        ]

    def read_turns(self, keys: Sequence[MatchupKey]) -> Iterator[tuple[MatchupKey, pa.Table]]:
        if self.turns_path and any(self.index[key].turn_groups for key in keys):
            with self._opened(self.turns_path) as file:
                for key in keys:
                    for group in self.index[key].turn_groups:
                        yield key, file.read_row_group(group, use_threads=False)

    @cached_property
    def _footer(self) -> Any:
        with self._opened(self.path) as file:
            return json.loads(file.metadata.metadata[INDEX_KEY])

    def _verify(self, path: Path) -> None:
        if path not in self._intact and not (path.is_file() and path.stem.endswith(checksum(path))):
            raise InputError(DAMAGED, str(path))
        self._intact.add(path)

    @contextmanager
    def _opened(self, path: Path) -> Iterator[pq.ParquetFile]:
        self._verify(path)
        # Opened here, because Arrow takes a name for a URI if it can, and needs it to be UTF-8.
        with pa.OSFile(os.fsencode(path)) as stream, pq.ParquetFile(stream, pre_buffer=False) as file:
            yield file


def _row_groups(start: int, rows: int) -> range:
    return range(start // ROW_GROUP, (start + rows - 1) // ROW_GROUP + 1)


def _results(rows: pa.Table, entry: BlockEntry, captures: bool) -> Results:
    turns, outcomes = rows["turns"].to_numpy(), rows["outcome"].to_numpy()
    captors: Any
    capture_turns: Any
    if not captures:
        captors, capture_turns = np.empty((len(rows), 0), np.int16), np.empty((len(rows), 0), np.int32)
    elif "captors" in rows.column_names:
        captors, capture_turns = (
            pc.list_flatten(rows[name]).to_numpy().reshape(len(rows), -1) for name in ("captors", "capture_turns")
        )
    else:
        caught = outcomes == Outcome.CAPTURED.value
        captors, capture_turns = (~caught * np.int16(NONE)).reshape(-1, 1), (caught * turns).reshape(-1, 1)
    return Results(turns, outcomes, captors, capture_turns, np.array(entry.visits, np.int64), tuple(entry.faults))
