"""The games in flight, as columns with one lane per game. Most are 16 bits wide, so they stay in the cache."""

from typing import Any

import numpy as np

from arena.game.randomness import TURNS_PER_BLOCK

LANES = 1024
LANE_GROUP = 64
"""Loops cover whole groups of lanes, so they need no scalar remainder."""
CACHE_LINE = 64

IDLE = -1
"""Where in its tree a game is when the character has no decision to make."""

_PER_TURN = ("rolls", "turns")


def _record(columns: dict[str, Any], scalars: dict[str, str], parts: dict[str, Any] | None = None) -> np.dtype[Any]:
    fields = [
        (name, kind, (TURNS_PER_BLOCK, LANES) if name in _PER_TURN else (LANES,)) for name, kind in columns.items()
    ]
    padding = -sum(np.dtype(kind).itemsize for kind in scalars.values()) % CACHE_LINE or CACHE_LINE
    return np.dtype([*scalars.items(), ("padding", "u1", (padding,)), *fields, *(parts or {}).items()], align=True)


CHARACTER = _record(
    columns={
        "index": "i2",  # first, so that reading it never seems to overlap a write to the others
        "x": "i2",
        "y": "i2",
        "capture": "i2",  # NONE while in play, and then captor * TURNS_PER_BLOCK + phase
        "state": "i2",
        "remoteness": "u2",  # of the nearest so far, while a target or an ally is sought
        "seen_x": "i2",
        "seen_y": "i2",
        "seen_turn": "i4",  # 0 until the first sighting
        "clock": "i4",  # as the game's, but it stops at its capture
        "rolls": "u2",
    },
    scalars={
        "who": "i4",
        "seat": "i4",
        "first_step": "i4",
        "end_step": "i4",
        "first_node": "i4",
        "first_state": "i2",  # NONE if its tree has no states
        "start_if_together": "i2",  # the root, or IDLE if it is held on its target's cell
        "is_hunter": "?",
        "lines_first": "?",
        "reads_sighting": "?",
        "reads_ally": "?",
        "can_raise": "?",
    },
)

TILE = _record(
    columns={
        "at": "i2",  # the node that the game has reached, or IDLE
        "moves": "i2",
        "stop": "i2",  # the game is played while phase < stop; 0 after the last turn; -(phase + 1) if cut short
        "uncaught": "i2",
        "outcome": "i2",
        "known": "i2",
        "clock": "i4",  # turns played before this block
        "game": "i4",
        "key0": "u4",
        "key1": "u4",
    },
    scalars={
        "block": "i8",
        "first_game": "i8",
        "pause_after": "i8",  # the first game's cursor past which the driver returns, to be called again
        "started": "i8",
        "in_flight": "i8",
        "width": "i4",
        "phase": "i2",
        "grid": "i2",
        "wumpuses": "i4",
        "characters": "i4",
        "max_turns": "i4",
        "fog": "i2",  # NONE for no fog
        "recording": "?",
    },
    # Last, and in this order: loops stay vectors only if what they read of the tile doesn't span the target.
    parts={"ally": CHARACTER, "target": CHARACTER},
)

LUCK = _record(columns={"turns": "u2"}, scalars={"block": "i8", "purpose": "i8"})
"""One stream of one character, kept for the four turns of a block."""


def allocate(kind: np.dtype[Any], count: int) -> Any:
    """Zeroed records that start on a cache line."""
    memory = np.zeros(kind.itemsize * count + CACHE_LINE, np.uint8)
    return np.ndarray(count, kind, memory, -memory.ctypes.data % CACHE_LINE)
