"""The compiled engine, as Python calls it: a matchup and a range of games in, results out."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game import randomness
from arena.game.compiled import cache
from arena.game.compiled.dealing import deal_cells, deal_keys
from arena.game.compiled.driver import play_games
from arena.game.compiled.steps import STEP, StepTable, step_table
from arena.game.compiled.tile import CHARACTER, IDLE, LUCK, TILE, allocate
from arena.game.log import HELD, MOVE, MOVES_PER_PIECE, Moves, TurnLog, pack
from arena.game.matchup import NONE, Matchup, Outcome, Results, deal
from arena.game.randomness import TURNS_PER_BLOCK
from arena.game.rules import OUT_OF_LINE
from arena.trees.outline import Outline, state_names

STREAMS_KEPT = 7
NEVER = np.iinfo(np.int64).max
_ENTRY_POINTS: dict[Callable[..., None], Callable[..., None]] = {}


def play(matchup: Matchup, games: range, record: bool = False, halt: NDArray[np.bool_] | None = None) -> Results:
    """Releases the GIL while it plays. Setting `halt[0]` ends it within four turns, with results unfinished."""
    table = Table(matchup, games, np.zeros(1, np.bool_) if halt is None else halt)
    if not record:
        return table.play()
    return table.record_in_pieces() if len(games) == 1 else table.record()


def first_errors(results: Results) -> list[int]:
    """The offset of the first game in which each role raised. The Python engine can say what was raised."""
    if results.outcomes.max() < Outcome.WUMPUS_ERROR:
        return []
    found = (np.flatnonzero(results.outcomes == error)[:1] for error in (Outcome.WUMPUS_ERROR, Outcome.HUNTER_ERROR))
    return [int(offset) for offsets in found for offset in offsets]


def call(function: Callable[..., None], *arguments: Any) -> None:
    if function not in _ENTRY_POINTS:
        _ENTRY_POINTS[function] = cache.entry_point(function, arguments)
    _ENTRY_POINTS[function](*arguments)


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

    def log(self, packed: list[bytes], latest: Moves) -> TurnLog:
        return TurnLog(tuple(packed), latest, self._actions, self._states)


class Table:
    def __init__(self, matchup: Matchup, games: range, halt: NDArray[np.bool_]) -> None:
        self.matchup, self.games, self.halt = matchup, games, halt
        self.deal = deal(matchup, games, partial(call, deal_keys), partial(call, deal_cells))
        self.trees: list[StepTable] = [step_table(contender.blueprint.program) for contender in matchup.contenders]
        self.steps = np.frombuffer(bytearray().join(tree.steps.data for tree in self.trees), STEP)
        self.first_steps = _offsets([len(tree.steps) for tree in self.trees])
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

    def record_in_pieces(self) -> Results:
        """One game, which may be too long to hold whole."""
        cursor, block = np.zeros(1, np.int64), TURNS_PER_BLOCK * self.matchup.characters
        moves, packed, names = np.zeros(MOVES_PER_PIECE + block, MOVE), [], _Names(self.outlines)
        for results in self._stretches(cursor, moves, pause_after=MOVES_PER_PIECE):  # noqa: B007
            latest = names.renumbered(moves[: cursor[0]])
            if cursor[0] > MOVES_PER_PIECE:
                packed.append(pack(latest))
                latest, cursor[0] = moves[:0], 0
        results.log = names.log(packed, latest.copy())
        return results

    def _stretches(self, cursors: NDArray[np.int64] | None, moves: Moves | None, pause_after: int) -> Iterator[Results]:
        """The results so far, at each pause and at the end."""
        results, visits = Results.blank(self.matchup, len(self.games)), np.zeros(len(self.steps), np.int64)
        tiles, everyone = self.tile(recording=cursors is not None), self.characters()
        tiles["pause_after"] = pause_after
        luck = allocate(LUCK, min(len(everyone) * STREAMS_KEPT, 2048))
        columns = results.turns, results.outcomes, results.captors, results.capture_turns
        log = np.zeros(1, np.int64) if cursors is None else cursors, np.empty(0, MOVE) if moves is None else moves
        counted_at = [first + tree.counted_at for first, tree in zip(self.first_steps, self.trees, strict=False)]
        while True:
            call(play_games, tiles, everyone, self.steps, visits, luck, tuple(self.deal), columns, *log, self.halt)
            results.visits = visits[np.concatenate(counted_at)]
            yield results
            if self.halt[0] or not tiles["in_flight"][0]:
                return

    def tile(self, recording: bool) -> Any:
        matchup, tiles = self.matchup, allocate(TILE, 1)
        tiles["first_game"], tiles["recording"] = self.games.start, recording
        tiles["wumpuses"], tiles["characters"] = matchup.wumpuses, matchup.characters
        tiles["grid"], tiles["max_turns"] = matchup.board.grid, matchup.rules.max_turns
        tiles["fog"] = NONE if matchup.rules.fog is None else min(matchup.rules.fog, OUT_OF_LINE)
        return tiles

    def characters(self) -> Any:
        seats, contenders = self.matchup.seats(), self.matchup.contenders
        state_counts = [len(contender.blueprint.program.state_roots) for contender in contenders]  # type: ignore[union-attr]
        first_nodes, first_states = _offsets(list(map(len, self.outlines))), _offsets(state_counts)
        everyone = allocate(CHARACTER, len(seats))
        for number, (character, seat) in enumerate(zip(everyone, seats, strict=True)):
            tree = self.trees[seat.tree]
            character["index"], character["seat"], character["capture"] = seat.agent, number, NONE
            character["is_hunter"], character["who"] = seat.is_hunter, randomness.identity(seat.is_hunter, seat.agent)
            character["first_step"], character["end_step"] = self.first_steps[seat.tree : seat.tree + 2]
            character["first_node"] = first_nodes[seat.tree]
            character["first_state"] = first_states[seat.tree] if state_counts[seat.tree] else NONE
            character["lines_first"] = not contenders[seat.tree].blueprint.nearest
            character["reads_sighting"], character["reads_ally"] = "sighting" in tree.reads, "ally" in tree.reads
            character["start_if_together"] = IDLE if seat.is_hunter and self.matchup.rules.hold else 0
            character["can_raise"] = tree.can_raise
        return everyone


def _offsets(sizes: list[int]) -> list[int]:
    return list(accumulate(sizes, initial=0))


def _numbered(names: list[str]) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return tuple(numbers), np.array([numbers[name] for name in names], np.int32)
