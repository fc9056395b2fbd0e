"""Paired differences: one matchup's turns less another's, on the same game numbers."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from arena.settings.manifest import Manifest
from arena.stats.inference import ALPHA, METHOD, Flags, Rows, Sample, holm, looks
from arena.stats.pairing import weighted_sums
from arena.stats.summary import REPEATED, repeats_one_game
from arena.stats.tally import PlayedGames, Tally
from arena.stats.totals import Totals
from arena.stats.wording import UNSEEN_ESCAPES, notes

FASTER, SLOWER, SAME, UNCLEAR = "faster", "slower", "same", "unclear"
ALIKE = "the two took the same turns in every game"
SPOILT = {"wumpus": "no verdict, because the hunter had errors", "hunter": "no verdict, because games had errors"}


class Verdicts:
    """For a family of differences, of which the chance that any gets a false verdict is at most ALPHA."""

    def __init__(self, tally: Tally, sample: Sample, is_spoilt: Flags | bool = False) -> None:
        self.sample, self._penalty, margin = sample, tally.look_penalty, tally.settings.margin
        p_values = sample.p_value(), sample.p_within(margin) if margin else np.ones_like(sample.mean), sample.p_by_t()
        self._p_value, p_same, p_by_t = np.where(is_spoilt, 1, p_values)
        self._adjusted = np.minimum(self._penalty * holm(np.minimum(self._p_value, p_same)), 1)
        self.is_unclear = self._adjusted >= ALPHA
        self.words = np.select(
            [self.is_unclear, p_same < self._p_value, sample.mean < 0], [UNCLEAR, SAME, FASTER], SLOWER
        )
        self.only_escapes_block = self.is_unclear & (self._penalty * holm(p_by_t) < ALPHA)

    def columns(self) -> dict[str, np.ndarray]:
        low, high = self.sample.interval()
        return {
            "difference": self.sample.mean,
            "difference_low": low,
            "difference_high": high,
            "p_value": self._p_value,
            "p_adjusted": self._adjusted,
            "verdict": self.words,
            "method": np.full(len(low), METHOD),
        }


class Differences:
    def __init__(self, tally: Tally, role: str, rows: Rows, baseline_rows: Rows) -> None:
        """The matchups in `rows` differ from those in `baseline_rows` in who plays `role`."""
        self._tally, self._role, self.rows, self.baseline_rows = tally, role, rows, baseline_rows
        # A Wumpus answers for its own errors. Any other error says nothing of which entry is better.
        erred = {role: self._in_either(errors > 0) for role, errors in tally.errors.items()}
        self.is_spoilt = erred["hunter"] | erred["wumpus"] & (role == "hunter")
        mean = (tally.total_turns[rows] - tally.total_turns[baseline_rows]) / tally.games
        pairs, signs = np.column_stack([rows, baseline_rows]), np.tile([1.0, -1.0], (len(rows), 1))
        self.verdicts = Verdicts(tally, weighted_sums(tally, pairs, signs, mean), self.is_spoilt)

    def table(self) -> pd.DataFrame:
        tally, sample = self._tally, self.verdicts.sample
        cases = {
            ALIKE: (sample.variance == 0) & (sample.mean == 0),
            REPEATED: ~self._in_either(~repeats_one_game(tally)),
            "a Wumpus's errors count as max_turns": self._in_either(tally.errors["wumpus"] > 0) & ~self.is_spoilt,
            SPOILT[self._role]: self.is_spoilt,
            UNSEEN_ESCAPES: self.verdicts.only_escapes_block,
        }
        matchups = tally.matchups.take(self.rows).reset_index(drop=True)
        return matchups.assign(
            baseline=tally.matchups[self._role].array[self.baseline_rows],
            games=tally.games,
            mean_turns=tally.sample.mean[self.rows],
            baseline_mean_turns=tally.sample.mean[self.baseline_rows],
            **self.verdicts.columns(),
            note=notes(len(matchups), cases),
            partial=tally.is_partial,
        )

    def _in_either(self, by_matchup: Flags) -> Flags:
        return by_matchup[self.rows] | by_matchup[self.baseline_rows]


def choose_baseline(tally: Tally) -> str | None:
    """The one asked for, if it played. Or else the first without errors, and by choice one not found in a folder."""
    played, asked, failed = tally.names["wumpus"], tally.settings.baseline, tally.failures["wumpus"]
    if asked in played:
        return asked
    return min(played, key=lambda name: (name in failed, tally.manifest.side("wumpus")[name].in_folder), default=None)


def from_baseline(tally: Tally) -> Differences:
    rows, baseline = tally.layout("wumpus"), choose_baseline(tally)
    is_baseline = np.array([name == baseline for name in tally.names["wumpus"]], bool)
    others = rows[~is_baseline]
    return Differences(tally, "wumpus", others.ravel(), np.broadcast_to(rows[is_baseline], others.shape).ravel())


def is_sure(manifest: Manifest, totals: Totals, blocks: Callable[[], Iterable[PlayedGames]] | None = None) -> bool:
    """Whether a run that plays until it is sure may stop.

    It doesn't wait for a comparison that errors have spoilt. With none at all, it plays on to the cap.
    """
    if not manifest.settings.until_sure or totals.games not in looks(manifest.settings.games):
        return False
    differences = from_baseline(Tally(manifest, totals, blocks))
    return len(differences.rows) > 0 and not (differences.verdicts.is_unclear & ~differences.is_spoilt).any()
