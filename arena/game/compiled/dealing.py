"""Each game's key and start cells, one game at a time."""

from typing import Any

from arena.game.compiled.primitives import per_lane
from arena.game.randomness import game_key, identity, start_cell


def deal_keys(seed_low: int, seed_high: int, first_game: int, keys: Any) -> None:
    """Fill in the two words of each game's own key."""
    for offset in range(keys.shape[1]):
        keys[0, offset], keys[1, offset] = game_key(seed_low, seed_high, first_game + offset)


def deal_cells(keys: Any, grid: int, wumpuses: int, xs: Any, ys: Any) -> None:
    """Fill in each character's start in each game. One that lands on a taken cell draws again."""
    characters, games = xs.shape
    for character in range(characters):
        is_hunter = character >= wumpuses
        who = identity(is_hunter, character - wumpuses * is_hunter)
        for game in range(games):
            xs[character, game], ys[character, game] = start_cell(keys[0, game], keys[1, game], who, 0, grid)
        for game in range(games if character else 0):
            attempt = 0
            while _is_taken(xs, ys, character, game):
                attempt += 1
                xs[character, game], ys[character, game] = start_cell(keys[0, game], keys[1, game], who, attempt, grid)


@per_lane
def _is_taken(xs: Any, ys: Any, character: int, game: int) -> bool:
    for other in range(character):
        if (xs[other, game] == xs[character, game]) & (ys[other, game] == ys[character, game]):
            return True
    return False
