"""A character as the Python engine holds it. Nodes only ever get views of it."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.board.steps import SOUTH
from arena.entries.blueprint import NAMES
from arena.game import rules
from arena.game.matchup import ROLES, SEAT, Seat
from arena.game.plain.views import Me, opponent_view
from arena.game.plain.walker import Walker, WatchedWalker

if TYPE_CHECKING:
    from arena.game.plain.game import Game


class Piece:
    def __init__(self, game: Game, seat: Seat, number: int) -> None:
        self.game, self.is_hunter, self.agent = game, seat.is_hunter, seat.agent
        self.seat, self.number = seat, number
        self.team, self.opponents = (game.hunters, game.wumpuses) if seat.is_hunter else (game.wumpuses, game.hunters)
        # The first of each side has the classic name, so that a tree written for one against one finds it.
        name = NAMES[ROLES[seat.is_hunter]] + (f" {seat.agent}" if seat.agent else "")
        self.public: dict[str, object] = {"name": name, "index": seat.agent, "board": game.board}
        """The attributes of every view of it, which nodes thus read at the speed of their own."""
        self.me = Me(self, self)
        game.activity[SEAT] = number  # loading its tree may run its code
        self.walker = WatchedWalker(self) if game.visitor else Walker(self)
        self.eyes, self.prefers_view = self.walker.tree.eyes, not self.walker.tree.nearest
        self.looks_only_along_lines = not self.eyes and game.matchup.characters == 2
        """If so, it need `look` only when its one opponent is in its row or column."""
        self._has_open_view = self.looks_only_along_lines and not game.board.has_walls
        self.opponent = self
        self.target = opponent_view(self, self)
        self.rolls: Sequence[int] = b""
        self.enter(0, 0)

    def enter(self, x: int, y: int, heading: int = SOUTH) -> None:
        self.x = self.public["x"] = x
        self.y = self.public["y"] = y
        self.heading = heading
        self.sees_target: bool | None = None
        """None until its first move."""
        self.sighting: tuple[int, int, int] | None = None
        self.state: str | None = None
        self.state_since = 0
        self.capture: tuple[int, int] | None = None
        """Its captor, and the turn."""
        self._rng: random.Random | None = None

    def sees(self, x: int, y: int) -> bool:
        return rules.sees(self.game.board, self.game.rules.fog, self.eyes, self.heading, self.x, self.y, x, y)

    def nearest(self, candidates: list[Piece], prefers_view: bool) -> Piece:
        if len(candidates) == 1:
            return candidates[0]

        def remoteness(other: Piece) -> float:
            distance = self.game.board.distance(self.x, self.y, other.x, other.y)
            return rules.remoteness(distance, prefers_view and not self.sees(other.x, other.y))

        return min(candidates, key=remoteness)

    def aim(self) -> Piece:
        """Choose the target."""
        if (opponent := self.nearest(self.opponents, self.prefers_view)) is not self.opponent:
            self.opponent = opponent
            self.target._show(opponent)
        return opponent

    def look(self) -> bool:
        """Choose the target, and remember it if it is in view. False if this is a hunter that is held."""
        opponent = self.opponent if self.looks_only_along_lines else self.aim()
        x, y = opponent.x, opponent.y
        if x == self.x and y == self.y and rules.is_held(self.is_hunter, self.game.rules.hold, together=True):
            return False
        self.sees_target = self._has_open_view or self.sees(x, y)
        if self.sees_target:
            self.sighting = x, y, self.game.turn
        return True

    def change_state(self, name: str) -> None:
        if name != self.state:
            self.state, self.state_since = name, self.game.turn

    @property
    def rng(self) -> random.Random:
        if self._rng is None:
            self._rng = random.Random(repr((*self.game.luck.key, self.is_hunter, self.agent)))
        return self._rng
