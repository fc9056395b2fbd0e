"""The games in flight, as columns with one lane per game. Most are 16 bits wide, so they stay in the cache."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from arena.compiler.situation import CHARACTER_COLUMNS, TILE_COLUMNS
from arena.game.randomness import TURNS_PER_ROUND

LANES = 1024
LANE_GROUP = 64
"""Loops cover whole groups of lanes, so they need no scalar remainder."""
CACHE_LINE = 64
IDLE = -1
"""Where in its tree a game is when the character has no decision to make."""
MOST_LOOPS = 6


class Record:
    """Compiled code reads a record's fields as attributes."""

    if TYPE_CHECKING:

        def __getattr__(self, field: str) -> Any: ...
        def __setattr__(self, field: str, value: object) -> None: ...


class Tile(Record):
    """A record of TILE."""


class Player(Record):
    """A record of CHARACTER."""


def _record(scalars: dict[str, DTypeLike], columns: dict[str, DTypeLike]) -> np.dtype[np.void]:
    """Scalars go from the widest to the narrowest, and are padded so that the columns start on a cache line."""
    padding = -sum(np.dtype(kind).itemsize for kind in scalars.values()) % CACHE_LINE or CACHE_LINE
    return np.dtype([*scalars.items(), ("padding", "u1", (padding,)), *columns.items()], align=True)


def _columns(**kinds: str) -> dict[str, DTypeLike]:
    return {name: (kind, (LANES,)) for name, kind in kinds.items()}


CHARACTER = _record(
    {
        "before_walk": ("i8", (MOST_LOOPS,)),  # the addresses of the loops that make up its move, up to a 0
        "after_walk": ("i8", (MOST_LOOPS,)),
        "memory": "i8",  # the address of a table that leads from a node's number to the addresses of its regions
        "set_up": "i8",  # the address of the loop that takes what build() took from the start of a game, or 0
        **dict.fromkeys(("range_squared", "cosine_squared"), "f8"),
        **dict.fromkeys(("who", "seat", "first_call", "end_call", "first_node"), "i4"),
        "set_up_node": "i2",
        "first_state": "i2",  # NONE if its tree has no states
        "is_hunter": "?",
        "has_one_opponent": "?",
        "remembers": "?",  # whether it keeps a state, a sighting or a heading
    },
    _columns(
        **{name: column.kind for name, column in CHARACTER_COLUMNS.items()},
        capture="i2",  # NONE while in play, and then captor * TURNS_PER_ROUND + phase
        fraction="u2",  # its rolls for this round
        clock="i4",  # in teams: as the game's, but it stops at its capture
        remoteness="u2",  # of the nearest so far, while a target or an ally is sought
        long_remoteness="u4",
    ),
)

TILE = _record(
    {
        **dict.fromkeys(("round", "first_game", "started", "in_flight"), "i8"),
        "pause_after": "i8",  # the first game's cursor past which the driver returns, to be called again
        # Addresses, or 0 for what the games do without.
        **dict.fromkeys(("everyone", "luck", "cursors", "log", "cells", "walks", "ways", "marks", "passages"), "i8"),
        **dict.fromkeys(("fresh", "seeding"), "i8"),
        "before_round": ("i8", (3,)),  # the loops that give new games their memory
        **dict.fromkeys(("fresh_count", "most_in_flight"), "i4"),
        **dict.fromkeys(("in_use", "wumpuses", "characters", "streams", "max_turns", "fog", "floor_count"), "i4"),
        **dict.fromkeys(("phase", "grid", "width", "height", "centre_x", "centre_y"), "i2"),
        "fogged": "i2",  # how many of its games the last node lost to the fog
        "hold": "?",
        "is_timed": "?",
    },
    _columns(
        at="i2",  # the node that the game has reached, or IDLE
        moves="i2",
        stop="i2",  # the game is played while phase < stop; 0 after the last turn; -(phase + 1) if cut short
        uncaught="i2",
        outcome="i2",
        free="u2",  # not by lane, but a list of the lanes whose games have just ended
        home="i2",  # the lane in which the game began, by which its arrays are found
        **{name: column.kind for name, column in TILE_COLUMNS.items()},
        game="i4",
        key0="u4",
        key1="u4",
        entered="i2",  # in recorded games, 1 + the leaf that led into a state during this move, or 0
    )
    # Last, and in this order: loops stay vectors only if what they read of the tile doesn't span the target.
    | {"ally": CHARACTER, "target": CHARACTER},
)

LUCK = _record({"round": "i8", "purpose": "i8"}, {"turns": ("u2", (TURNS_PER_ROUND, LANES))})
"""One stream of one character, kept for the four turns of a round."""


FRESH = np.dtype(
    [(name, "i8") for name in ("address", "item_bytes", "stride", "image", "image_bytes", "seeded_for", "number")]
)
"""A region that each game starts afresh. A column has no stride. A generator is seeded for a character, or else for
NOBODY, and then by its number, if it has one."""
NOBODY, UNSEEDED = -1, -2


def allocate(kind: np.dtype[Any], count: int) -> NDArray[Any]:
    """Zeroed records that start on a cache line."""
    size = kind.itemsize * count + CACHE_LINE
    # NumPy leaves a large array untouched, but for a small one it is slow, since it lets another thread take the GIL.
    memory = np.zeros(size, np.uint8) if size > 1 << 20 else np.frombuffer(bytearray(size), np.uint8)
    return np.ndarray(count, kind, memory, -memory.ctypes.data % CACHE_LINE)
