"""The game played forward: the odds of every position, turn by turn, and the chance of a capture on each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.solver import kernels
from arena.solver.cycles import CycleDetector
from arena.solver.losses import LossCounter
from arena.solver.policy import Policy
from arena.solver.positions import Floats

NEGLIGIBLE_TURNS = 1e-10
"""What may be left out of a mean."""
TURNS_PER_CHECK = 32
VANISHING = 1e-150
"""Odds below this are dropped before they become subnormal numbers, on which some processors crawl."""


class CaptureTimes(NamedTuple):
    turns: NDArray[np.int64]
    chances: Floats
    uncaught: float
    """In games that were still going on at the end."""
    exited: float

    @property
    def rate(self) -> float:
        return float(self.chances.sum() / self._total)

    @property
    def exit_rate(self) -> float:
        return self.exited / self._total

    def mean(self, max_turns: int) -> float:
        return float(((self.turns * self.chances).sum() + max_turns * (self.uncaught + self.exited)) / self._total)

    def quantile(self, share: float) -> int | None:
        index = self.chances.cumsum().searchsorted(share - 10 * kernels.ROUNDING)
        return int(self.turns[index]) if index < len(self.turns) else None

    @property
    def _total(self) -> float:
        """One, but for rounding and what was negligible."""
        return float(self.chances.sum() + self.uncaught + self.exited)


class ForwardPass:
    def __init__(self, wumpus: Policy, hunter: Policy, start: Floats, losses: LossCounter | None) -> None:
        self.wumpus, self.hunter, self.positions, self.losses = wumpus, hunter, hunter.positions, losses
        self.odds, self._halfway = (self.positions.blank(wumpus.states, hunter.states) for _ in range(2))
        self.positions.by_coordinate(self.odds)[0, 0] = start
        self._exited = 0.0
        self._shared_cells = self.positions.shared_cells(self.odds)

    def play(self, horizon: int, max_turns: int, report: Callable[[int], None]) -> CaptureTimes:
        """It ends early once all games are as good as over, and passes over turns that only repeat others."""
        detector = CycleDetector((self.wumpus.phases, self.hunter.phases), horizon)
        captures = np.zeros(horizon + 1)
        turn = last_capture = 0
        while turn < horizon:
            turn += 1
            captures[turn] = self._play_turn(turn)
            if captures[turn] * max_turns**2 > NEGLIGIBLE_TURNS:
                last_capture = turn
            if turn % TURNS_PER_CHECK == 0 and self._still_playing() * max_turns < NEGLIGIBLE_TURNS:
                self.odds.fill(0)
                break
            if turn - last_capture >= detector.lag:
                turn += self._skip_cycles(detector, range(turn + 1, horizon + 1))
            detector.end_turn(self.odds)
            report(turn)
        turns = np.flatnonzero(captures[: turn + 1])
        return CaptureTimes(turns, captures[turns], self._still_playing(), self._exited)

    def _play_turn(self, turn: int, times: int = 1) -> float:
        if self.losses:
            self.losses.add(turn, self.odds if times == 1 else self.odds * times)
        move = self.wumpus.move(turn, forward=True)
        captured = float((self._shared_cells * move.grabs).sum())
        move.stencil.apply(self.odds, self._halfway)
        answer = self.hunter.move(turn, forward=True)
        if answer.exits is not None:
            self._exited += float((self._halfway * answer.exits).sum())
        answer.stencil.apply(self._halfway.swapaxes(0, 1), self.odds.swapaxes(0, 1))
        return captured

    def _skip_cycles(self, detector: CycleDetector, ahead: range) -> int:
        lag = detector.lag
        if self.losses:
            ahead = self.losses.repeating(ahead, lag)
        tolerance = self.odds.sum() * kernels.ROUNDING
        if skip := detector.turns_to_skip(self.odds, ahead, lambda now, then: abs(now - then).sum() <= tolerance):
            for turn in ahead[:lag]:
                self._play_turn(turn, times=skip // lag)
            detector.forget()
        return skip

    def _still_playing(self) -> float:
        np.putmask(self.odds, self.odds < VANISHING, 0)
        return float(self.odds.sum())
