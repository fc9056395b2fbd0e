"""Luck for the Python engine, drawn through NumPy for many games and turns at once."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.game.dealing import Keys
from arena.game.matchup import Seat
from arena.game.plain.game import WINDOW
from arena.game.randomness import TURNS_PER_ROUND, cuts, draw_luck, draw_streams, identity, step_rolls, step_words

MOST_GAMES_AT_ONCE = 128
KEPT = 512


class DealtLuck:
    def __init__(self, keys: Keys, characters: int) -> None:
        self._keys = keys
        # What is drawn for a crowd is not kept until the next game, so it is not drawn for that game either.
        self._at_once = MOST_GAMES_AT_ONCE if characters <= KEPT // 4 else 1
        self._rolls, self._draws = lru_cache(KEPT)(self._roll), lru_cache(KEPT)(self._draw)
        self.choose_game(0)

    def choose_game(self, offset: int) -> None:
        self._offset, (self._batch, self._row) = offset, divmod(offset, self._at_once)

    @property
    def key(self) -> list[int]:
        return [int(word) for word in self._keys[:, self._offset]]

    def rolls(self, turn: int, seat: Seat) -> bytes:
        return bytes(self._rolls(self._batch, (turn - 1) // WINDOW, seat.agent)[seat.is_hunter][self._row])

    def child(self, turn: int, seat: Seat, slot: int, odds: tuple[float, ...]) -> int:
        window, moment = divmod(turn - 1, WINDOW)
        return bisect_right(cuts(odds), self._draws(self._batch, window, seat, slot).item(self._row, moment))

    def _roll(self, batch: int, window: int, agent: int) -> list[NDArray[np.uint8]]:
        words = step_words(*self._keys_and_rounds(batch, window), agent)
        return [_by_turn(step_rolls(word)).astype(np.uint8) for word in words]

    def _draw(self, batch: int, window: int, seat: Seat, slot: int) -> Keys:
        where, who = self._keys_and_rounds(batch, window), identity(seat.is_hunter, seat.agent)
        upper, lower = (_by_turn(draw_luck(*where, who, stream)) for stream in draw_streams(slot))
        return upper >> np.uint32(1) << np.uint32(16) | lower

    def _keys_and_rounds(self, batch: int, window: int) -> tuple[Keys, Keys, Keys]:
        key0, key1 = self._keys[:, batch * self._at_once : (batch + 1) * self._at_once, np.newaxis]
        turns = np.arange(window * WINDOW, (window + 1) * WINDOW, TURNS_PER_ROUND, dtype=np.uint32)
        return key0, key1, turns // TURNS_PER_ROUND


def _by_turn(values_by_round: Sequence[Keys]) -> Keys:
    return np.stack(values_by_round, axis=-1).reshape(-1, WINDOW)
