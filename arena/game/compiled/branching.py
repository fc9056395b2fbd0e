"""The loops of the nodes that have no method to compile: random nodes, and the leaves that pick a state.

As a compiled node's loop does, each moves on the games that are at `node`, and returns how many there were.
"""

from collections.abc import Sequence

from numba import int16, int32, uint16

from arena.game.compiled.luck import stream_of
from arena.game.compiled.primitives import lanes, opaque, per_lane, select
from arena.game.compiled.tile import Player, Record, Tile

TIED = -4
"""Where in its tree a game is when the upper bits of its draw equal the cut's."""
KEEPS_STATE_SINCE = False


def draw(tile: Tile, me: Player, _: Player, integers: Sequence[int], reals: object, node: int) -> int:
    """The lower bits of a draw matter in one game of 32,768, so they are drawn only then."""
    to, otherwise = int16(integers[0]), int16(integers[1])
    upper = stream_of(tile, me, integers[2])
    games, ties = _split(tile, node, upper, uint16(1), uint16(integers[3]), to, int16(TIED), otherwise)
    if ties:
        lower = stream_of(tile, me, integers[4])
        _split(tile, int16(TIED), lower, uint16(0), uint16(integers[5]), to, otherwise, otherwise)
    return games


@per_lane
def _split(
    tile: Tile, node: int, stream: Record, shift: int, cut: int, below: int, equal: int, above: int
) -> tuple[int, int]:
    games, ties, bits = int16(0), int16(0), stream.turns[tile.phase]
    for lane in lanes(tile):
        here, drawn = tile.at[lane] == node, uint16(bits[lane] >> shift)
        tile.at[lane] = select(here, select(drawn < cut, below, select(drawn == cut, equal, above)), tile.at[lane])
        games, ties = int16(games + here), int16(ties + (here & (drawn == cut)))
    return games, ties


def jump(tile: Tile, me: Player, _: Player, integers: Sequence[int], reals: object, node: int) -> int:
    to, in_state, new_state = opaque(int16(integers[0])), opaque(int16(integers[1])), opaque(int16(integers[2]))
    # NONE has every bit set, so these masks make it "any state" and "no change" without a branch.
    games, tested, kept = int16(0), opaque(int16(~(in_state >> 15))), opaque(int16(new_state >> 15))
    phase = tile.phase
    if tile.log and node >= 0:
        for lane in lanes(tile):
            tile.entered[lane] = select(tile.at[lane] == node, int16(node + 1), tile.entered[lane])
    for lane in lanes(tile):
        state = me.state[lane]
        here = (tile.at[lane] == node) & (int16((state ^ in_state) & tested) == 0)
        entered = select(here, int16(new_state & (state | ~kept)), state)
        tile.at[lane], me.state[lane] = select(here, to, tile.at[lane]), entered
        if KEEPS_STATE_SINCE:
            me.state_since[lane] = select(entered != state, int32(tile.clock[lane] + phase + 1), me.state_since[lane])
        games = int16(games + here)
    return games
