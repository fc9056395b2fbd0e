"""The moves of recorded games. A long log is kept as compressed pieces, at about a tenth of its size."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOVE = np.dtype(
    [("game", "i8"), ("turn", "i4"), ("action", "i4")]
    + [(name, "i2") for name in ("agent", "target", "x", "y", "to_x", "to_y", "node", "state")]
    + [("is_hunter", "?"), ("caught", "?")]
)
HELD = "Held"
MOVES_PER_PIECE = 1 << 17
Moves = NDArray[np.void]


class TurnLog(NamedTuple):
    """Every move of some games, in the order played."""

    packed: tuple[bytes, ...]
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
