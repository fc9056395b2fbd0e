"""The engine's main loop. After each round of four turns, the lanes of finished games take new ones."""

import numpy as np
from numba import int16, int32, int64, uint32, uint64
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from arena.board.steps import SOUTH
from arena.game.compiled.addresses import load, look_up
from arena.game.compiled.beginning import move_memory
from arena.game.compiled.luck import draw_steps
from arena.game.compiled.primitives import (
    call_node_loop,
    call_turn_loop,
    character,
    kernel,
    lanes,
    lanes_where,
    per_lane,
    select,
    ticks,
)
from arena.game.compiled.tile import LANE_GROUP, LANES, Player, Tile
from arena.game.matchup import NONE, Outcome
from arena.game.randomness import TURNS_PER_ROUND

CAPTURED, ESCAPED = int(Outcome.CAPTURED), int(Outcome.ESCAPED)
PHASE_BITS = TURNS_PER_ROUND.bit_length() - 1
Records = NDArray[np.void]
Columns = tuple[NDArray[np.integer], ...]


def play_games(tiles: Records, calls: Records, deal: Columns, results: Columns, halt: NDArray[np.bool_]) -> None:
    tile, games = tiles[0], deal[0].shape[1]
    started, in_flight = tile.started, tile.in_flight
    if not started:
        started = in_flight = min(games, tile.most_in_flight)
        for lane in range(in_flight):
            tile.free[lane] = lane
        for seat in range(tile.characters):  # here, since NumPy would give up the GIL for each column
            me = character(tile, seat)
            for lane in range(LANES):
                me.index[lane], me.capture[lane] = seat - tile.wumpuses * me.is_hunter, NONE
        _start(tile, in_flight, deal, int64(0))  # Numba would compile it again for a literal
    while in_flight and not halt[0] and not (tile.cursors and load(int64, tile.cursors, 0) > tile.pause_after):
        tile.round += 1
        tile.in_use = (in_flight + LANE_GROUP - 1) & -LANE_GROUP
        draw_steps(tile)
        for loop in tile.before_round:
            if loop:
                call_turn_loop(loop, (tile, tile.target, tile.target))
        for phase in range(TURNS_PER_ROUND):
            tile.phase = phase
            for seat in range(tile.characters):
                _move(tile, character(tile, seat), calls)
        _advance_clocks(tile)
        finished = _list_finished(tile, in_flight)
        _collect(tile, finished, results)
        refilled = min(finished, games - started)
        _start(tile, refilled, deal, started)
        started += refilled
        # The last games are packed together, so that the loops narrow as the tile empties.
        for index in range(finished - 1, refilled - 1, -1):
            in_flight -= 1
            _move_lane(tile, uint64(in_flight), tile.free[index])
    tile.started, tile.in_flight = started, in_flight


@per_lane
def _move(tile: Tile, me: Player, calls: Records) -> None:
    """One character's move, in every game in flight."""
    target = character(tile, 0 if me.is_hunter else tile.wumpuses) if me.has_one_opponent else tile.target
    for loop in me.before_walk:
        if loop:
            call_turn_loop(loop, (tile, me, target))
    index = me.first_call
    while index < me.end_call:
        call, tile.fogged = calls[index], 0
        if call.was_idle and not _is_reached(tile, call.node):
            index += 1 + call.skip
            continue
        began = ticks() if tile.is_timed else 0
        games = call_node_loop(
            call.loop, (tile, me, target, uint64(call.integers), uint64(call.reals), int16(call.node))
        )
        if tile.is_timed:
            call.ticks += ticks() - began
            call.timed += 1
        call.visits += games
        call.was_idle = games == 0
        call.fogged += tile.fogged
        index += 1 if games else 1 + call.skip
    for loop in me.after_walk:
        if loop:
            call_turn_loop(loop, (tile, me, target))


@per_lane
def _is_reached(tile: Tile, node: int) -> bool:
    found = uint64(0)
    for first in range(0, tile.in_use, LANE_GROUP):
        found |= lanes_where(tile.at, first, "==", node)
    return found != 0


@kernel
def _start(tile: Tile, count: int, deal: Columns, first_game: int) -> None:
    """Give a new game to each of the first `count` free lanes."""
    keys, xs, ys = deal
    hunters, stop = tile.characters - tile.wumpuses, min(tile.max_turns, TURNS_PER_ROUND)
    for index in range(count):
        # An unsigned index spares Numba's check for a negative one.
        lane, game = tile.free[uint64(index)], uint64(first_game + index)
        tile.game[lane], tile.key0[lane], tile.key1[lane] = game, keys[0, game], keys[1, game]
        tile.clock[lane], tile.outcome[lane], tile.uncaught[lane], tile.stop[lane] = 0, CAPTURED, hunters, stop
    for seat in range(tile.characters):
        me, is_hunter = character(tile, seat), seat >= tile.wumpuses
        cells, width, remembers = tile.cells, tile.width, me.remembers
        for index in range(count):
            lane, game = tile.free[uint64(index)], uint64(first_game + index)
            x, y = me.x[lane], me.y[lane] = xs[uint64(seat), game], ys[uint64(seat), game]
            # A column that is never used is left alone, so that it takes no room in the processor's cache.
            if is_hunter:
                me.capture[lane], me.clock[lane] = NONE, 0
            if cells:
                me.word[lane] = look_up(uint32, cells, y * width + x)
            if remembers:
                me.state[lane], me.state_since[lane], me.seen_turn[lane], me.heading[lane] = 0, 0, 0, SOUTH


@kernel
def _advance_clocks(tile: Tile) -> None:
    max_turns = tile.max_turns
    for lane in lanes(tile):
        clock = tile.clock[lane] = int32(tile.clock[lane] + TURNS_PER_ROUND)
        left = int16(max(int32(0), min(int32(max_turns - clock), int32(TURNS_PER_ROUND))))
        tile.stop[lane] = min(left, tile.stop[lane])
    for seat in range(tile.wumpuses, tile.characters if tile.characters > 2 else 0):
        hunter = character(tile, seat)
        for lane in lanes(tile):
            hunter.clock[lane] += TURNS_PER_ROUND * (hunter.capture[lane] == NONE)


@kernel
def _list_finished(tile: Tile, in_flight: int) -> int:
    """Put their lanes in `tile.free`, in order, and count them."""
    count = 0
    for first in range(0, tile.in_use, LANE_GROUP):
        finished = lanes_where(tile.stop, first, "<=", 0)
        while finished:
            for _ in range(8):  # whether or not there are so many, since a branch on each would be mispredicted
                tile.free[uint64(count)] = first + int64(trailing_zeros(finished))
                count += finished != 0
                finished &= finished - uint64(1)
    return count - (tile.in_use - in_flight)


@kernel
def _collect(tile: Tile, count: int, results: Columns) -> None:
    turns, outcomes, captors, capture_turns, capture_cells = results
    max_turns, width, hunters = tile.max_turns, tile.width, tile.characters - tile.wumpuses
    for index in range(count):
        lane = tile.free[uint64(index)]
        game, stop = uint32(tile.game[lane]), tile.stop[lane]
        turns[game] = select(stop == 0, max_turns, tile.clock[lane] - TURNS_PER_ROUND - stop)
        outcomes[game] = select(stop == 0, ESCAPED, tile.outcome[lane])
    for agent in range(hunters):
        hunter = character(tile, tile.wumpuses + agent)
        for index in range(count):
            lane = tile.free[uint64(index)]
            where, capture = uint64(tile.game[lane] * hunters + agent), hunter.capture[lane]
            if len(captors):
                captors[where], phase = capture >> PHASE_BITS, capture & TURNS_PER_ROUND - 1
                capture_turns[where] = select(capture == NONE, 0, hunter.clock[lane] + phase + 1)
            capture_cells[where] = select(capture == NONE, NONE, hunter.y[lane] * width + hunter.x[lane])


@kernel
def _move_lane(tile: Tile, source: int, lane: int) -> None:
    tile.game[lane], tile.clock[lane] = tile.game[source], tile.clock[source]
    tile.stop[lane] = tile.stop[source]
    tile.stop[source] = 0
    tile.key0[lane], tile.key1[lane] = tile.key0[source], tile.key1[source]
    tile.outcome[lane], tile.uncaught[lane] = tile.outcome[source], tile.uncaught[source]
    move_memory(tile, source, lane)
    for seat in range(tile.characters):
        me = character(tile, seat)
        me.x[lane], me.y[lane], me.word[lane] = me.x[source], me.y[source], me.word[source]
        me.capture[lane], me.clock[lane] = me.capture[source], me.clock[source]
        if me.remembers:
            me.state[lane], me.state_since[lane] = me.state[source], me.state_since[source]
            me.seen_x[lane], me.seen_y[lane] = me.seen_x[source], me.seen_y[source]
            me.seen_turn[lane], me.heading[lane] = me.seen_turn[source], me.heading[source]
