"""One character's move, in every game in flight: it looks, decides, and steps or grabs."""

from typing import Any

from numba import boolean, int16, int32, uint16

from arena.compiler.program import RAISED
from arena.game.compiled.primitives import kernel, lanes, per_lane, pick_step, select
from arena.game.compiled.tile import IDLE
from arena.game.compiled.walk import count_at, walk
from arena.game.matchup import NONE, Outcome
from arena.game.randomness import TURNS_PER_BLOCK
from arena.game.rules import remoteness, shows_through_fog, steps_inside
from arena.trees.steps import GRAB, STAY
from arena.world import in_line

OUT_OF_PLAY = 0xFFFF
WUMPUS_ERROR, HUNTER_ERROR = int(Outcome.WUMPUS_ERROR), int(Outcome.HUNTER_ERROR)


@kernel
def take_turn(tile: Any, me: Any, everyone: Any, steps: Any, visits: Any, luck: Any, cursors: Any, log: Any) -> None:
    wumpuses, hunters = everyone[: tile.wumpuses], everyone[tile.wumpuses :]
    team, opponents = (hunters, wumpuses) if me.is_hunter else (wumpuses, hunters)
    target = opponents[0]
    if len(opponents) > 1:
        target = tile.target
        _find_nearest(tile, me, opponents, me.lines_first, target)
    if me.reads_ally:
        _find_nearest(tile, me, team, boolean(False), tile.ally)
    _start_deciding(tile, me, target)
    if me.reads_sighting:
        _remember(tile, me, target)
    if tile.fog != NONE:
        _peer_through_fog(tile, me, target)
    walk(tile, me, target, steps, visits, luck)
    if me.can_raise and count_at(tile, int16(RAISED)):
        _end_in_error(tile, me)
    if tile.recording:
        _record(tile, me, target, cursors, log)
    if not me.is_hunter:
        for index in range(len(hunters)):
            _catch(tile, me, target, hunters[index])
    _step(tile, me)


@kernel
def _find_nearest(tile: Any, me: Any, candidates: Any, lines_first: bool, nearest: Any) -> None:
    for lane in lanes(tile):
        nearest.remoteness[lane], nearest.index[lane] = OUT_OF_PLAY, NONE
    for position in range(len(candidates)):
        other, index = candidates[position], int16(position)
        if other.seat == me.seat:
            continue
        for lane in lanes(tile):
            x, y = other.x[lane], other.y[lane]
            score = uint16(remoteness(int16(x - me.x[lane]), int16(y - me.y[lane]), lines_first))
            better = (score < nearest.remoteness[lane]) & (other.capture[lane] == NONE)
            nearest.remoteness[lane] = select(better, score, nearest.remoteness[lane])
            nearest.index[lane] = select(better, index, nearest.index[lane])
            nearest.x[lane] = select(better, x, nearest.x[lane])
            nearest.y[lane] = select(better, y, nearest.y[lane])


@per_lane
def _plays(tile: Any, me: Any, phase: int, lane: int) -> Any:
    return (phase < tile.stop[lane]) & (me.capture[lane] == NONE)


@per_lane
def _together(me: Any, target: Any, lane: int) -> Any:
    return (me.x[lane] == target.x[lane]) & (me.y[lane] == target.y[lane])


@kernel
def _start_deciding(tile: Any, me: Any, target: Any) -> None:
    """A Wumpus on a hunter's cell is always that hunter's target, so the target alone says who is held."""
    phase, if_together = tile.phase, me.start_if_together
    if not me.is_hunter:
        for lane in lanes(tile):
            tile.at[lane], tile.moves[lane] = select(phase < tile.stop[lane], 0, int16(IDLE)), STAY
        return
    for lane in lanes(tile):
        start = select(_together(me, target, lane), if_together, int16(0))
        tile.at[lane], tile.moves[lane] = select(_plays(tile, me, phase, lane), start, int16(IDLE)), STAY


@kernel
def _remember(tile: Any, me: Any, target: Any) -> None:
    phase = tile.phase
    for lane in lanes(tile):
        x, y = target.x[lane], target.y[lane]
        sees = (tile.at[lane] != IDLE) & in_line(int16(x - me.x[lane]), int16(y - me.y[lane]))
        me.seen_x[lane] = select(sees, x, me.seen_x[lane])
        me.seen_y[lane] = select(sees, y, me.seen_y[lane])
        me.seen_turn[lane] = select(sees, int32(tile.clock[lane] + phase + 1), me.seen_turn[lane])


@kernel
def _peer_through_fog(tile: Any, me: Any, target: Any) -> None:
    fog = tile.fog
    for lane in lanes(tile):
        dx, dy = int16(target.x[lane] - me.x[lane]), int16(target.y[lane] - me.y[lane])
        tile.known[lane] = shows_through_fog(dx, dy, fog)


@kernel
def _end_in_error(tile: Any, me: Any) -> None:
    for lane in lanes(tile):
        if tile.at[lane] == RAISED:
            tile.stop[lane] = -(tile.phase + 1)
            tile.outcome[lane] = HUNTER_ERROR if me.is_hunter else WUMPUS_ERROR


@per_lane
def _grabs(tile: Any, me: Any, target: Any, lane: int) -> Any:
    return (tile.moves[lane] == GRAB) & _together(me, target, lane)


@kernel
def _catch(tile: Any, me: Any, target: Any, hunter: Any) -> None:
    index, capture, ended = hunter.index[0], int16(me.seat * TURNS_PER_BLOCK + tile.phase), int16(-(tile.phase + 1))
    for lane in lanes(tile):
        caught = _grabs(tile, me, hunter, lane) & (target.index[lane] == index)
        uncaught = int16(tile.uncaught[lane] - caught)
        hunter.capture[lane] = select(caught, capture, hunter.capture[lane])
        tile.uncaught[lane] = uncaught
        tile.stop[lane] = select(caught & (uncaught == 0), ended, tile.stop[lane])


@per_lane
def _destination(tile: Any, me: Any, edge: int, roll: int, lane: int) -> tuple[Any, Any]:
    x, y = me.x[lane], me.y[lane]
    dx, dy = pick_step(int16(tile.moves[lane] & int16(steps_inside(x, y, edge))), roll)
    return int16(x + dx), int16(y + dy)


@kernel
def _step(tile: Any, me: Any) -> None:
    edge, rolls = int16(tile.grid - 1), me.rolls[tile.phase]
    for lane in lanes(tile):
        me.x[lane], me.y[lane] = _destination(tile, me, edge, rolls[lane], lane)


@kernel
def _record(tile: Any, me: Any, target: Any, cursors: Any, log: Any) -> None:
    """Write each move where its game's cursor points. With no log, only count the moves."""
    for lane in lanes(tile):
        if not _plays(tile, me, tile.phase, lane):
            continue
        game = tile.game[lane]
        if len(log):
            move, node = log[cursors[game]], tile.at[lane]
            move.game, move.turn = tile.first_game + game, tile.clock[lane] + tile.phase + 1
            move.is_hunter, move.agent, move.target = me.is_hunter, me.index[lane], target.index[lane]
            move.x, move.y = me.x[lane], me.y[lane]
            move.to_x, move.to_y = _destination(tile, me, int16(tile.grid - 1), me.rolls[tile.phase, lane], lane)
            move.node, move.caught = node, _grabs(tile, me, target, lane)
            move.action = NONE if node == IDLE else me.first_node + node
            move.state = NONE if me.first_state == NONE else me.first_state + me.state[lane]
        cursors[game] += 1
