"""Any two entries of one side, head to head."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from arena.errors import InputError, brief, unknown
from arena.game.matchup import ROLES
from arena.limits import MAX_GAMES
from arena.stats.batches import Turns
from arena.stats.differences import SLOWER, UNCLEAR, Differences, judge
from arena.stats.failures import Failure, entries
from arena.stats.inference import Sample
from arena.stats.scores import Scores
from arena.stats.tally import Tally
from arena.stats.wording import NOUNS
from arena.store.folder import RunFolder
from arena.store.manifest import Manifest
from arena.store.selection import Selection


@dataclass(frozen=True)
class Comparison:
    """Differences are A's turns less B's, so `faster` and `slower` speak of A."""

    a: str
    b: str
    role: str
    settings: pd.DataFrame
    """The columns of `comparisons`, Holm-adjusted over these rows, and `games_needed` where a verdict is unclear."""
    overall: pd.Series | None
    """The same figures over all settings, weighted as on the leaderboard; None if errors spoil every setting."""
    weights: str
    """What `overall` averages, in a phrase."""
    largest_gaps: pd.DataFrame
    """A's matchup, `game`, `turns`, `baseline_turns` and `difference`; the largest first, in either direction."""
    failures: list[Failure]

    @property
    def objection(self) -> str | None:
        """Why A should not replace B. Errors are one, so that a gate never passes for want of evidence."""
        if self.failures:
            return f"{self.failures[0].entry} ended games with an error"
        if slower := (self.settings["verdict"] == SLOWER).sum():
            where = f" in {slower:,} of {len(self.settings):,} settings" if len(self.settings) > 1 else ""
            return f"{self.a} is slower than {self.b}{where}"
        if self.overall is not None and self.overall["verdict"] == SLOWER:
            return f"{self.a} is slower than {self.b} overall"
        return None


def compare(run: RunFolder, a: str, b: str, selection: Selection | None = None, gaps: int = 5) -> Comparison:
    """A is the candidate and B the baseline. `selection` narrows the settings; `gaps` is how many games to list."""
    role = _role(run.manifest, a, b)
    tally = Tally(run, _narrowed(selection or Selection(), role, (a, b)).matchups(run.manifest))
    if not tally.keys:
        raise InputError("the run has no finished game to compare", str(run.path))
    rows = tally.layout(role)[[tally.names[role].index(name) for name in (a, b)]]
    differences = Differences(tally, role, rows[0].ravel(), rows[1].ravel())
    sound = ~differences.is_spoilt.reshape(rows.shape[1:]).any(axis=1)
    scores = [Scores(tally, role, rows[:, sound])] if sound.any() else []
    largest = LargestGaps(tally, differences, gaps)
    tally.pair_up(differences, largest, *scores)
    settings = _with_games_needed(differences.table(), differences.sample())
    settings.loc[differences.is_spoilt, "games_needed"] = pd.NA
    failures = [
        each for side in tally.failures.values() for each in side.values() if each.entry in tally.names[each.role]
    ]
    overall, weights = (_overall(scores[0]), scores[0].weights) if scores else (None, "")
    return Comparison(a, b, role, settings, overall, weights, largest.table(), failures)


class LargestGaps:
    """The games in which the two differ most. Of equal gaps, the earliest game's is kept."""

    def __init__(self, tally: Tally, differences: Differences, count: int) -> None:
        sound = ~differences.is_spoilt
        self._tally, self._count = tally, count
        self._rows, self._baseline_rows = differences.rows[sound], differences.baseline_rows[sound]
        self._kept = np.zeros((4, 0), np.int64)
        self._to_beat = 0

    @property
    def needs_games(self) -> bool:
        return self._count > 0

    def add(self, games: range, turns: Turns) -> None:
        ours, theirs = turns[self._rows], turns[self._baseline_rows]
        found = pairs, offsets = np.nonzero(np.abs(ours - theirs) > self._to_beat)
        new = np.stack([self._rows[pairs], games.start + offsets, ours[found], theirs[found]])
        kept = np.hstack([self._kept, new])
        sizes = np.abs(kept[2] - kept[3])
        order = np.lexsort((kept[0], kept[1], -sizes))[: self._count]
        self._kept = kept[:, order]
        if len(order) == self._count:
            self._to_beat = sizes[order[-1]]

    def table(self) -> pd.DataFrame:
        rows, games, ours, theirs = self._kept
        matchups = self._tally.matchups.take(rows).reset_index(drop=True)
        return matchups.assign(game=games, turns=ours, baseline_turns=theirs, difference=ours - theirs)


def _role(manifest: Manifest, a: str, b: str) -> str:
    sides = {role: entries(manifest, role) for role in ROLES}
    for name in a, b:
        if not any(name in side for side in sides.values()):
            raise unknown("entry", name, [*manifest.wumpuses, *manifest.hunters])
    if a == b:
        raise InputError(f"name two different entries, not {brief(a)} twice")
    for role, side in sides.items():
        if a in side and b in side:
            return role
    raise InputError(f"{brief(a)} and {brief(b)} are on opposite sides; name two Wumpuses, or two hunters")


def _narrowed(selection: Selection, role: str, pair: tuple[str, str]) -> Selection:
    if selection.wumpuses if role == "wumpus" else selection.hunters:
        raise InputError(f"A and B already say which {NOUNS[role]} entries are meant; select only their opponents")
    return replace(selection, wumpuses=pair) if role == "wumpus" else replace(selection, hunters=pair)


def _overall(scores: Scores) -> pd.Series:
    gap = scores.gaps()
    means = {"mean_turns": scores.mean[:1], "baseline_mean_turns": scores.mean[1:]}
    return _with_games_needed(pd.DataFrame(means | judge(gap, gap.p_value())), gap).iloc[0]


def _with_games_needed(table: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    unclear = (table["verdict"] == UNCLEAR).to_numpy()
    needed = sample[unclear].games_needed(len(table), MAX_GAMES)
    # It rests on a difference that is itself uncertain, so two digits are more than enough.
    rounded = [int(float(f"{np.ceil(games):.2g}")) if games <= MAX_GAMES else None for games in needed]
    return table.assign(games_needed=pd.Series(rounded, table.index[unclear], "Int64"))
