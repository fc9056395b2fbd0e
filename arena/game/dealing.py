"""Each game's key and start cells, for many games at once."""

import numpy as np
from numpy.typing import NDArray

from arena.game.randomness import game_key, identity, start_cell


def deal_keys(seed_low: int, seed_high: int, first_game: int, keys: NDArray[np.uint32]) -> None:
    keys[:] = game_key(seed_low, seed_high, first_game + np.arange(keys.shape[1]))


def deal_cells(
    keys: NDArray[np.uint32], grid: int, wumpuses: int, xs: NDArray[np.int16], ys: NDArray[np.int16]
) -> None:
    """In the games where a character lands on a taken cell, it draws again."""
    for seat in range(len(xs)):
        who = identity(False, seat) if seat < wumpuses else identity(True, seat - wumpuses)
        games, attempt = np.arange(keys.shape[1]), 0
        while len(games):
            key0, key1 = keys[:, games].astype(np.int64)
            x, y = xs[seat, games], ys[seat, games] = start_cell(key0, key1, who, attempt, grid)
            games, attempt = games[((xs[:seat, games] == x) & (ys[:seat, games] == y)).any(axis=0)], attempt + 1
