"""Backward induction: the mean turns still to go from every position, from the last turn back to the first."""

from collections import ChainMap
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.game.compiled.cache import call
from arena.solver import kernels
from arena.solver.cycles import CycleDetector
from arena.solver.policy import Policy
from arena.solver.positions import Floats, Mask
from arena.solver.refusals import CACHE_BYTES

FEWEST_CHECKPOINTS, MOST_CHECKPOINTS = 8, 256
CERTAIN = 1 - 1e-12


class Cycle(NamedTuple):
    """The values on these turns repeat those from `turns.stop` on, every `lag` turns."""

    turns: range
    lag: int
    has_escapes: bool
    """Whether the hunter is sure to escape from some position, whose value then grows with every turn."""


class BackwardPass:
    """The values before each turn, by Wumpus state and hunter state. Without a Wumpus, those of the best possible.

    A game that outlasts the horizon costs `penalty` more turns. Only checkpoints are kept; the turns between them are
    worked out again when they are asked for, which is cheapest in rising order.
    """

    def __init__(
        self, wumpus: Policy | None, hunter: Policy, horizon: int, penalty: int, report: Callable[[int], None]
    ) -> None:
        self.wumpus, self.hunter, self.positions = wumpus, hunter, hunter.positions
        self.horizon, self.penalty = horizon, penalty
        self._cycles: list[Cycle] = []
        self._pinned: dict[int, Floats] = {}
        self._checkpoints: dict[int, Floats] = {}
        self._recent: dict[int, Floats] = {}
        self._after = self._blank()
        self.first: Floats = self.positions.by_coordinate(self._work_back(report))[0, 0]
        """The value of every start."""

    def before(self, turn: int) -> Floats:
        if cycle := self.cycle_at(turn):
            like = self.worked_turn(turn)
            return self._carried(self.before(like), like, turn) if cycle.has_escapes else self.before(like)
        self._recent = {later: values for later, values in self._recent.items() if later >= turn}
        known = ChainMap(self._checkpoints, self._recent, self._pinned)
        start = turn if turn in known else min(later for later in known if later > turn)
        values = known[start]
        for earlier in range(start - 1, turn - 1, -1):
            values = self._step(earlier, values)
            if (earlier - turn).bit_count() <= 1:
                self._recent[earlier] = values
        return values

    def around_move(self, turn: int) -> tuple[Floats, Floats]:
        """The values before and after the Wumpus's move. The second is good until the next call."""
        return self._step(turn, self.before(turn + 1)), self._after

    def cycle_at(self, turn: int) -> Cycle | None:
        return next((cycle for cycle in self._cycles if turn in cycle.turns), None)

    def worked_turn(self, turn: int) -> int:
        """The turn that was worked out in this one's place."""
        cycle = self.cycle_at(turn)
        return cycle.turns.stop + (turn - cycle.turns.stop) % cycle.lag if cycle else turn

    def _work_back(self, report: Callable[[int], None]) -> Floats:
        detector = CycleDetector((side.phases for side in (self.wumpus, self.hunter) if side), self.horizon)
        turn, spacing = self.horizon + 1, 1
        values = self._pinned[turn] = self._blank()
        self.positions.by_coordinate(values)[:] = self.penalty
        room = np.clip(2 * CACHE_BYTES // values.nbytes, FEWEST_CHECKPOINTS, MOST_CHECKPOINTS)
        while turn > 1:
            turn -= 1
            values = self._step(turn, values)
            if turn % spacing == 0:
                self._checkpoints[turn] = values
            while len(self._checkpoints) > room:
                spacing *= 2
                self._checkpoints = {kept: each for kept, each in self._checkpoints.items() if kept % spacing == 0}
            if skip := detector.turns_to_skip(values, range(turn - 1, 0, -1), self._sameness(turn, detector.lag)):
                has_escapes = bool(self._escapes(values, turn).any())
                self._cycles.append(Cycle(range(turn - skip, turn), detector.lag, has_escapes))
                values = self._pinned[turn - skip] = self._carried(values, turn, turn - skip)
                turn -= skip
                detector.forget()
            detector.end_turn(values)
            report(self.horizon + 1 - turn)
        return values

    def _step(self, turn: int, later: Floats) -> Floats:
        positions, after, values = self.positions, self._after, self._blank()
        answer = self.hunter.move(turn, forward=False)
        answer.stencil.apply(later.swapaxes(0, 1), after.swapaxes(0, 1))
        if answer.exits is not None:  # a game that the hunter leaves counts as the longest
            after += answer.exits * self._worst(turn + 1)
        if self.wumpus:
            self.wumpus.move(turn, forward=False).stencil.apply(after, values)
            positions.by_coordinate(values)[:] += 1
        else:
            for state in range(self.hunter.states):
                call(kernels.take_best, values[0, state], after[0, state], positions.margin, positions.wumpus_moves)
        return values

    def _blank(self) -> Floats:
        return self.positions.blank(self.wumpus.states if self.wumpus else 1, self.hunter.states)

    def _worst(self, turn: int) -> int:
        return self.horizon + 1 - turn + self.penalty

    def _escapes(self, values: Floats, turn: int) -> Mask:
        return values >= self._worst(turn) * CERTAIN

    def _carried(self, values: Floats, turn: int, to_turn: int) -> Floats:
        return np.where(self._escapes(values, turn), float(self._worst(to_turn)), values)

    def _sameness(self, turn: int, lag: int) -> Callable[[Floats, Floats], bool]:
        def is_same(now: Floats, then: Floats) -> bool:
            escapes = self._escapes(now, turn)
            settled = np.abs(now - then) <= now * kernels.ROUNDING
            return bool(((escapes == self._escapes(then, turn + lag)) & (settled | escapes)).all())

        return is_same
