"""Luck for every game in flight, drawn once per round of four turns."""

import numpy as np
from numba import uint32
from numpy.typing import NDArray

from arena.game.compiled.primitives import character, kept_stream, kernel, lanes, per_lane
from arena.game.compiled.tile import Player, Record, Tile
from arena.game.randomness import TURNS_PER_ROUND, draw_luck, step_fraction, step_words


@kernel
def draw_steps(tile: Tile) -> None:
    wumpuses, hunters = tile.wumpuses, tile.characters - tile.wumpuses
    for agent in range(max(wumpuses, hunters)):
        # On the smaller side, the spare half of a round goes to scratch space.
        wumpus = character(tile, agent) if agent < wumpuses else tile.target
        hunter = character(tile, wumpuses + agent) if agent < hunters else tile.target
        for lane in lanes(tile):
            for_wumpus, for_hunter = step_words(tile.key0[lane], tile.key1[lane], _round(tile, lane), agent)
            wumpus.fraction[lane], hunter.fraction[lane] = step_fraction(for_wumpus), step_fraction(for_hunter)


@kernel
def stream_of(tile: Tile, me: Player, stream: int) -> Record:
    """A stream for random nodes. It is drawn on first use in a round, and kept until another needs the room."""
    who = me.who
    kept = kept_stream(tile, uint32(stream * tile.characters + me.seat) % uint32(tile.streams))
    if kept.round != tile.round or kept.purpose != stream << 16 | who:
        kept.round, kept.purpose = tile.round, stream << 16 | who
        for lane in lanes(tile):
            _keep(kept.turns, lane, draw_luck(tile.key0[lane], tile.key1[lane], _round(tile, lane), who, stream))
    return kept


@per_lane
def _round(tile: Tile, lane: int) -> int:
    return uint32(uint32(tile.clock[lane]) // uint32(TURNS_PER_ROUND))


@per_lane
def _keep(turns: NDArray[np.uint16], lane: int, luck: tuple[int, int, int, int]) -> None:
    turns[0, lane], turns[1, lane], turns[2, lane], turns[3, lane] = luck
