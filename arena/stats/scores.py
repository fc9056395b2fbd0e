"""One figure for an entry over many settings: the mean over its opponents, then the geometric mean over boards.

A board is a grid and team sizes. Turns on different boards are on different scales, and in a geometric mean a gain
of 10% counts the same on each.
"""

import numpy as np
from numpy.typing import NDArray

from arena.stats.batches import Turns
from arena.stats.inference import Sample, Spread, sum_in_order
from arena.stats.tally import Tally
from arena.text import counted

ONE_SETTING = "one setting"
OPPONENTS = {"wumpus": "hunters", "hunter": "Wumpuses"}


class Scores:
    def __init__(self, tally: Tally, role: str, rows: NDArray[np.intp]) -> None:
        """`rows` are the tally's, by entry, opponent and board."""
        self._tally, self._role, self._rows = tally, role, rows
        _, opponents, boards = rows.shape
        means = sum_in_order(tally.total_turns[rows]) / (opponents * tally.games)
        geometric = np.exp(sum_in_order(np.log(means)) / boards)
        self.mean = np.clip(geometric, means.min(axis=1), means.max(axis=1))  # so that equal means stay exact
        # Each game number gets one score, which keeps whatever its settings have in common. The weights are the
        # slopes of the geometric mean, so the scores' mean is that figure, and their spread is its spread.
        slopes = self.mean[:, np.newaxis] / (boards * means)
        self._slopes = (slopes / opponents)[:, :, np.newaxis]
        least = sum_in_order(slopes)
        most = least * tally.max_turns
        self._scores = Spread(self.mean, least, most)
        self._gaps = Spread(self.mean[:-1] - self.mean[1:], least[:-1] - most[1:], most[:-1] - least[1:])

    @property
    def weights(self) -> str:
        """What the figure averages, in a phrase."""
        opponents, (grids, teams) = self._rows.shape[1], map(set, zip(*self._tally.boards, strict=True))
        varied = [counted(len(each), noun) for each, noun in ((grids, "grid"), (teams, "team size")) if len(each) > 1]
        steps = [f"the mean over {opponents:,} {OPPONENTS[self._role]}"] if opponents > 1 else []
        if varied:
            steps.append(f"the geometric mean over {' × '.join(varied)}")
        return f"{', then '.join(steps)}, with equal weights" if steps else ONE_SETTING

    @property
    def needs_games(self) -> bool:
        return self._rows.size > 1

    def add(self, games: range, turns: Turns) -> None:
        if self._has_one_setting:
            scores = turns[self._rows.ravel()].astype(float)
        else:
            scores = sum_in_order(turns[self._rows].sum(axis=1) * self._slopes)
            self._scores.add(scores)
        self._gaps.add(scores[:-1] - scores[1:])

    def sample(self) -> Sample:
        return self._tally.sample[self._rows.ravel()] if self._has_one_setting else self._scores.sample()

    def gaps(self) -> Sample:
        """Each entry's figure less that of the next, on the same games."""
        return self._gaps.sample()

    @property
    def _has_one_setting(self) -> bool:
        return self._rows.shape[1:] == (1, 1)
