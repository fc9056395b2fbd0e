"""Paired differences: one matchup's turns less another's, on the same game numbers."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.stats.batches import Turns
from arena.stats.betting import Floats
from arena.stats.inference import ALPHA, Sample, Spread, holm
from arena.stats.summary import REPEATED, repeats_one_game
from arena.stats.tally import Tally
from arena.stats.wording import notes

FASTER, SLOWER, UNCLEAR = "faster", "slower", "unclear"
ALIKE = "the two took the same turns in every game"
SPOILT = {"wumpus": "no verdict, because the hunter had errors", "hunter": "no verdict, because games had errors"}


class Differences:
    def __init__(self, tally: Tally, role: str, rows: NDArray[np.intp], baseline_rows: NDArray[np.intp]) -> None:
        """The matchups in `rows` differ from those in `baseline_rows` in who plays `role`."""
        self._tally, self._role, self.rows, self.baseline_rows = tally, role, rows, baseline_rows
        mean = (tally.total_turns[rows] - tally.total_turns[baseline_rows]) / tally.games
        self._spread = Spread(mean, 1 - tally.max_turns, tally.max_turns - 1)

    @property
    def needs_games(self) -> bool:
        return len(self.rows) > 0

    def add(self, games: range, turns: Turns) -> None:
        self._spread.add(turns[self.rows] - turns[self.baseline_rows])

    def sample(self) -> Sample:
        return self._spread.sample()

    @property
    def is_spoilt(self) -> NDArray[np.bool_]:
        """A Wumpus answers for its own errors. Any other error says nothing of which entry is better."""
        erred = {role: errors > 0 for role, errors in self._tally.errors.items()}
        return self._in_either(erred["hunter"] | erred["wumpus"] & (self._role == "hunter"))

    def table(self) -> pd.DataFrame:
        tally, sample = self._tally, self.sample()
        cases = {
            ALIKE: sample.is_constant & (sample.mean == 0),
            REPEATED: ~self._in_either(~repeats_one_game(tally)),
            "a Wumpus's errors count as max_turns": self._in_either(tally.errors["wumpus"] > 0) & ~self.is_spoilt,
            SPOILT[self._role]: self.is_spoilt,
        }
        matchups = tally.matchups.take(self.rows).reset_index(drop=True)
        return matchups.assign(
            baseline=tally.matchups[self._role].array[self.baseline_rows],
            games=tally.games,
            mean_turns=tally.sample.mean[self.rows],
            baseline_mean_turns=tally.sample.mean[self.baseline_rows],
            **judge(sample, np.where(self.is_spoilt, 1, sample.p_value())),
            note=notes(len(matchups), cases),
            partial=tally.is_partial,
        )

    def _in_either(self, by_matchup: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return by_matchup[self.rows] | by_matchup[self.baseline_rows]


def judge(sample: Sample, p_values: Floats) -> dict[str, np.ndarray]:
    """The columns that give a family of differences their verdicts."""
    low, high = sample.interval()
    adjusted = holm(p_values)
    return {
        "difference": sample.mean,
        "difference_low": low,
        "difference_high": high,
        "p_value": p_values,
        "p_adjusted": adjusted,
        "verdict": np.select([adjusted >= ALPHA, sample.mean < 0], [UNCLEAR, FASTER], SLOWER),
        "method": sample.method,
    }


def choose_baseline(tally: Tally) -> str | None:
    """The one asked for, if it played; or else the first Wumpus without errors; or else the first."""
    played, asked = tally.names["wumpus"], tally.run.manifest.settings.baseline
    return asked if asked in played else min(played, key=tally.failures["wumpus"].__contains__, default=None)


def from_baseline(tally: Tally, baseline: str | None) -> Differences:
    rows = tally.layout("wumpus")
    is_baseline = np.array([name == baseline for name in tally.names["wumpus"]], bool)
    others = rows[~is_baseline]
    return Differences(tally, "wumpus", others.ravel(), np.broadcast_to(rows[is_baseline], others.shape).ravel())
