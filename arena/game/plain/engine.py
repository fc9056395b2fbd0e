"""The Python engine, as the runner calls it: a matchup and a range of games in, results out."""

from __future__ import annotations

from collections.abc import Iterator, MutableSequence
from contextlib import contextmanager, nullcontext

import numpy as np

from arena.compiler.source import deciding_code
from arena.game.dealing import deal
from arena.game.log import HELD, MOVE, MOVES_PER_PIECE, LogOption, TurnLog, new_pieces, pack
from arena.game.matchup import EARLIER_TURNS, GAME, NONE, ROLES, SEAT, Fault, Matchup, Results
from arena.game.plain.game import Game
from arena.game.plain.luck import DealtLuck
from arena.game.plain.piece import Piece
from arena.game.plain.visitor import Visitor
from arena.trees.layout import Place, Way
from arena.usercode.generators import seed_generators, seeded_generators
from arena.usercode.modules import in_words, last_line_in
from arena.usercode.shared_state import SharedState


def play(
    matchup: Matchup, games: range, record: LogOption = False, activity: MutableSequence[int] | None = None
) -> Results:
    """`activity` is kept up to date, for another process to read."""
    recorder = Recorder(record) if record else None
    results = Match(matchup, games, recorder, activity).play()
    results.log = recorder.log() if recorder else None
    return results


class Match:
    """Some seeded games of one matchup. `play` them all, or step through one: `with match.started(7) as game:`."""

    def __init__(
        self,
        matchup: Matchup,
        games: range,
        visitor: Visitor | None = None,
        activity: MutableSequence[int] | None = None,
    ) -> None:
        self._games, self._deal = games, deal(matchup, games)
        self._luck = DealtLuck(self._deal.keys, matchup.characters)
        self._game = Game(matchup, self._luck, visitor, activity)
        self._shared = SharedState(piece.walker.tree for piece in self._game.pieces if not piece.walker.is_pure)

    @contextmanager
    def started(self, number: int) -> Iterator[Game]:
        with self._isolated():
            yield self._start(self._games.index(number))

    def play(self) -> Results:
        game = self._game
        results, faults = Results.blank(game.matchup, len(self._games)), {}
        with self._isolated():
            for offset in range(len(self._games)):
                self._start(offset, pauses=False)
                game.activity[EARLIER_TURNS] += game.turn
                _keep(game, results, offset)
                if game.error and game.mover.is_hunter not in faults:
                    faults[game.mover.is_hunter] = _describe_fault(game.number, game.turn, game.mover, game.error)
        for piece in game.pieces:
            piece.walker.hand_in_visits()
        results.visits, results.fogged = (
            np.array([count for tree in counts for count in tree]) for counts in (game.visits, game.fogged)
        )
        results.faults = tuple(faults[role] for role in sorted(faults))
        return results

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        try:
            with nullcontext() if self._game.is_pure else seeded_generators():
                yield
        finally:
            self._shared.restore()
            self._game.activity[SEAT] = NONE

    def _start(self, offset: int, pauses: bool = True) -> Game:
        game = self._game
        game.activity[SEAT], game.activity[GAME], game.number = NONE, offset, self._games[offset]
        self._luck.choose_game(offset)
        if not game.is_pure:
            self._shared.reset()
            seed_generators(*self._luck.key, own=self._shared.generators)
        game.start(self._deal.cells(offset), pauses=pauses)
        return game


def _keep(game: Game, results: Results, offset: int) -> None:
    assert results.capture_cells is not None and game.outcome is not None
    results.turns[offset], results.outcomes[offset] = game.turn, game.outcome
    for hunter in game.pieces:
        if hunter.capture:
            if len(game.pieces) > 2:
                results.captors[offset, hunter.agent], results.capture_turns[offset, hunter.agent] = hunter.capture
            results.capture_cells[offset, hunter.agent] = hunter.y * game.board.width + hunter.x


def _describe_fault(game: int, turn: int, piece: Piece, error: BaseException) -> Fault:
    source, place = piece.walker.contender.source, piece.walker.place
    lines = [(file.path, last_line_in(file.path, error)) for file in (source.file, *source.node_files)]
    if code := place and deciding_code(place.node):
        # Where a method gave a bad answer, it is no longer in the traceback.
        lines.append((code.co_filename, last_line_in(code.co_filename, error) or code.co_firstlineno))
    path, line = next((found for found in lines if found[1]), (source.file.path, place and place.line))
    node = type(place.node).__name__ if place else "build"
    message = in_words(error, path)
    return Fault(game, turn, ROLES[piece.is_hunter], source.name, node, path, line or None, message[:500])


class Recorder(Visitor):
    def __init__(self, record: LogOption = True) -> None:
        self.entered = NONE
        self.rows: list[tuple[int, ...]] = []
        self.packed = new_pieces(record)
        self.actions: dict[str, int] = {}
        self.states: dict[str, int] = {}

    def deciding(self, piece: Piece) -> None:
        self.entered = NONE

    def visit(self, piece: Piece, place: Place) -> None:
        if place.way is Way.ENTER:
            self.entered = place.number

    def moved(self, piece: Piece, x: int, y: int, held: bool, caught: bool) -> None:
        game, leaf = piece.game, piece.walker.place
        node, name = (NONE, HELD) if held else (leaf.number, type(leaf.node).__name__)
        node, entered = (node, self.entered) if piece.walker.is_numbered and not held else (NONE, NONE)
        action = self.actions.setdefault(name, len(self.actions))
        state = NONE if piece.state is None else self.states.setdefault(piece.state, len(self.states))
        who = game.number, game.turn, action, piece.agent, piece.opponent.agent
        self.rows.append((*who, x, y, piece.x, piece.y, node, state, entered, piece.is_hunter, caught))
        if len(self.rows) == MOVES_PER_PIECE:
            self.packed.append(pack(np.array(self.rows, MOVE)))
            self.rows.clear()

    def log(self) -> TurnLog:
        return TurnLog(self.packed, np.array(self.rows, MOVE), tuple(self.actions), tuple(self.states))
