"""The compiled engine, as Python calls it: a matchup and a range of games in, results out."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from arena.board.board import Board
from arena.game import randomness
from arena.game.compiled.cache import NotCompiled, call, node_loop
from arena.game.compiled.calls import CALL, call_table
from arena.game.compiled.dealing import deal_cells, deal_keys
from arena.game.compiled.driver import Records, play_games
from arena.game.compiled.map_tables import tables
from arena.game.compiled.memory import GameMemory
from arena.game.compiled.moves import move_for
from arena.game.compiled.tile import CHARACTER, LANES, LUCK, TILE, allocate
from arena.game.compiled.unsure import COLUMNS, UNSETTLED, settled
from arena.game.dealing import Deal, deal
from arena.game.log import HELD, MOVE, MOVES_PER_PIECE, LogOption, Moves, TurnLog, new_pieces, pack
from arena.game.matchup import ERRORS, NONE, Matchup, Results
from arena.game.needs import Needs, needs_of
from arena.game.plain import engine as plain
from arena.game.randomness import TURNS_PER_ROUND
from arena.game.rules import FAR, Rules
from arena.trees.outline import Outline, state_names

STREAMS_KEPT = 7
NEVER = np.iinfo(np.int64).max


def play(
    matchup: Matchup,
    games: range,
    record: LogOption = False,
    halt: NDArray[np.bool_] | None = None,
    in_python: Callable[[Matchup, range, LogOption], Results] = plain.play,
) -> Results:
    """Releases the GIL while it plays. Setting `halt[0]` ends it within four turns, with results unfinished.

    `in_python` plays the games that compiled code can't. By default it does so in this process, with no limits.
    """
    halt = np.zeros(1, np.bool_) if halt is None else halt

    def compiled(games: range) -> Results:
        match = CompiledMatch(matchup, games, halt)
        return match.play() if not record else match.record_in_pieces(record) if len(games) == 1 else match.record()

    try:
        results = compiled(games)
    except NotCompiled:
        if not any(source.runs_code for source, _ in matchup.contenders):
            raise
        return in_python(matchup, games, record)
    if halt[0] or UNSETTLED not in results.outcomes.tobytes():
        return results
    return settled(matchup, games, results, compiled, lambda games: in_python(matchup, games, record))


def first_errors(results: Results) -> list[int]:
    """The offset of the first game in which each role raised, unless its fault is known. Python can say what it was."""
    outcomes = b"" if results.faults else results.outcomes.tobytes()
    return [outcomes.find(error) for error in ERRORS if error in outcomes]


class _Names:
    """The engine numbers actions by node, and states by tree. A log numbers both by name."""

    def __init__(self, outlines: list[Outline]) -> None:
        self._actions, self._action_of = _numbered([node.kind for outline in outlines for node in outline] + [HELD])
        self._states, self._state_of = _numbered([name for outline in outlines for name in state_names(outline)])

    def renumbered(self, moves: Moves) -> Moves:
        moves["action"] = self._action_of[moves["action"]]
        if self._states:
            moves["state"] = np.append(self._state_of, NONE)[moves["state"]]
        return moves

    def log(self, packed: Iterable[bytes], latest: Moves) -> TurnLog:
        return TurnLog(packed, latest, self._actions, self._states)


class CompiledMatch:
    def __init__(self, matchup: Matchup, games: range, halt: NDArray[np.bool_], is_timed: bool = False) -> None:
        self.matchup, self.games, self.halt, self.is_timed = matchup, games, halt, is_timed
        self.deal = dealt(matchup.without_trees(), games)
        self.needs = needs_of(matchup)
        self.trees = [
            call_table(contender.blueprint.program, "me.state_since" in needs.reads)
            for contender, needs in zip(matchup.contenders, self.needs, strict=True)
        ]
        self.first_calls = _offsets([len(tree.calls) for tree in self.trees])
        self.outlines = [contender.blueprint.outline for contender in matchup.contenders]

    def play(self, cursors: NDArray[np.int64] | None = None, moves: Moves | None = None) -> Results:
        return next(self._stretches(cursors, moves, pause_after=NEVER))

    def record(self) -> Results:
        """A first playing counts each game's moves, so that the second can write them in order."""
        counts = np.zeros(len(self.games), np.int64)
        self.play(counts)
        moves = np.zeros(counts.sum(), MOVE)  # a halt leaves some unwritten
        results = self.play(counts.cumsum() - counts, moves)
        names = _Names(self.outlines)
        results.log = names.log([], names.renumbered(moves))
        return results

    def record_in_pieces(self, record: LogOption) -> Results:
        """One game, which may be too long to hold whole."""
        cursor, round_ = np.zeros(1, np.int64), TURNS_PER_ROUND * self.matchup.characters
        moves, packed, names = np.zeros(MOVES_PER_PIECE + round_, MOVE), new_pieces(record), _Names(self.outlines)
        for results in self._stretches(cursor, moves, pause_after=MOVES_PER_PIECE):  # noqa: B007
            latest = names.renumbered(moves[: cursor[0]])
            if cursor[0] > MOVES_PER_PIECE:
                packed.append(pack(latest))
                latest, cursor[0] = moves[:0], 0
        results.log = names.log(packed, latest.copy())
        return results

    def _stretches(self, cursors: NDArray[np.int64] | None, moves: Moves | None, pause_after: int) -> Iterator[Results]:
        """The results so far, at each pause and at the end."""
        matchup, results = self.matchup, Results.blank(self.matchup, len(self.games))
        calls = self.calls = np.frombuffer(bytearray().join(tree.calls.data for tree in self.trees), CALL)
        arrays = tables(matchup.board, set().union(*(needs.tables for needs in self.needs))) | {
            "everyone": (everyone := self._characters(is_recorded=cursors is not None)),
            "luck": (luck := allocate(LUCK, min(matchup.characters * STREAMS_KEPT, 2048))),
        }
        tiles = new_tile(matchup.board, matchup.rules, **arrays, cursors=cursors, log=moves)
        tile = tiles[0]
        tile["first_game"], tile["pause_after"], tile["streams"] = self.games.start, pause_after, len(luck)
        memory = self._memory(tile, everyone)  # noqa: F841  (the tile holds only its addresses)
        tile["wumpuses"], tile["characters"], tile["is_timed"] = matchup.wumpuses, matchup.characters, self.is_timed
        counted_at = self.counted_at = np.concatenate(
            [first + tree.counted_at for first, tree in zip(self.first_calls, self.trees, strict=False)]
        )
        while True:
            call(play_games, tiles, calls, tuple(self.deal), _columns(results), self.halt)
            results.visits, results.fogged = calls["visits"][counted_at], calls["fogged"][counted_at]
            yield results
            if self.halt[0] or not tile["in_flight"]:
                return

    def _memory(self, tile: np.void, everyone: Records) -> GameMemory | None:
        contenders, seats = self.matchup.contenders, self.matchup.seats()
        programs = [blueprint.program for _, blueprint in contenders if blueprint.program]
        if not any(tree.has_regions for tree in self.trees):
            return None
        for me, seat in zip(everyone, seats, strict=True):
            if (set_up := programs[seat.tree].set_up) and set_up.loop:
                me["set_up"], me["set_up_node"] = node_loop(set_up.loop.source).address, len(programs[seat.tree].nodes)
        entries = [(seat.is_hunter, contenders[seat.tree].source) for seat in seats]
        memory = GameMemory([programs[seat.tree] for seat in seats], entries)
        memory.give_to(tile, everyone)
        return memory

    def _characters(self, is_recorded: bool) -> Records:
        seats, state_counts = self.matchup.seats(), [len(state_names(outline)) for outline in self.outlines]
        first_nodes, first_states = _offsets(list(map(len, self.outlines))), _offsets(state_counts)
        everyone = allocate(CHARACTER, len(seats))
        for number, (me, seat) in enumerate(zip(everyone, seats, strict=True)):
            needs, has_states = self.needs[seat.tree], state_counts[seat.tree] > 0
            prepare(me, needs._replace(is_recorded=is_recorded))
            me["seat"], me["who"] = number, randomness.identity(seat.is_hunter, seat.agent)
            me["first_call"], me["end_call"] = self.first_calls[seat.tree : seat.tree + 2]
            me["first_node"], me["first_state"] = (
                first_nodes[seat.tree],
                first_states[seat.tree] if has_states else NONE,
            )
            me["remembers"] = has_states or needs.keeps_sighting or needs.keeps_heading
        return everyone


def new_tile(board: Board, rules: Rules, **arrays: NDArray[np.generic] | None) -> Records:
    """It holds only the addresses of `arrays`, so the caller must keep them."""
    tiles = allocate(TILE, 1)
    tile = tiles[0]
    tile["grid"], tile["width"], tile["height"] = board.grid, board.width, board.height
    tile["floor_count"], (tile["centre_x"], tile["centre_y"]) = board.floor_count, board.centre
    tile["most_in_flight"] = LANES
    tile["max_turns"], tile["hold"] = rules.max_turns, rules.hold
    tile["fog"] = NONE if rules.fog is None else min(rules.fog, FAR)
    for name, array in arrays.items():
        tile[name] = 0 if array is None else array.ctypes.data
    return tiles


def prepare(me: np.void, needs: Needs) -> None:
    me["is_hunter"], me["has_one_opponent"] = needs.is_hunter, needs.has_one_opponent
    me["before_walk"], me["after_walk"] = move_for(needs)
    if needs.eyes:
        me["range_squared"], me["cosine_squared"] = needs.eyes


def compile_driver(matchup: Matchup) -> None:
    """By playing no games. The matchup needs no trees."""
    cells, columns = tuple(deal(matchup, range(0))), _columns(Results.blank(matchup, 0))
    call(play_games, allocate(TILE, 1), np.zeros(0, CALL), cells, columns, np.ones(1, np.bool_))


@lru_cache(maxsize=1)
def dealt(matchup: Matchup, games: range) -> Deal:
    """A sweep's variants, like a small run's matchups, all play the same games, one after another."""
    return deal(matchup, games, partial(call, deal_keys), partial(call, deal_cells))


def _columns(results: Results) -> tuple[object, ...]:
    return tuple(getattr(results, name).reshape(-1) for name in COLUMNS)


def _offsets(sizes: list[int]) -> list[int]:
    return list(accumulate(sizes, initial=0))


def _numbered(names: list[str]) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return tuple(numbers), np.array([numbers[name] for name in names], np.int32)
