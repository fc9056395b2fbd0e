"""A character as the Python engine holds it. Nodes only ever get views of it."""

from __future__ import annotations

import random
from bisect import bisect_right
from typing import TYPE_CHECKING

from arena.entries.blueprint import NAMES
from arena.game.matchup import ROLES, SEAT, Seat
from arena.game.plain.luck import WINDOW
from arena.game.plain.views import Me, opponent_view
from arena.game.plain.walker import Walker
from arena.game.randomness import cuts
from arena.game.rules import remoteness

if TYPE_CHECKING:
    from arena.game.plain.engine import Game


class Piece:
    def __init__(self, game: Game, seat: Seat, number: int) -> None:
        self.game, self.is_hunter, self.agent = game, seat.is_hunter, seat.agent
        self.seat, self.number = seat, number
        self.team, self.opponents = (game.hunters, game.wumpuses) if seat.is_hunter else (game.wumpuses, game.hunters)
        # The first of each side has the classic name, so that a tree written for one against one finds it.
        self.name = NAMES[ROLES[seat.is_hunter]] + (f" {seat.agent}" if seat.agent else "")
        self.me = Me(self, self)
        game.activity[SEAT] = number  # loading its tree may run its code
        self.walker = Walker(self, game.matchup.contenders[seat.tree], game.visits[seat.tree])
        self.lines_first = not self.walker.tree.nearest
        self.opponent = self
        self.target = opponent_view(self, self)
        self.rolls = b""
        self.enter(0, 0)

    def enter(self, x: int, y: int) -> None:
        self.x, self.y = x, y
        self.sighting: tuple[int, int, int] | None = None
        self.state: str | None = None
        self._rng: random.Random | None = None
        self._draws: dict[int, list[int]] = {}

    def nearest(self, candidates: list[Piece], lines_first: bool) -> Piece:
        if len(candidates) == 1:
            return candidates[0]
        return min(candidates, key=lambda other: remoteness(other.x - self.x, other.y - self.y, lines_first))

    def aim(self) -> Piece:
        """Choose the target."""
        opponent = self.opponent = self.nearest(self.opponents, self.lines_first)
        self.target._show(opponent)
        return opponent

    @property
    def rng(self) -> random.Random:
        if self._rng is None:
            self._rng = random.Random(repr((*self.game.key, self.is_hunter, self.agent)))
        return self._rng

    def draw_window(self) -> None:
        self.rolls = self.game.luck.rolls(self.game.offset, self.game.turn, self.seat)
        self._draws.clear()

    def draw(self, slot: int, odds: tuple[float, ...]) -> int:
        """Which child a random node takes."""
        if slot not in self._draws:
            self._draws[slot] = self.game.luck.draws(self.game.offset, self.game.turn, self.seat, slot)
        return bisect_right(cuts(odds), self._draws[slot][(self.game.turn - 1) % WINDOW])
