"""A file of a block: one range of game numbers, for some matchups. Their recorded turns are in a second file.

Little is stored. A row's matchup and game number follow from its position, as do the captures of one against one.
A file's name ends in the checksum of its bytes, which is checked before anything is read from it.
"""

import base64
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
from arena.game.matchup import CellCounts, Fault, Results
from arena.settings.manifest import StoredKey

GAMES, TURNS = "games", "turns"
ROW_GROUP = 1 << 16
FOOTER_KEY = b"arena"
DAMAGED = "this file of the run is missing or damaged; the run's command with --resume plays its games again"


class IndexEntry(NamedTuple):
    """What a file's footer holds for one matchup. Format 1 lacks the fields that have defaults."""

    key: StoredKey
    visits: list[int]
    faults: Sequence[Sequence[Any]]
    turn_groups: tuple[int, int]
    """Its first row group in the turns file, and the one after its last."""
    stopped: list[str]
    """The roles whose entries were stopped here."""
    fogged: Sequence[int] | None = None
    """Empty if fog cut no decision short."""
    recorded: int = 0
    """How many of its games have their moves in the turns file."""
    cells: tuple[int, int] = (0, 0)
    """Where its counts of captures start and stop among the file's."""


def checksum(path: Path) -> str:
    crc = 0
    with path.open("rb") as stream:
        for piece in iter(partial(stream.read, 1 << 16), b""):
            crc = zlib.crc32(piece, crc)
    return f"{crc:08x}"


def digest(keys: Iterable[StoredKey]) -> str:
    return hashlib.sha256(json.dumps(sorted(keys)).encode()).hexdigest()[:12]


class BlockFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        start, stop, self.digest, _ = path.stem.split("-")
        self.games = range(int(start), int(stop))
        self._intact: set[Path] = set()

    @cached_property
    def index(self) -> dict[StoredKey, IndexEntry]:
        return {tuple(entry[0]): IndexEntry(*entry) for entry in self._footer["matchups"]}

    @property
    def paths(self) -> list[Path]:
        """Its own, then that of its turns if it has any."""
        name = self._footer["turns"]
        return [self.path, self.path.parents[1] / TURNS / Path(name).name] if name else [self.path]

    def is_intact(self) -> bool:
        try:
            for path in self.paths:
                self._verify(path)
        except InputError:
            return False
        return True

    def read(self, keys: Sequence[StoredKey], captures: bool) -> Iterator[Results]:
        size, starts = len(self.games), [self._first_rows[key] for key in keys]
        groups = sorted({group for start in starts for group in _row_groups(start, size)})
        with self._opened(self.path) as file:
            table = file.read_row_groups(groups, None if captures else ["turns", "outcome"], use_threads=False)
        skipped = {group: (group - rank) * ROW_GROUP for rank, group in enumerate(groups)}
        turns, outcomes, has_teams = table["turns"].to_numpy(), table["outcome"].to_numpy(), table.num_columns > 2
        unlisted = np.empty((size, 0), np.int16), np.empty((size, 0), np.int32)
        for key, start in zip(keys, starts, strict=True):
            first, entry = start - skipped[start // ROW_GROUP], self.index[key]
            ends = turns[first : first + size], outcomes[first : first + size]
            captors, capture_turns = _listed(table.slice(first, size)) if has_teams else unlisted
            visits, faults = np.array(entry.visits, np.int64), tuple(Fault(*each) for each in entry.faults)
            fogged = None if entry.fogged is None else np.array(entry.fogged or np.zeros_like(visits), np.int64)
            cell_counts = self._cell_counts[:, slice(*entry.cells)]
            yield Results(*ends, captors, capture_turns, visits, faults, fogged=fogged, cell_counts=cell_counts)

    def read_turns(self, keys: Sequence[StoredKey]) -> Iterator[tuple[StoredKey, pa.Table]]:
        if groups := [(key, group) for key in keys for group in range(*self.index[key].turn_groups)]:
            with self._opened(self.paths[1]) as file:
                for key, group in groups:
                    yield key, file.read_row_group(group, use_threads=False)

    @cached_property
    def _footer(self) -> Any:
        with self._opened(self.path) as file:
            return json.loads(file.metadata.metadata[FOOTER_KEY])

    @cached_property
    def _first_rows(self) -> dict[StoredKey, int]:
        return {key: position * len(self.games) for position, key in enumerate(self.index)}

    @cached_property
    def _cell_counts(self) -> CellCounts:
        packed = pa.py_buffer(base64.b64decode(self._footer.get("cells", "")))
        return np.frombuffer(pa.input_stream(packed, "zstd").read(), "<i4").reshape(2, -1).astype(np.int64)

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


def _listed(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    captors, capture_turns = (pc.list_flatten(rows[name]).to_numpy() for name in ("captors", "capture_turns"))
    return captors.reshape(len(rows), -1), capture_turns.reshape(len(rows), -1)
