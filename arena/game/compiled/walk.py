"""One character's decision, in every game in flight."""

from typing import Any

from numba import int16, uint16

from arena.game.compiled.luck import stream_of
from arena.game.compiled.primitives import call_node_loop, kernel, lanes, opaque, select
from arena.game.compiled.steps import CALL, DRAW

TIED = -4
"""Where in its tree a game is when the upper bits of its draw equal the cut's."""


@kernel
def walk(tile: Any, me: Any, target: Any, steps: Any, visits: Any, luck: Any) -> None:
    index = me.first_step
    while index < me.end_step:
        step = steps[index]
        if step.kind == CALL:
            games = call_node_loop(step.loop, tile, me, target, step.integers, step.reals, step.node)
        elif step.kind == DRAW:
            games = _draw(tile, me, step, luck)
        else:
            games = _jump(tile, me, int16(step.node), int16(step.in_state), int16(step.new_state), int16(step.to))
        visits[index] += games
        index += 1 if games else 1 + step.skip


@kernel
def count_at(tile: Any, node: int) -> Any:
    games = int16(0)
    for lane in lanes(tile):
        games = int16(games + (tile.at[lane] == node))
    return games


@kernel
def _draw(tile: Any, me: Any, step: Any, luck: Any) -> Any:
    """The lower bits of a draw matter in one game of 32,768, so they are drawn only then."""
    node, to, otherwise = int16(step.node), int16(step.to), int16(step.otherwise)
    games = count_at(tile, node)
    if games:
        upper = stream_of(tile, me, step.upper_stream, luck)
        if _split(tile, node, upper, uint16(1), uint16(step.cut >> 16), to, int16(TIED), otherwise):
            lower = stream_of(tile, me, step.lower_stream, luck)
            _split(tile, int16(TIED), lower, uint16(0), uint16(step.cut), to, otherwise, otherwise)
    return games


@kernel
def _split(tile: Any, node: int, stream: Any, shift: int, cut: int, below: int, equal: int, above: int) -> Any:
    ties, bits = int16(0), stream.turns[tile.phase]
    for lane in lanes(tile):
        here, drawn = tile.at[lane] == node, select(shift == 1, uint16(bits[lane] >> 1), bits[lane])
        tile.at[lane] = select(here, select(drawn < cut, below, select(drawn == cut, equal, above)), tile.at[lane])
        ties = int16(ties + (here & (drawn == cut)))
    return ties


@kernel
def _jump(tile: Any, me: Any, node: int, in_state: int, new_state: int, to: int) -> Any:
    # NONE has every bit set, so these masks make it "any state" and "no change" without a branch.
    games, tested, kept = int16(0), opaque(int16(~(in_state >> 15))), opaque(int16(new_state >> 15))
    for lane in lanes(tile):
        state = me.state[lane]
        here = (tile.at[lane] == node) & (int16((state ^ in_state) & tested) == 0)
        tile.at[lane] = select(here, to, tile.at[lane])
        me.state[lane] = select(here, int16(new_state & (state | ~kept)), state)
        games = int16(games + here)
    return games
