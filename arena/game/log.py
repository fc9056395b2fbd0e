"""The moves of recorded games. A long log is kept as compressed pieces, at about a tenth of its size."""

import os
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOVE = np.dtype(
    [("game", "i8"), ("turn", "i4"), ("action", "i4")]
    + [(name, "i2") for name in ("agent", "target", "x", "y", "to_x", "to_y", "node", "state", "entered")]
    + [("is_hunter", "?"), ("caught", "?")]
)
"""`node` is the leaf that acted, and `entered` the one that led to its state, if any."""
HELD = "Held"
MOVES_PER_PIECE = 1 << 17
Moves = NDArray[np.void]


class Spool:
    """A temporary file for the pieces of one log. Another process may write it; it lasts as long as this object."""

    def __init__(self) -> None:
        descriptor, name = tempfile.mkstemp(prefix="arena-moves-")
        os.close(descriptor)
        self.path = Path(name)
        weakref.finalize(self, self.path.unlink, missing_ok=True)

    def append(self, piece: bytes) -> None:
        with self.path.open("ab") as file:
            file.write(len(piece).to_bytes(4) + piece)

    def __iter__(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while length := int.from_bytes(file.read(4)):
                yield file.read(length)


LogOption = bool | Spool
"""Whether moves are recorded; or for one long game, where."""


def new_pieces(record: LogOption) -> list[bytes] | Spool:
    if not isinstance(record, Spool):
        return []
    record.path.write_bytes(b"")  # a game may be played a second time
    return record


class TurnLog(NamedTuple):
    """Every move of some games, in the order played."""

    packed: Iterable[bytes]
    latest: Moves
    actions: tuple[str, ...]
    """What the numbers in the `action` column stand for; likewise `states`."""
    states: tuple[str, ...]

    def pieces(self) -> Iterator[Moves]:
        yield from map(_unpack, self.packed)
        yield self.latest


def pack(moves: Moves) -> bytes:
    """As planes of bytes, most of which hardly vary."""
    planes = moves.view(np.uint8).reshape(len(moves), MOVE.itemsize).T
    return zlib.compress(planes.tobytes(), level=1)


def _unpack(packed: bytes) -> Moves:
    planes = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(MOVE.itemsize, -1)
    return np.frombuffer(planes.T.tobytes(), MOVE)
