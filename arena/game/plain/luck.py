"""Luck for the Python engine, drawn through NumPy for many games and turns at once."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.game.matchup import Seat
from arena.game.randomness import STEP_STREAM, TURNS_PER_BLOCK, draw_luck, identity, step_rolls, step_words

WINDOW = 256
GAMES_AT_ONCE = 32


class Luck:
    def __init__(self, keys: NDArray[np.uint32]) -> None:
        self._keys = keys
        self._batch = lru_cache(maxsize=512)(self._draw)

    def window(self, game: int, turn: int, seat: Seat, stream: int) -> NDArray[np.uint32]:
        """A stream's values for the WINDOW turns around `turn`, whose own is at `(turn - 1) % WINDOW`."""
        batch, row = divmod(game, GAMES_AT_ONCE)
        return self._batch(batch, (turn - 1) // WINDOW, seat, stream)[row]  # type: ignore[no-any-return]

    def _draw(self, batch: int, window: int, seat: Seat, stream: int) -> NDArray[np.uint32]:
        key0, key1 = self._keys[:, batch * GAMES_AT_ONCE : (batch + 1) * GAMES_AT_ONCE, np.newaxis]
        blocks = np.arange(window * WINDOW, (window + 1) * WINDOW, TURNS_PER_BLOCK, dtype=np.uint32) // TURNS_PER_BLOCK
        if stream == STEP_STREAM:
            turns = step_rolls(step_words(key0, key1, blocks, seat.agent)[seat.is_hunter])
        else:
            turns = draw_luck(key0, key1, blocks, identity(seat.is_hunter, seat.agent), stream)
        return np.stack(turns, axis=-1).reshape(len(key0), WINDOW)
