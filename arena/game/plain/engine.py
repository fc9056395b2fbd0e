"""The game, played plainly. This is the readable statement of the turn."""

from __future__ import annotations

from collections.abc import MutableSequence
from contextlib import nullcontext
from functools import lru_cache
from typing import Any

import numpy as np

from arena.compiler.source import deciding_code
from arena.game.log import HELD, MOVE, MOVES_PER_PIECE, TurnLog, pack
from arena.game.matchup import GAME, NONE, ROLES, SEAT, TURN, Fault, Matchup, Outcome, Results, deal
from arena.game.plain.luck import WINDOW, Luck
from arena.game.plain.piece import Piece
from arena.game.rules import STEP_BY_ROLL, steps_inside
from arena.trees.steps import GRAB
from arena.usercode.generators import seed_generators, seeded_generators
from arena.usercode.modules import in_words, last_line_in
from arena.usercode.shared_state import SharedState

_steps_inside = lru_cache(maxsize=4096)(steps_inside)


def play(matchup: Matchup, games: range, record: bool = False, activity: MutableSequence[int] | None = None) -> Results:
    """`activity` is kept at the game's offset, the turn, and the seat whose code is running, for a watcher to read."""
    return Game(matchup, games, record, activity).play_all()


class Game:
    """One table, on which games are played one after another."""

    def __init__(
        self, matchup: Matchup, games: range, record: bool, activity: MutableSequence[int] | None = None
    ) -> None:
        self.matchup, self.games, self.is_pure = matchup, games, matchup.is_compiled
        self.activity = [0, 0, NONE] if activity is None else activity
        self.deal = deal(matchup, games)
        self.results = Results.blank(matchup, len(games))
        # One spare count at the end, which is where the node number NONE points.
        self.visits = [[0] * (len(contender.blueprint.outline) + 1) for contender in matchup.contenders]
        self.faults: dict[bool, Fault] = {}
        self.recorder = Recorder() if record else None
        self.offset = self.turn = 0
        self.wumpuses: list[Piece] = []
        self.hunters: list[Piece] = []
        """Those still in play."""
        self.pieces = [Piece(self, seat, number) for number, seat in enumerate(matchup.seats())]
        self.luck = Luck(self.deal.keys, len(self.pieces))
        self._shared = SharedState(piece.walker.tree for piece in self.pieces if not piece.walker.is_pure)

    @property
    def key(self) -> list[int]:
        return self.deal.keys[:, self.offset].tolist()  # type: ignore[no-any-return]

    def play_all(self) -> Results:
        try:
            with nullcontext() if self.is_pure else seeded_generators():
                for offset in range(len(self.games)):
                    self.play(offset)
        finally:
            results = self.finish()
        return results

    def play(self, offset: int) -> None:
        self.activity[GAME], self.activity[TURN] = self.offset, self.turn = offset, 1
        self._set_up()
        outcome = self._build_trees() or self._play_turns()
        self.results.turns[offset], self.results.outcomes[offset] = self.turn, outcome

    def finish(self) -> Results:
        self._shared.restore()
        self.activity[SEAT] = NONE
        self.results.visits[:] = [count for tree in self.visits for count in tree[:-1]]
        self.results.faults = tuple(self.faults[role] for role in sorted(self.faults))
        self.results.log = self.recorder.log() if self.recorder else None
        return self.results

    def _set_up(self) -> None:
        xs, ys = self.deal.xs[:, self.offset].tolist(), self.deal.ys[:, self.offset].tolist()
        for piece, x, y in zip(self.pieces, xs, ys, strict=True):
            piece.enter(x, y)
        self.wumpuses[:], self.hunters[:] = self.pieces[: self.matchup.wumpuses], self.pieces[self.matchup.wumpuses :]
        if not self.is_pure:
            self._shared.reset()
            seed_generators(*self.key, own=self._shared.generators)

    def _build_trees(self) -> Outcome | None:
        for piece in self.pieces:
            self.activity[SEAT] = piece.number
            piece.aim()
            try:
                piece.walker.begin_game()
            except BaseException as error:
                return self._fail(piece, error)
        return None

    def _play_turns(self) -> Outcome:
        hold, edge, recorder, activity = (
            self.matchup.rules.hold,
            self.matchup.board.grid - 1,
            self.recorder,
            self.activity,
        )
        in_teams = len(self.pieces) > 2
        # A capture takes the hunter out of this list, always before its own move comes.
        playing = list(self.pieces)
        for turn in range(1, self.matchup.rules.max_turns + 1):
            self.turn = activity[TURN] = turn
            moment = (turn - 1) % WINDOW
            for piece in playing:
                if moment == 0:
                    piece.draw_window()
                opponent = piece.aim() if in_teams else piece.opponent
                x, y = piece.x, piece.y
                same_column, same_row = x == opponent.x, y == opponent.y
                together = same_column and same_row
                if together and hold and piece.is_hunter:
                    if recorder:
                        recorder.add(piece, x, y, held=True)
                    continue
                if same_column or same_row:
                    piece.sighting = opponent.x, opponent.y, turn
                activity[SEAT] = piece.number
                try:
                    moves = piece.walker.decide()
                except BaseException as error:
                    return self._fail(piece, error)
                caught = together and moves == GRAB
                dx, dy = STEP_BY_ROLL[moves & _steps_inside(x, y, edge)][piece.rolls[moment]]
                piece.x, piece.y = x + dx, y + dy
                if recorder:
                    recorder.add(piece, x, y, caught=caught)
                if caught:
                    playing.remove(opponent)
                    self._capture(piece, opponent)
                    if not self.hunters:
                        return Outcome.CAPTURED
        return Outcome.ESCAPED

    def _capture(self, wumpus: Piece, hunter: Piece) -> None:
        self.hunters.remove(hunter)
        self.results.captors[self.offset, hunter.agent] = wumpus.agent
        self.results.capture_turns[self.offset, hunter.agent] = self.turn

    def _fail(self, piece: Piece, error: BaseException) -> Outcome:
        if isinstance(error, KeyboardInterrupt):
            raise error
        if piece.is_hunter not in self.faults:
            self.faults[piece.is_hunter] = _describe_fault(self.games[self.offset], self.turn, piece, error)
        return Outcome.HUNTER_ERROR if piece.is_hunter else Outcome.WUMPUS_ERROR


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


class Recorder:
    def __init__(self) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self.packed: list[bytes] = []
        self.actions: dict[str, int] = {}
        self.states: dict[str, int] = {}

    def add(self, piece: Piece, x: int, y: int, held: bool = False, caught: bool = False) -> None:
        game, leaf = piece.game, piece.walker.place
        node, name = (NONE, HELD) if held else (leaf.number, type(leaf.node).__name__)
        node = node if piece.walker.is_numbered else NONE
        action = self.actions.setdefault(name, len(self.actions))
        state = NONE if piece.state is None else self.states.setdefault(piece.state, len(self.states))
        who = game.games[game.offset], game.turn, action, piece.agent, piece.opponent.agent
        self.rows.append((*who, x, y, piece.x, piece.y, node, state, piece.is_hunter, caught))
        if len(self.rows) == MOVES_PER_PIECE:
            self.packed.append(pack(np.array(self.rows, MOVE)))
            self.rows.clear()

    def log(self) -> TurnLog:
        return TurnLog(tuple(self.packed), np.array(self.rows, MOVE), tuple(self.actions), tuple(self.states))
