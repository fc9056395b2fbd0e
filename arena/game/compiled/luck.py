"""Luck for every game in flight, drawn once per block of four turns."""

from typing import Any

from numba import uint32

from arena.game.compiled.primitives import kernel, lanes, per_lane
from arena.game.randomness import TURNS_PER_BLOCK, draw_luck, step_rolls, step_words


@kernel
def draw_steps(tile: Any, everyone: Any) -> None:
    wumpuses, hunters = everyone[: tile.wumpuses], everyone[tile.wumpuses :]
    for agent in range(max(len(wumpuses), len(hunters))):
        # On the smaller side, the spare half of a block goes to scratch space.
        wumpus = wumpuses[agent] if agent < len(wumpuses) else tile.target
        hunter = hunters[agent] if agent < len(hunters) else tile.target
        for lane in lanes(tile):
            for_wumpus, for_hunter = step_words(tile.key0[lane], tile.key1[lane], _block(tile, lane), agent)
            _keep(wumpus.rolls, lane, step_rolls(for_wumpus))
            _keep(hunter.rolls, lane, step_rolls(for_hunter))


@kernel
def stream_of(tile: Any, me: Any, stream: int, luck: Any) -> Any:
    """A stream for random nodes. It is drawn on first use in a block, and kept until another needs the room."""
    who = me.who
    kept = luck[uint32(stream * tile.characters + me.seat) % uint32(len(luck))]
    if kept.block != tile.block or kept.purpose != stream << 16 | who:
        kept.block, kept.purpose = tile.block, stream << 16 | who
        for lane in lanes(tile):
            _keep(kept.turns, lane, draw_luck(tile.key0[lane], tile.key1[lane], _block(tile, lane), who, stream))
    return kept


@per_lane
def _block(tile: Any, lane: int) -> Any:
    return uint32(uint32(tile.clock[lane]) // uint32(TURNS_PER_BLOCK))


@per_lane
def _keep(turns: Any, lane: int, luck: Any) -> None:
    turns[0, lane], turns[1, lane], turns[2, lane], turns[3, lane] = luck
