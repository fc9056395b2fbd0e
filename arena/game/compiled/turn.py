"""The parts of a character's move, each one loop over the games in flight. A character gets only those that it needs.

Each is compiled by itself, when it is first needed, with the names in capitals and `geometry` set to suit.
"""

from numba import int16, int32, int64, uint16

from arena.board.board import EXIT
from arena.board.steps import LEAVE, STAY, step_of
from arena.compiler.program import RAISED, UNSURE
from arena.game.compiled import open_grid as geometry
from arena.game.compiled.addresses import load, look_up, store, unaliased
from arena.game.compiled.primitives import character, in_cone, lanes, logged_move, opaque, per_lane, pick_step, select
from arena.game.compiled.tile import IDLE, Player, Tile
from arena.game.compiled.unsure import UNSETTLED
from arena.game.matchup import NONE, Outcome
from arena.game.randomness import ROLLS, TURNS_PER_ROUND
from arena.game.rules import catches, is_held, leaves, remoteness, shows_through_fog

WUMPUS_ERROR, HUNTER_ERROR, EXITED = int(Outcome.WUMPUS_ERROR), int(Outcome.HUNTER_ERROR), int(Outcome.EXITED)
EXIT_CODE = ord(EXIT)
HAS_WALLS = IS_HUNTER = HAS_EYES = SEEKS_ALLY = PREFERS_VIEW = KEEPS_HEADING = CATCHES = False


def find_nearest(tile: Tile, me: Player, _: Player) -> None:
    """The target, or the ally."""
    board, nearest = geometry.of(tile), tile.ally if SEEKS_ALLY else tile.target
    scores, nobody = nearest.long_remoteness if HAS_WALLS else nearest.remoteness, geometry.Score(-1)
    first, end = (tile.wumpuses, tile.characters) if me.is_hunter == SEEKS_ALLY else (0, tile.wumpuses)
    for lane in lanes(tile):
        scores[lane], nearest.index[lane] = nobody, NONE
    for seat in range(first, end):
        other, index = character(tile, seat), int16(seat - first)
        if seat == me.seat:
            continue
        for lane in lanes(tile):
            distance = geometry.distance(board, me, other, lane, True)
            score = geometry.Score(
                remoteness(distance, PREFERS_VIEW and not _sees(tile, me, other, lane), geometry.FAR)
            )
            better = (score < scores[lane]) & (other.capture[lane] == NONE)
            scores[lane] = select(better, score, scores[lane])
            nearest.index[lane] = select(better, index, nearest.index[lane])
            nearest.x[lane] = select(better, other.x[lane], nearest.x[lane])
            nearest.y[lane] = select(better, other.y[lane], nearest.y[lane])
            if HAS_WALLS:
                nearest.word[lane] = select(better, other.word[lane], nearest.word[lane])


def start_deciding(tile: Tile, me: Player, target: Player) -> None:
    unaliased()
    phase, if_together = tile.phase, opaque(int16(IDLE if is_held(True, tile.hold, True) else 0))
    for lane in lanes(tile):
        at = int16(0)
        if IS_HUNTER:
            at = select(me.capture[lane] != NONE, IDLE, select(_together(me, target, lane), if_together, at))
        tile.at[lane], tile.moves[lane] = select(phase < tile.stop[lane], at, int16(IDLE)), STAY


def peer_through_fog(tile: Tile, me: Player, target: Player) -> None:
    unaliased()
    board, fog = geometry.of(tile), geometry.Score(min(tile.fog, geometry.FAR))
    for lane in lanes(tile):
        distance = geometry.Score(geometry.distance(board, me, target, lane, True))
        tile.known[lane] = shows_through_fog(geometry.in_line(me, target, lane), distance, fog)


def look(tile: Tile, me: Player, target: Player) -> None:
    """The walls between are looked at one game at a time, so only where all else allows a view."""
    unaliased()
    board = geometry.of(tile)
    for lane in lanes(tile):
        tile.in_view[lane] = (tile.at[lane] != IDLE) & _in_cone(me, target, lane)
    if HAS_WALLS or tile.fog != NONE:
        for lane in lanes(tile):
            if tile.in_view[lane]:
                tile.in_view[lane] = _is_unobscured(board, tile, me, target, lane)


def remember(tile: Tile, me: Player, target: Player) -> None:
    unaliased()
    phase = tile.phase
    for lane in lanes(tile):
        sees = (tile.at[lane] != IDLE) & (tile.in_view[lane] != 0 if HAS_EYES else geometry.in_line(me, target, lane))
        me.seen_x[lane] = select(sees, target.x[lane], me.seen_x[lane])
        me.seen_y[lane] = select(sees, target.y[lane], me.seen_y[lane])
        me.seen_turn[lane] = select(sees, int32(tile.clock[lane] + phase + 1), me.seen_turn[lane])


def end_in_error(tile: Tile, me: Player, _: Player) -> None:
    ended, outcome = int16(-(tile.phase + 1)), int16(HUNTER_ERROR if me.is_hunter else WUMPUS_ERROR)
    for lane in lanes(tile):
        raised, unsure = tile.at[lane] == RAISED, tile.at[lane] == UNSURE
        tile.stop[lane] = select(raised | unsure, ended, tile.stop[lane])
        tile.outcome[lane] = select(unsure, int16(UNSETTLED), select(raised, outcome, tile.outcome[lane]))


def record(tile: Tile, me: Player, target: Player) -> None:
    """Write each move where its game's cursor points. With no log, only count the moves."""
    for lane in lanes(tile):
        entered, tile.entered[lane] = tile.entered[lane] - 1, 0
        if tile.phase >= tile.stop[lane] or me.capture[lane] != NONE:
            continue
        game = tile.game[lane]
        cursor = load(int64, tile.cursors, game)
        store(int64, tile.cursors, game, cursor + 1, True)
        if tile.log:
            move, node = logged_move(tile, cursor), tile.at[lane]
            dx, dy = _shift(geometry.of(tile), tile, me, uint16(ROLLS**tile.phase), lane)
            move.game, move.turn = tile.first_game + game, tile.clock[lane] + tile.phase + 1
            move.is_hunter, move.agent, move.target = me.is_hunter, me.index[lane], target.index[lane]
            move.x, move.y, move.to_x, move.to_y = me.x[lane], me.y[lane], me.x[lane] + dx, me.y[lane] + dy
            move.node, move.caught = node, catches(tile.moves[lane], _together(me, target, lane))
            move.entered = entered
            move.action = NONE if node == IDLE else me.first_node + node
            move.state = NONE if me.first_state == NONE else me.first_state + me.state[lane]


def catch(tile: Tile, me: Player, target: Player) -> None:
    capture, ended = _capture_and_stop(tile, me)
    for seat in range(tile.wumpuses, tile.characters):
        hunter, index = character(tile, seat), int16(seat - tile.wumpuses)
        for lane in lanes(tile):
            caught = catches(tile.moves[lane], _together(me, hunter, lane)) & (target.index[lane] == index)
            uncaught = int16(tile.uncaught[lane] - caught)
            hunter.capture[lane] = select(caught, capture, hunter.capture[lane])
            tile.uncaught[lane] = uncaught
            tile.stop[lane] = select(caught & (uncaught == 0), ended, tile.stop[lane])


def leave(tile: Tile, me: Player, _: Player) -> None:
    board, exits = geometry.of(tile), look_up(int32, tile.marks, EXIT_CODE)
    for lane in lanes(tile):
        if tile.moves[lane] == LEAVE:
            nearest = look_up(int32, tile.marks, exits + geometry.number(board, me, lane))
            if leaves(tile.moves[lane], nearest == me.x[lane] | me.y[lane] << 16):
                tile.stop[lane], tile.outcome[lane] = -(tile.phase + 1), EXITED


def step(tile: Tile, me: Player, target: Player) -> None:
    """If there is only one hunter, it is caught here too, which spares the loop `catch`."""
    unaliased()
    board, place_value = geometry.of(tile), opaque(uint16(ROLLS**tile.phase))
    capture, ended = _capture_and_stop(tile, me)
    for lane in lanes(tile):
        if CATCHES:
            caught = catches(tile.moves[lane], _together(me, target, lane))
            target.capture[lane] = select(caught, capture, target.capture[lane])
            tile.stop[lane] = select(caught, ended, tile.stop[lane])
        dx, dy = _shift(board, tile, me, place_value, lane)
        geometry.put(board, me, lane, int16(me.x[lane] + dx), int16(me.y[lane] + dy))
        if KEEPS_HEADING:
            me.heading[lane] = select(dx | dy != 0, int16(step_of(dx, dy)), me.heading[lane])


@per_lane
def _capture_and_stop(tile: Tile, me: Player) -> tuple[int, int]:
    return int16(me.seat * TURNS_PER_ROUND + tile.phase), int16(-(tile.phase + 1))


@per_lane
def _together(me: Player, target: Player, lane: int) -> bool:
    return (me.x[lane] == target.x[lane]) & (me.y[lane] == target.y[lane])


@per_lane
def _shift(board: int, tile: Tile, me: Player, place_value: int, lane: int) -> tuple[int, int]:
    """`place_value` brings this turn's roll to the front of the round's fraction."""
    return pick_step(tile.moves[lane], geometry.room(board, me, lane), uint16(me.fraction[lane] * place_value))


@per_lane
def _sees(tile: Tile, me: Player, other: Player, lane: int) -> bool:
    if not HAS_EYES:
        return geometry.in_line(me, other, lane)
    return _in_cone(me, other, lane) and _is_unobscured(geometry.of(tile), tile, me, other, lane)


@per_lane
def _in_cone(me: Player, other: Player, lane: int) -> bool:
    dx, dy = int16(other.x[lane] - me.x[lane]), int16(other.y[lane] - me.y[lane])
    return in_cone(me.range_squared, me.cosine_squared, me.heading[lane], dx, dy)


@per_lane
def _is_unobscured(board: int, tile: Tile, me: Player, other: Player, lane: int) -> bool:
    if tile.fog != NONE and not shows_through_fog(
        geometry.in_line(me, other, lane), geometry.distance(board, me, other, lane, True), tile.fog
    ):
        return False
    return geometry.is_clear(board, me.x[lane], me.y[lane], other.x[lane], other.y[lane])
