"""Each game's key and start cells, for many games at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.board.board import Board
from arena.game.matchup import Matchup
from arena.game.randomness import game_key, identity, start_cell, word

Keys = NDArray[np.uint32]
Coordinates = NDArray[np.int16]


class Deal(NamedTuple):
    """What chance gives each game before its first turn. Each has a column for each game."""

    keys: Keys
    xs: Coordinates
    ys: Coordinates

    def cells(self, offset: int) -> list[tuple[int, int]]:
        return list(zip(self.xs[:, offset].tolist(), self.ys[:, offset].tolist(), strict=True))


def deal_keys(seed_low: int, seed_high: int, first_game: int, keys: Keys) -> None:
    keys[:] = game_key(seed_low, seed_high, first_game + np.arange(keys.shape[1]))


def deal_cells(
    keys: Keys, seat: int, who: int, grid: int, cells: Coordinates, xs: Coordinates, ys: Coordinates
) -> None:
    """One character's start: one of `cells`, or if there are none, any of the grid. On a taken one, it draws again."""
    games, attempt = np.arange(keys.shape[1]), 0
    while len(games):
        key0, key1 = keys[:, games].astype(np.int64)
        x, y = start_cell(key0, key1, who, attempt, len(cells) or grid)
        x, y = xs[seat, games], ys[seat, games] = cells[x].T if len(cells) else (x, y)
        games, attempt = games[((xs[:seat, games] == x) & (ys[:seat, games] == y)).any(axis=0)], attempt + 1


def deal(
    matchup: Matchup,
    games: range,
    deal_keys: Callable[..., None] = deal_keys,
    deal_cells: Callable[..., None] = deal_cells,
) -> Deal:
    """The compiled engine passes its own forms of the two functions."""
    shape, board = (matchup.characters, len(games)), matchup.board
    keys, xs, ys = np.empty((2, len(games)), np.uint32), np.empty(shape, np.int16), np.empty(shape, np.int16)
    deal_keys(word(matchup.seed), matchup.seed >> 32, games.start, keys)
    if matchup.rules.start:
        xs[:], ys[:] = np.array(matchup.rules.start).T[:, :, np.newaxis]
    else:
        sides = (False, matchup.wumpuses), (True, matchup.hunters)
        for number, (is_hunter, agent) in enumerate((side, agent) for side, size in sides for agent in range(size)):
            deal_cells(keys, number, identity(is_hunter, agent), board.grid, _starts(board, is_hunter), xs, ys)
    return Deal(keys, xs, ys)


@lru_cache(maxsize=128)
def _starts(board: Board, is_hunter: bool) -> Coordinates:
    return np.array(board.starts(is_hunter) or (), np.int16).reshape(-1, 2)
