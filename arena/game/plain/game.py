"""One game at a time, played plainly. This is the readable statement of the turn."""

from __future__ import annotations

from collections.abc import Generator, MutableSequence, Sequence
from contextlib import suppress
from typing import Protocol

from arena.board.steps import ANY_STEP, SOUTH, step_of
from arena.game.matchup import ERRORS, NONE, SEAT, TURN, Matchup, Outcome, Seat
from arena.game.plain.piece import Piece
from arena.game.plain.visitor import Visitor
from arena.game.rules import STEP_BY_ROLL, catches, leaves

WINDOW = 256
"""How many turns' luck is drawn at once. The value for a turn is at `(turn - 1) % WINDOW`."""
_STEPS = [[(dx, dy, step_of(dx, dy)) for dx, dy in by_roll] for by_roll in STEP_BY_ROLL]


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
        # One spare count at the end, which is where the node number NONE points.
        self.visits = [[0] * (len(contender.blueprint.outline) + 1) for contender in matchup.contenders]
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
        self._pauses = True

    def start(self, cells: Sequence[tuple[int, int]], turn: int = 1, heading: int = SOUTH) -> None:
        """Place the characters, Wumpuses first, and build their trees."""
        for piece, (x, y) in zip(self.pieces, cells, strict=True):
            piece.enter(x, y, heading)
        self.wumpuses[:], self.hunters[:] = self.pieces[: self.matchup.wumpuses], self.pieces[self.matchup.wumpuses :]
        self.turn, self.outcome, self.error, self._pauses = turn, None, None, True
        self._playing = self._play()
        self.step()

    def step(self, moves: int | None = None) -> None:
        """Make the mover's move, with what its tree offers or else with `moves`, and go on to the next decision."""
        with suppress(StopIteration):
            self._playing.send(None if moves is None else self.mover.walker.checked(moves))

    def finish(self) -> None:
        self._pauses = False
        self.step()

    def _play(self) -> Generator[None, int | None, None]:
        self.outcome = self._build_trees() or (yield from self._turns())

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
        visitor, activity, in_teams = self.visitor, self.activity, len(self.pieces) > 2
        open_steps = self.board.open_steps_by_row
        # A capture takes the hunter out of this list, always before its own move comes.
        playing, first = list(self.pieces), self.turn
        for turn in range(first, self.rules.max_turns + 1):
            self.turn = activity[TURN] = turn
            moment = (turn - 1) % WINDOW
            if moment == 0 or turn == first:
                for piece in playing:
                    piece.rolls = self.luck.rolls(turn, piece.seat)
            for piece in playing:
                opponent = piece.aim() if in_teams else piece.opponent
                x, y = piece.x, piece.y
                piece.sees_target = False
                may_be_in_view = x == opponent.x or y == opponent.y or piece.eyes
                if may_be_in_view and not piece.look():
                    if visitor:
                        visitor.moved(piece, x, y, held=True, caught=False)
                    continue
                activity[SEAT] = piece.number
                moves = None
                if self._pauses:
                    self.mover = piece
                    moves = yield
                if moves is None:
                    try:
                        moves = piece.walker.decide()
                    except BaseException as error:
                        return self._fail(piece, error)
                dx, dy, step = _STEPS[moves & open_steps[y][x]][piece.rolls[moment]]
                if step:
                    seen = piece.public
                    piece.x = seen["x"] = x + dx
                    piece.y = seen["y"] = y + dy
                    piece.heading = step
                caught = moves > ANY_STEP and catches(moves, x == opponent.x and y == opponent.y)
                if visitor:
                    visitor.moved(piece, x, y, held=False, caught=caught)
                if caught:
                    opponent.capture = piece.agent, turn
                    playing.remove(opponent)
                    self.hunters.remove(opponent)
                    if not self.hunters:
                        return Outcome.CAPTURED
                elif moves > ANY_STEP and leaves(moves, self.board.is_exit(x, y)):
                    return Outcome.EXITED
        return Outcome.ESCAPED
