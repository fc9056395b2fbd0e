"""The geometry of an open grid, for the engine's loops. `walls` has the same functions for a map."""

from numba import int16, uint16

from arena.board.steps import aligned, manhattan, room_inside
from arena.game.compiled.primitives import per_lane
from arena.game.compiled.tile import Player, Tile
from arena.limits import MAX_GRID

FAR = 2 * MAX_GRID
Score = uint16


@per_lane
def of(tile: Tile) -> int:
    """What the other functions take as `board`, read once before a loop."""
    return int16(tile.grid - 1)


@per_lane
def in_line(me: Player, other: Player, lane: int) -> bool:
    return aligned(int16(other.x[lane] - me.x[lane]), int16(other.y[lane] - me.y[lane]))


@per_lane
def distance(board: int, me: Player, other: Player, lane: int, wanted: bool) -> int:
    return int16(manhattan(int16(other.x[lane] - me.x[lane]), int16(other.y[lane] - me.y[lane])))


@per_lane
def room(board: int, me: Player, lane: int) -> tuple[int, int, int, int]:
    north, south, east, west = room_inside(me.x[lane], me.y[lane], board)
    return int16(north), int16(south), int16(east), int16(west)


@per_lane
def number(board: int, me: Player, lane: int) -> int:
    return me.y[lane] * (board + 1) + me.x[lane]


@per_lane
def put(board: int, me: Player, lane: int, x: int, y: int) -> None:
    me.x[lane], me.y[lane] = x, y


@per_lane
def is_clear(board: int, x: int, y: int, to_x: int, to_y: int) -> bool:
    return True
