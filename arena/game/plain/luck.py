"""Luck for the Python engine, drawn through NumPy for many games and turns at once."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.matchup import Seat
from arena.game.randomness import TURNS_PER_BLOCK, draw_luck, draw_streams, identity, step_rolls, step_words

WINDOW = 256
"""Turns drawn at once. The value for a turn is at `(turn - 1) % WINDOW`."""
MOST_GAMES_AT_ONCE = 64
KEPT = 512


class Luck:
    def __init__(self, keys: NDArray[np.uint32], characters: int) -> None:
        self._keys = keys
        # What is drawn for a crowd is not kept until the next game, so it is not drawn for that game either.
        self._at_once = MOST_GAMES_AT_ONCE if characters <= KEPT // 4 else 1
        self._rolls, self._draws = lru_cache(KEPT)(self._roll), lru_cache(KEPT)(self._draw)

    def rolls(self, game: int, turn: int, seat: Seat) -> bytes:
        batch, row = divmod(game, self._at_once)
        return self._rolls(batch, (turn - 1) // WINDOW, seat.agent)[seat.is_hunter][row].tobytes()  # type: ignore[no-any-return]

    def draws(self, game: int, turn: int, seat: Seat, slot: int) -> list[int]:
        batch, row = divmod(game, self._at_once)
        return self._draws(batch, (turn - 1) // WINDOW, seat, slot)[row].tolist()  # type: ignore[no-any-return]

    def _roll(self, batch: int, window: int, agent: int) -> list[Any]:
        words = step_words(*self._keys_and_blocks(batch, window), agent)
        return [_by_turn(step_rolls(word)).astype(np.uint8) for word in words]

    def _draw(self, batch: int, window: int, seat: Seat, slot: int) -> Any:
        where, who = self._keys_and_blocks(batch, window), identity(seat.is_hunter, seat.agent)
        upper, lower = (_by_turn(draw_luck(*where, who, stream)) for stream in draw_streams(slot))
        return upper >> 1 << 16 | lower

    def _keys_and_blocks(self, batch: int, window: int) -> tuple[Any, Any, Any]:
        key0, key1 = self._keys[:, batch * self._at_once : (batch + 1) * self._at_once, np.newaxis]
        turns = np.arange(window * WINDOW, (window + 1) * WINDOW, TURNS_PER_BLOCK, dtype=np.uint32)
        return key0, key1, turns // TURNS_PER_BLOCK


def _by_turn(values_by_block: tuple[Any, ...]) -> Any:
    return np.stack(values_by_block, axis=-1).reshape(-1, WINDOW)
