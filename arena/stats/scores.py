"""One figure for an entry over many settings: the mean over its opponents, then the geometric mean over boards.

A board is a grid or a map, with team sizes. Turns on different boards are on different scales, and in a geometric
mean a gain of 10% counts the same on each.
"""

import numpy as np

from arena.stats.inference import Floats, Rows, Sample
from arena.stats.pairing import weighted_sums
from arena.stats.tally import Tally
from arena.text import counted

ONE_SETTING = "one setting"
OPPONENTS = {"wumpus": "hunters", "hunter": "Wumpuses"}


class Scores:
    def __init__(self, tally: Tally, role: str, rows: Rows) -> None:
        """`rows` are the tally's, by entry, opponent and board."""
        self._tally, self._role = tally, role
        entries, self._opponents, boards = rows.shape
        means = np.ascontiguousarray(tally.total_turns[rows].sum(axis=1)) / (self._opponents * tally.games)
        geometric = np.exp(np.log(means).mean(axis=1))
        self.mean = np.clip(geometric, means.min(axis=1), means.max(axis=1))  # so that equal means stay exact
        # Each game number gets one score, which keeps whatever its settings have in common. The weights are the
        # slopes of the geometric mean, so the scores' mean is that figure, and their spread is its spread.
        slopes = self.mean[:, np.newaxis] / (boards * means * self._opponents)
        self.rows, self._slopes = rows.reshape(entries, -1), np.tile(slopes, self._opponents)

    @property
    def weights(self) -> str:
        """What the figure averages, in a phrase."""
        boards = self._tally.boards
        sizes = {
            "grid": len({grid for grid, _, name in boards if not name}),
            "map": len({name for _, _, name in boards if name}),
        }
        places = " and ".join(counted(count, noun) for noun, count in sizes.items() if count)
        teams = len({teams for _, teams, _ in boards})
        varied = [places] * (sum(sizes.values()) > 1) + [counted(teams, "team size")] * (teams > 1)
        steps = [f"the mean over {self._opponents:,} {OPPONENTS[self._role]}"] if self._opponents > 1 else []
        if varied:
            steps.append(f"the geometric mean over {' × '.join(varied)}")
        return f"{', then '.join(steps)}, with equal weights" if steps else ONE_SETTING

    def interval(self) -> tuple[Floats, Floats]:
        sample = self._tally.sample[self.rows.ravel()]
        if self.rows.shape[1] == 1:
            return sample.interval()
        low, high = weighted_sums(self._tally, self.rows, self._slopes, self.mean).interval()
        # The scores follow a tangent, which lies above the geometric mean. The low end drops by the gap between
        # the two where every board is at its own low end, which matters only if there are very few games.
        by_board = len(self.rows), self._opponents, -1
        falls = sample.interval()[0].reshape(by_board).sum(axis=1) / sample.mean.reshape(by_board).sum(axis=1)
        low *= np.exp(np.log(falls).mean(axis=1)) / falls.mean(axis=1)
        return low.clip(1), high.clip(max=self._tally.max_turns)

    def gaps(self, firsts: Rows, seconds: Rows) -> Sample:
        """Some entries' figures less others', on the same games."""
        rows = np.hstack([self.rows[firsts], self.rows[seconds]])
        slopes = np.hstack([self._slopes[firsts], -self._slopes[seconds]])
        return weighted_sums(self._tally, rows, slopes, self.mean[firsts] - self.mean[seconds])
