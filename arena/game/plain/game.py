"""One game at a time, played plainly. This is the readable statement of the turn."""

from __future__ import annotations

from collections.abc import Generator, MutableSequence, Sequence
from typing import Protocol

from arena.board.steps import ANY_STEP, SOUTH
from arena.game.matchup import ERRORS, NONE, SEAT, TURN, Matchup, Outcome, Seat
from arena.game.plain.piece import Piece
from arena.game.plain.steps import picks_by_cell
from arena.game.plain.visitor import Visitor
from arena.game.rules import catches, leaves

WINDOW = 256
"""How many turns' luck is drawn at once. The value for a turn is at `(turn - 1) % WINDOW`."""


class Luck(Protocol):
    """The chance of the present game."""

    @property
    def key(self) -> list[int]: ...

    def rolls(self, turn: int, seat: Seat) -> Sequence[int]:
        """For the picks among steps, in the window of this turn."""

    def child(self, turn: int, seat: Seat, slot: int, odds: tuple[float, ...]) -> int:
        """The one that a random node takes."""


class Game:
    """`start` a game; then `step` it, a decision at a time, until it has an `outcome`, or let it `finish`."""

    def __init__(
        self,
        matchup: Matchup,
        luck: Luck,
        visitor: Visitor | None = None,
        activity: MutableSequence[int] | None = None,
    ) -> None:
        self.matchup, self.board, self.rules, self.luck = matchup, matchup.board, matchup.rules, luck
        self.visitor, self.activity = visitor, [0, 0, NONE, 0] if activity is None else activity
        self.visits = [[0] * len(contender.blueprint.outline) for contender in matchup.contenders]
        self.fogged = [counts.copy() for counts in self.visits]
        self.is_pure = all(each.blueprint.is_pure for each in matchup.contenders)
        self.number = self.turn = 0
        self.wumpuses: list[Piece] = []
        self.hunters: list[Piece] = []
        """Those still in play."""
        self.pieces = [Piece(self, seat, number) for number, seat in enumerate(matchup.seats())]
        self.mover = self.pieces[0]
        """Whose decision is next; or once the game is over, who ended it with an error."""
        self.outcome: Outcome | None = None
        self.error: BaseException | None = None
        self._pauses, self._picks = True, picks_by_cell(self.board)

    def start(self, cells: Sequence[tuple[int, int]], turn: int = 1, heading: int = SOUTH, pauses: bool = True) -> None:
        """Place the characters, Wumpuses first, and build their trees. Without `pauses`, play the whole game."""
        for piece, (x, y) in zip(self.pieces, cells, strict=True):
            piece.enter(x, y, heading)
        self.wumpuses[:], self.hunters[:] = self.pieces[: self.matchup.wumpuses], self.pieces[self.matchup.wumpuses :]
        self.turn, self.error, self._pauses, self._playing = turn, None, pauses, self.pieces.copy()
        self.outcome, self._moves = self._build_trees(), self._turns()
        self.step()

    def step(self, moves: int | None = None) -> None:
        """Make the mover's move, with what its tree offers or else with `moves`, and go on to the next decision."""
        try:
            if self.outcome is None:
                self._moves.send(None if moves is None else self.mover.walker.checked(moves))
        except StopIteration as end:
            self.outcome = end.value

    def finish(self) -> None:
        self._pauses = False
        self.step()

    def _build_trees(self) -> Outcome | None:
        self.activity[TURN] = 0
        for piece in self.pieces:
            self.activity[SEAT] = piece.number
            piece.aim()
            try:
                piece.walker.begin_game()
            except BaseException as error:
                return self._fail(piece, error)
        return None

    def _fail(self, piece: Piece, error: BaseException) -> Outcome:
        if isinstance(error, KeyboardInterrupt):
            raise error
        self.mover, self.error = piece, error
        return ERRORS[piece.is_hunter]

    def _turns(self) -> Generator[None, int | None, Outcome]:
        """This loop is half of the engine's time, so what is rare is left to other methods."""
        visitor, activity, picks = self.visitor, self.activity, self._picks
        playing, end = self._playing, self.rules.max_turns + 1
        for window in range(self.turn - (self.turn - 1) % WINDOW, end, WINDOW):
            for piece in playing:
                piece.rolls = self.luck.rolls(window, piece.seat)
            for turn in range(max(window, self.turn), min(window + WINDOW, end)):
                self.turn = activity[TURN] = turn
                for piece in playing:
                    x = piece.x
                    y = piece.y
                    if x != piece.opponent.x and y != piece.opponent.y and piece.looks_only_along_lines:
                        piece.sees_target = False
                    elif not piece.look():
                        if visitor:
                            visitor.moved(piece, x, y, held=True, caught=False)
                        continue
                    activity[SEAT] = piece.number
                    if not self._pauses or (moves := (yield from self._pause(piece))) is None:
                        try:
                            moves = piece.walker.decide()
                        except BaseException as error:
                            return self._fail(piece, error)
                    dx, dy, step = picks[y][x][moves][piece.rolls[turn - window]]
                    if dx != 0:
                        piece.x = piece.public["x"] = x + dx
                        piece.heading = step
                    elif dy != 0:
                        piece.y = piece.public["y"] = y + dy
                        piece.heading = step
                    elif moves > ANY_STEP:
                        if (outcome := self._grab_or_leave(piece, moves)) is not None:
                            return outcome
                        continue
                    if visitor is not None:
                        visitor.moved(piece, x, y, held=False, caught=False)
        return Outcome.ESCAPED

    def _pause(self, piece: Piece) -> Generator[None, int | None, int | None]:
        self.mover = piece
        return (yield)

    def _grab_or_leave(self, piece: Piece, moves: int) -> Outcome | None:
        x, y, opponent = piece.x, piece.y, piece.opponent
        caught = catches(moves, x == opponent.x and y == opponent.y)
        if self.visitor:
            self.visitor.moved(piece, x, y, held=False, caught=caught)
        if not caught:
            return Outcome.EXITED if leaves(moves, self.board.is_exit(x, y)) else None
        opponent.capture = piece.agent, self.turn
        self._playing.remove(opponent)  # always before its own move comes, so the loop over the list misses nobody
        self.hunters.remove(opponent)
        return None if self.hunters else Outcome.CAPTURED
