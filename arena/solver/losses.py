"""Where a tree loses its time.

A choice costs the turns by which it lengthens the game, if the best possible Wumpus takes over after it. Summed over
the choices of a game, on average, these costs are exactly the gap between the tree's mean turns and the best.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.game.compiled.cache import call
from arena.solver import kernels
from arena.solver.backward import BackwardPass
from arena.solver.policy import Policy
from arena.solver.positions import MOVES, Floats
from arena.solver.refusals import CACHE_BYTES

WORST_POSITIONS = 100
COORDINATES = ("wumpus_x", "wumpus_y", "hunter_x", "hunter_y")


@dataclass(frozen=True, eq=False)
class Losses:
    """All figures are per game."""

    leaves: pd.DataFrame
    """One row per action, worst first: `node`, `label`, `visits` and `turns_lost`."""
    positions: pd.DataFrame
    """The worst positions: both cells, `visits`, `turns_lost`, the `node` that is most to blame, and `best_move`."""
    by_wumpus_cell: Floats
    """Turns lost, at `[x, y]`; likewise `by_hunter_cell`."""
    by_hunter_cell: Floats
    by_offset: Floats
    """Turns lost with the hunter dx east and dy south of the Wumpus, at `[dx + width - 1, dy + height - 1]`."""


class LossCounter:
    """Weighs each move's cost by each turn's odds. Turns on which the costs are the same are added up first."""

    def __init__(self, wumpus: Policy, best: BackwardPass) -> None:
        self.wumpus, self.best, self.positions = wumpus, best, best.positions
        self._pending: dict[tuple[int, int, int], tuple[int, Floats]] = {}
        self._by_phase: dict[int, tuple[Floats, Floats]] = {}
        """By the Wumpus's phase and state: the visits to each position, and what each move would lose there."""
        self._by_leaf = np.zeros((len(wumpus.outline), 2))
        self._visits, self._lost, self._worst_loss = np.zeros((3, *self.positions.shape))
        self._regret = np.zeros((len(MOVES), *self.positions.shape))
        self._worst_leaf = np.zeros(self.positions.shape, np.int16)

    def add(self, turn: int, odds: Floats) -> None:
        cycle = self.best.cycle_at(turn + 1)
        if cycle is None or cycle.has_escapes:
            self._count_pending()
            self._count(turn, odds)
            return
        key = self.wumpus.phases.of(turn), self.best.hunter.phases.of(turn), self.best.worked_turn(turn + 1)
        if key in self._pending:
            self._pending[key][1][:] += odds
            return
        if len(self._pending) * odds.nbytes > CACHE_BYTES:
            self._count_pending()
        self._pending[key] = turn, odds.copy()

    def repeating(self, turns: range, lag: int) -> range:
        """The first of these turns, as long as their costs repeat every `lag` turns."""
        cycle = self.best.cycle_at(turns.start + 1)
        return turns[: cycle.turns.stop - 1 - turns.start if cycle and lag % cycle.lag == 0 else 0]

    def total(self) -> Losses:
        self._count_pending()
        self._blame_leaves()
        (width, height), lost = self.positions.shape[:2], self._lost
        by_offset = np.zeros((2 * width - 1, 2 * height - 1))
        for x, y in np.ndindex(width, height):
            by_offset[width - 1 - x :, height - 1 - y :][:width, :height] += lost[x, y]
        return Losses(self._leaves(), self._positions(), lost.sum((2, 3)), lost.sum((0, 1)), by_offset)

    def _count_pending(self) -> None:
        for turn, odds in self._pending.values():
            self._count(turn, odds)
        self._pending.clear()

    def _count(self, turn: int, odds: Floats) -> None:
        positions, phase = self.positions, self.wumpus.phases.of(turn)
        if phase not in self._by_phase:
            if sum(regret.nbytes for _, regret in self._by_phase.values()) > CACHE_BYTES:
                self._blame_leaves()
            self._by_phase[phase] = positions.blank(len(odds)), positions.blank(len(odds), len(MOVES))
        visits, regret = self._by_phase[phase]
        (values,), (after,) = self.best.around_move(turn)
        for mine, theirs in np.ndindex(odds.shape[:2]):
            visits[mine] += odds[mine, theirs]
            planes = regret[mine], odds[mine, theirs], after[theirs], values[theirs]
            call(kernels.add_regret, *planes, positions.margin, positions.wumpus_moves)

    def _blame_leaves(self) -> None:
        for phase, planes in self._by_phase.items():
            for state, (visits, regret) in enumerate(zip(*map(self.positions.by_coordinate, planes), strict=True)):
                self._visits += visits
                self._regret += regret
                for arrival in self.wumpus.arrivals(phase, state):
                    lost = np.zeros(self.positions.shape)
                    for odds, cost in zip(self.wumpus.move_odds(arrival), regret, strict=True):
                        lost += odds * cost
                    self._by_leaf[arrival.leaf] += (arrival.chance * visits).sum(), lost.sum()
                    self._lost += lost
                    np.putmask(self._worst_leaf, lost > self._worst_loss, arrival.leaf)
                    np.maximum(self._worst_loss, lost, out=self._worst_loss)
        self._by_phase.clear()

    def _leaves(self) -> pd.DataFrame:
        rows = [
            (number, node.label, *self._by_leaf[number])
            for number, node in enumerate(self.wumpus.outline)
            if node.way == "act"
        ]
        leaves = pd.DataFrame(rows, columns=["node", "label", "visits", "turns_lost"])
        return leaves.sort_values("turns_lost", ascending=False, kind="stable", ignore_index=True)

    def _positions(self) -> pd.DataFrame:
        # Rounded, so that positions which mirror each other come in the order of their cells.
        lost = self._lost.astype(np.float32).ravel()
        least = np.partition(lost, -min(WORST_POSITIONS, len(lost)))[-WORST_POSITIONS:][0]
        candidates = np.flatnonzero((lost >= least) & (lost > 0))
        worst = candidates[np.argsort(-lost[candidates], kind="stable")[:WORST_POSITIONS]]
        at = np.unravel_index(worst, self.positions.shape)
        best_moves = np.array(list(MOVES))[self._regret.reshape(len(MOVES), -1)[:, worst].argmin(axis=0)]
        figures = {"visits": self._visits[at], "turns_lost": self._lost[at], "node": self._worst_leaf[at]}
        moves = {"best_move": np.where(self.positions.together[at], "grab", best_moves)}
        return pd.DataFrame(dict(zip(COORDINATES, at, strict=True)) | figures | moves)
