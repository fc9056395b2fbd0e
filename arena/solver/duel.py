"""One matchup, solved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from arena.board.board import Board
from arena.game.matchup import Contender, MatchupKey
from arena.settings.values import Settings
from arena.solver.backward import BackwardPass
from arena.solver.forward import NEGLIGIBLE_TURNS, CaptureTimes, ForwardPass
from arena.solver.losses import LossCounter, Losses
from arena.solver.policy import Policy
from arena.solver.positions import Floats, Positions

Report = Callable[[int], None]
"""Told how many turns of a pass are done."""

FIRST_HORIZON = 4096
HORIZON_GROWTH = 8


def _silent(_: int) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Duel:
    """The exact answers for one matchup. The arrays with a value for every start are worked out on first use."""

    key: MatchupKey
    best_mean_turns: float
    wumpus: Contender = field(repr=False)
    hunter: Contender = field(repr=False)
    settings: Settings = field(repr=False)
    _times: CaptureTimes = field(repr=False)
    _losses: Losses | None = field(repr=False)

    @property
    def capture_rate(self) -> float:
        return self._times.rate

    @property
    def exit_rate(self) -> float:
        return self._times.exit_rate

    @property
    def mean_turns(self) -> float:
        return self._times.mean(self.settings.max_turns)

    @property
    def efficiency(self) -> float:
        return self.best_mean_turns / self.mean_turns

    @property
    def turns_lost(self) -> float:
        return self.mean_turns - self.best_mean_turns

    @property
    def losses(self) -> Losses:
        assert self._losses, "it was solved without them"
        return self._losses

    def quantile(self, share: float) -> int | None:
        """The first turn by which this share of games is captured, if there is one."""
        return self._times.quantile(share)

    @cached_property
    def capture_times(self) -> pd.Series:
        """The chance of a capture on each turn. It adds up to `capture_rate`."""
        chances = np.zeros(self.settings.max_turns)
        chances[self._times.turns - 1] = self._times.chances
        return pd.Series(chances, pd.RangeIndex(1, len(chances) + 1, name="turn"), name="chance")

    @cached_property
    def values(self) -> Floats:
        """The mean turns from each start, at `[wumpus_x, wumpus_y, hunter_x, hunter_y]`; NaN in walls."""
        solver = DuelSolver(self.hunter, self.settings.board(self.key), self.settings)
        return solver.values(solver.wumpus_policy(self.wumpus))

    @cached_property
    def best_values(self) -> Floats:
        """As `values`, for the best possible Wumpus."""
        return DuelSolver(self.hunter, self.settings.board(self.key), self.settings).values(None)


class DuelSolver:
    """Solves duels against one hunter on one board, which share the best possible play."""

    def __init__(self, contender: Contender, board: Board, settings: Settings, report: Report = _silent) -> None:
        self.contender, self.settings, self.positions, self._report = contender, settings, Positions(board), report
        self.hunter = Policy(contender, self.positions, settings, is_hunter=True)
        self._start = self.positions.start_odds(settings.start)
        self._best: BackwardPass | None = None

    def wumpus_policy(self, contender: Contender) -> Policy:
        return Policy(contender, self.positions, self.settings, is_hunter=False)

    def solve(self, key: MatchupKey, contender: Contender, find_losses: bool, report: Report = _silent) -> Duel:
        wumpus, max_turns = self.wumpus_policy(contender), self.settings.max_turns
        wumpus.phases.cover(1)
        wumpus.move(1, forward=True)  # so that a tree which raises is refused before the long work
        for horizon in self._horizons(wumpus):
            if self._best is None or self._best.horizon != horizon:
                self._best = None
                self._best = BackwardPass(None, self.hunter, horizon, 0, self._report)
            if self._mean(self._shortfall(self._best)) > NEGLIGIBLE_TURNS:
                continue
            losses = LossCounter(wumpus, self._best) if find_losses else None
            times = ForwardPass(wumpus, self.hunter, self._start, losses).play(horizon, max_turns, report)
            if times.uncaught * (max_turns - horizon) < NEGLIGIBLE_TURNS:
                break
        assert self._best
        # Rounding can put a tree that is the best possible a hair ahead of it.
        best, mean = self._mean(self._best.first), times.mean(max_turns)
        best = mean if np.isclose(best, mean, rtol=1e-12, atol=0) else best
        return Duel(key, best, contender, self.contender, self.settings, times, losses.total() if losses else None)

    def values(self, wumpus: Policy | None) -> Floats:
        passes = (BackwardPass(wumpus, self.hunter, horizon, 0, _silent) for horizon in self._horizons(wumpus))
        enough = next(each for each in passes if np.max(self._shortfall(each)) <= NEGLIGIBLE_TURNS)
        return np.where(self.positions.on_floor, enough.first, np.nan)

    def _horizons(self, wumpus: Policy | None) -> Iterator[int]:
        """A tree that reads the turn is asked about each one, so turns that no game may live to see are put off."""
        horizon = FIRST_HORIZON
        reads_turn = self.hunter.phases.vary or (wumpus and wumpus.phases.vary)
        while 2 * horizon < self.settings.max_turns and reads_turn and not self.hunter.may_leave:
            yield horizon
            horizon *= HORIZON_GROWTH
        yield self.settings.max_turns

    def _shortfall(self, backward: BackwardPass) -> Floats | float:
        """The most by which ending at the horizon understates each start: as if all games still on then escaped."""
        rest = self.settings.max_turns - backward.horizon
        if rest == 0:
            return 0
        return BackwardPass(backward.wumpus, self.hunter, backward.horizon, rest, _silent).first - backward.first

    def _mean(self, by_start: Floats | float) -> float:
        return float((self._start * by_start).sum())
