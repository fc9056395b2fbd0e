"""The engine's main loop. Every four turns, the lanes of finished games take new ones."""

from typing import Any

from numba import int16, int32, int64, uint32, uint64
from numba.cpython.unsafe.numbers import leading_zeros

from arena.game.compiled.luck import draw_steps
from arena.game.compiled.primitives import kernel, lanes, per_lane, select, spent_lanes
from arena.game.compiled.tile import LANE_GROUP, LANES
from arena.game.compiled.turn import take_turn
from arena.game.matchup import NONE, Outcome
from arena.game.randomness import TURNS_PER_BLOCK

CAPTURED, ESCAPED = int(Outcome.CAPTURED), int(Outcome.ESCAPED)
PHASE_BITS = TURNS_PER_BLOCK.bit_length() - 1


def play_games(
    tiles: Any,
    everyone: Any,
    steps: Any,
    visits: Any,
    luck: Any,
    deal: Any,
    results: Any,
    cursors: Any,
    log: Any,
    halt: Any,
) -> None:
    tile, games = tiles[0], deal[0].shape[1]
    started, in_flight = tile.started, tile.in_flight
    if not started:
        started = in_flight = min(games, LANES)
        for lane in range(in_flight):
            _start(tile, everyone, deal, uint64(lane), uint64(lane))
    while in_flight and not halt[0] and cursors[0] <= tile.pause_after:
        tile.block += 1
        tile.width = (in_flight + LANE_GROUP - 1) & -LANE_GROUP
        draw_steps(tile, everyone)
        for phase in range(TURNS_PER_BLOCK):
            tile.phase = phase
            for seat in range(len(everyone)):
                take_turn(tile, everyone[seat], everyone, steps, visits, luck, cursors, log)
        _advance_clocks(tile, everyone)
        for first in range(tile.width - LANE_GROUP, -1, -LANE_GROUP):
            finished = spent_lanes(tile.stop, first)
            while finished:
                last = LANE_GROUP - 1 - int64(leading_zeros(finished))
                finished ^= uint64(1) << uint64(last)
                lane = first + last
                if lane >= in_flight:
                    continue
                # An unsigned index spares Numba's check for a negative one, at each of many columns.
                _collect(tile, everyone, uint64(lane), results)
                if started < games:
                    _start(tile, everyone, deal, uint64(lane), uint64(started))
                    started += 1
                else:
                    # The last games are packed together, so that the loops narrow as the tile empties.
                    in_flight -= 1
                    _move_lane(tile, everyone, in_flight, lane)
    tile.started, tile.in_flight = started, in_flight


@per_lane
def _start(tile: Any, everyone: Any, deal: Any, lane: int, game: int) -> None:
    keys, xs, ys = deal
    tile.game[lane], tile.key0[lane], tile.key1[lane] = game, keys[0, game], keys[1, game]
    tile.clock[lane], tile.outcome[lane], tile.uncaught[lane] = 0, CAPTURED, len(everyone) - tile.wumpuses
    tile.stop[lane] = min(tile.max_turns, TURNS_PER_BLOCK)
    for seat in range(len(everyone)):
        character = everyone[seat]
        character.x[lane], character.y[lane] = xs[seat, game], ys[seat, game]
        # A column that is never used is left alone, so that it takes no room in the processor's cache.
        if character.is_hunter:
            character.capture[lane], character.clock[lane] = NONE, 0
        if character.first_state != NONE:
            character.state[lane] = 0
        if character.reads_sighting:
            character.seen_turn[lane] = 0


@kernel
def _advance_clocks(tile: Any, everyone: Any) -> None:
    max_turns = tile.max_turns
    for lane in lanes(tile):
        clock = tile.clock[lane] = int32(tile.clock[lane] + TURNS_PER_BLOCK)
        left = int16(max(int32(0), min(int32(max_turns - clock), int32(TURNS_PER_BLOCK))))
        tile.stop[lane] = min(left, tile.stop[lane])
    for seat in range(tile.wumpuses, len(everyone)):
        hunter = everyone[seat]
        for lane in lanes(tile):
            hunter.clock[lane] += TURNS_PER_BLOCK * (hunter.capture[lane] == NONE)


@per_lane
def _collect(tile: Any, everyone: Any, lane: int, results: Any) -> None:
    turns, outcomes, captors, capture_turns = results
    game, escaped = uint32(tile.game[lane]), tile.stop[lane] == 0
    turns[game] = select(escaped, tile.max_turns, tile.clock[lane] - TURNS_PER_BLOCK - tile.stop[lane])
    outcomes[game] = select(escaped, ESCAPED, tile.outcome[lane])
    for index in range(captors.shape[1]):
        hunter = everyone[uint64(tile.wumpuses + index)]
        capture = hunter.capture[lane]
        captors[game, index] = capture >> PHASE_BITS
        capture_turns[game, index] = select(
            capture == NONE, 0, hunter.clock[lane] + (capture & TURNS_PER_BLOCK - 1) + 1
        )


@kernel
def _move_lane(tile: Any, everyone: Any, source: int, lane: int) -> None:
    tile.game[lane], tile.clock[lane] = tile.game[source], tile.clock[source]
    tile.stop[lane] = tile.stop[source]
    tile.stop[source] = 0
    tile.key0[lane], tile.key1[lane] = tile.key0[source], tile.key1[source]
    tile.outcome[lane], tile.uncaught[lane] = tile.outcome[source], tile.uncaught[source]
    for seat in range(len(everyone)):
        me = everyone[seat]
        me.x[lane], me.y[lane], me.state[lane] = me.x[source], me.y[source], me.state[source]
        me.capture[lane], me.clock[lane] = me.capture[source], me.clock[source]
        me.seen_x[lane], me.seen_y[lane], me.seen_turn[lane] = (
            me.seen_x[source],
            me.seen_y[source],
            me.seen_turn[source],
        )
