"""The geometry of a map with walls, for the engine's loops and the nodes'. It is looked up in the map's tables.

A cell's word holds its number among the floor cells, its open steps, and its stretch of its column. A wall's is 0.
"""

from typing import NamedTuple

from numba import int16, int32, int64, uint16, uint32
from numba.extending import overload

from arena.board import eyes, walks
from arena.board.steps import ANY_STEP, EAST, NORTH, SOUTH, WEST
from arena.game.compiled.addresses import look_up
from arena.game.compiled.primitives import INLINED, per_lane, select
from arena.game.compiled.tile import Player, Tile
from arena.game.rules import FAR as FAR

Score = uint32
STEPS_SHIFT, STRETCH_SHIFT = 16, 20


class Tables(NamedTuple):
    cells: int
    width: int
    height: int
    walks: int
    floor_count: int


@per_lane
def of(tile: Tile) -> Tables:
    return Tables(tile.cells, tile.width, tile.height, tile.walks, tile.floor_count)


@per_lane
def word_at(cells: int, width: int, height: int, x: int, y: int) -> int:
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return select(inside, look_up(uint32, cells, select(inside, y * width + x, int32(0))), uint32(0))


@per_lane
def steps_of(word: int) -> int:
    return int16(int16(word >> STEPS_SHIFT) & ANY_STEP)


@per_lane
def pair(floor_count: int, here: int, there: int, wanted: bool) -> int:
    """Where two cells are in a table of pairs. Lanes that want no answer all read one item, which stays cached."""
    return int64(select(wanted, uint32(uint32(uint16(there)) * uint32(floor_count)) + uint16(here), uint32(0)))


@per_lane
def words_in_line(dx: int, dy: int, here: int, there: int) -> bool:
    same_stretch = int16(here >> STRETCH_SHIFT) == int16(there >> STRETCH_SHIFT)
    return walks.in_line(dx, dy, int16(int16(there) - int16(here)), same_stretch)


@per_lane
def in_line(me: Player, other: Player, lane: int) -> bool:
    dx, dy = int16(other.x[lane] - me.x[lane]), int16(other.y[lane] - me.y[lane])
    return words_in_line(dx, dy, me.word[lane], other.word[lane])


@per_lane
def distance(board: Tables, me: Player, other: Player, lane: int, wanted: bool) -> int:
    return look_up(uint16, board.walks, pair(board.floor_count, me.word[lane], other.word[lane], wanted))


@per_lane
def room(board: Tables, me: Player, lane: int) -> tuple[int, int, int, int]:
    steps = steps_of(me.word[lane])
    return int16(steps & NORTH), int16(steps & SOUTH), int16(steps & EAST), int16(steps & WEST)


@per_lane
def number(board: Tables, me: Player, lane: int) -> int:
    return uint16(me.word[lane])


@per_lane
def put(board: Tables, me: Player, lane: int, x: int, y: int) -> None:
    me.x[lane], me.y[lane] = x, y
    me.word[lane] = look_up(uint32, board.cells, int32(int32(y) * int32(board.width) + int32(x)))


@per_lane
def is_clear(board: Tables, x: int, y: int, to_x: int, to_y: int) -> bool:
    return eyes.is_clear(board, x, y, to_x, to_y)  # type: ignore[arg-type]


overload(eyes.is_floor, jit_options=INLINED, strict=False)(
    lambda board, x, y: lambda board, x, y: word_at(board.cells, board.width, board.height, x, y) != 0
)
