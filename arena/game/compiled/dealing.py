"""Each game's key and start cells, one game at a time."""

from numba import int16

from arena.game.compiled.primitives import per_lane
from arena.game.dealing import Coordinates, Keys
from arena.game.randomness import game_key, start_cell


def deal_keys(seed_low: int, seed_high: int, first_game: int, keys: Keys) -> None:
    for offset in range(keys.shape[1]):
        keys[0, offset], keys[1, offset] = game_key(seed_low, seed_high, first_game + offset)


def deal_cells(
    keys: Keys, seat: int, who: int, grid: int, cells: Coordinates, xs: Coordinates, ys: Coordinates
) -> None:
    for game in range(0 if len(cells) else keys.shape[1]):  # the first attempts on a grid, as a vector loop
        xs[seat, game], ys[seat, game] = start_cell(keys[0, game], keys[1, game], who, 0, grid)
    for game in range(keys.shape[1] if seat or len(cells) else 0):
        attempt = 0 if len(cells) else 1
        while attempt == 0 or _is_taken(xs, ys, seat, game):
            x, y = start_cell(keys[0, game], keys[1, game], who, attempt, len(cells) or grid)
            xs[seat, game], ys[seat, game] = (
                cells[x, 0] if len(cells) else int16(x),
                cells[x, 1] if len(cells) else int16(y),
            )
            attempt += 1


@per_lane
def _is_taken(xs: Coordinates, ys: Coordinates, seat: int, game: int) -> bool:
    for other in range(seat):  # noqa: SIM110  (Numba has no generator expressions)
        if (xs[other, game] == xs[seat, game]) & (ys[other, game] == ys[seat, game]):
            return True
    return False
