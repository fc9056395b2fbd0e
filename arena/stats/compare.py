"""Any two entries of one side, head to head."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.errors import InputError, brief, name_meant
from arena.game.matchup import ROLES, MatchupKey
from arena.limits import MAX_GAMES
from arena.settings.manifest import OK, UNFINISHED, Manifest
from arena.stats.differences import SLOWER, Differences, Verdicts
from arena.stats.failures import Failure
from arena.stats.inference import ALPHA
from arena.stats.scores import Scores
from arena.stats.tally import PlayedRun, Tally
from arena.stats.wording import NOUNS, UNSEEN_ESCAPES, listing


class NoGames(InputError):
    """The two have finished no game that could be compared."""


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
    margin: float | None
    """The gap within which the two count as the same."""
    unfinished: Sequence[str]
    """What was added to the run, and has yet to play all its games."""

    @property
    def objection(self) -> str | None:
        """Why A should not replace B. A gate must never pass for want of evidence."""
        if self.settings["partial"].any():
            return f"the run is unfinished, at {self.settings['games'][0]:,} games; --resume finishes it"
        if self.unfinished:
            return f"the run is unfinished, with {listing(self.unfinished)} still to play; --resume finishes it"
        if self.failures:
            return f"{self.failures[0].entry} ended games with an error"
        if slower := (self.settings["verdict"] == SLOWER).sum():
            where = f" in {slower:,} of {len(self.settings):,} settings" if len(self.settings) > 1 else ""
            return f"{self.a} is slower than {self.b}{where}"
        if self.overall is not None and self.overall["verdict"] == SLOWER:
            return f"{self.a} is slower than {self.b} overall"
        return None


def compare(run: PlayedRun, a: str, b: str, keys: Sequence[MatchupKey] | None = None, gaps: int = 5) -> Comparison:
    """A is the candidate and B the baseline. `keys` narrows the matchups; `gaps` is how many games to list."""
    names = [name for role in ROLES for name in run.manifest.side(role)]
    a, b = (name_meant("entry", name, names) for name in (a, b))
    role, keys = _role(run.manifest, a, b), run.manifest.matchups if keys is None else keys
    if keys and not {a, b} <= {getattr(key, role) for key in keys}:
        raise InputError(f"A and B already say which {NOUNS[role]} entries are meant; select only their opponents")
    return head_to_head(Tally.read(run, [key for key in keys if getattr(key, role) in (a, b)]), a, b, gaps)


def head_to_head(tally: Tally, a: str, b: str, gaps: int = 0) -> Comparison:
    """Only `gaps` needs the games themselves."""
    role = _role(tally.manifest, a, b)
    if not tally.keys:
        raise NoGames("the run has no finished game to compare; --resume finishes it")
    rows = tally.layout(role)[[tally.names[role].index(name) for name in (a, b)]]
    differences = Differences(tally, role, rows[0].ravel(), rows[1].ravel())
    settings = differences.table().assign(games_needed=_games_needed(tally, differences.verdicts))
    settings.loc[differences.is_spoilt, "games_needed"] = pd.NA
    sound = ~differences.is_spoilt.reshape(rows.shape[1:]).any(axis=1)
    overall, weights = _overall(tally, Scores(tally, role, rows[:, sound])) if sound.any() else (None, "")
    playing = tally.names | {role: [a, b]}
    failures = [each for side in tally.failures.values() for each in side.values() if each.entry in playing[each.role]]
    largest = _largest_gaps(tally, differences, gaps)
    return Comparison(
        a, b, role, settings, overall, weights, largest, failures, tally.settings.margin, tally.manifest.unfinished
    )


def _role(manifest: Manifest, a: str, b: str) -> str:
    sides = {role: manifest.side(role) for role in ROLES}
    if a == b:
        raise InputError(f"name two different entries, not {brief(a)} twice")
    role = next((role for role, side in sides.items() if a in side and b in side), None)
    if role is None:
        raise InputError(f"{brief(a)} and {brief(b)} are on opposite sides; name two Wumpuses, or two hunters")
    for name in a, b:
        if (status := sides[role][name].status) == UNFINISHED:
            raise NoGames(f"{name} is unfinished; --resume finishes it")
        if status != OK:
            raise InputError(f"{name} played no game: {status}")
    return role


def _overall(tally: Tally, scores: Scores) -> tuple[pd.Series, str]:
    verdicts = Verdicts(tally, scores.gaps(np.array([0]), np.array([1])))
    table = pd.DataFrame({"mean_turns": scores.mean[:1], "baseline_mean_turns": scores.mean[1:]} | verdicts.columns())
    note = np.where(verdicts.only_escapes_block, UNSEEN_ESCAPES, "")
    return table.assign(note=note, games_needed=_games_needed(tally, verdicts)).iloc[0], scores.weights


def _games_needed(tally: Tally, verdicts: Verdicts) -> pd.Series:
    unclear = verdicts.is_unclear
    alpha = ALPHA / len(unclear) / tally.look_penalty
    needed = verdicts.sample[unclear].games_needed(alpha, MAX_GAMES)
    # It rests on a difference that is itself uncertain, so two digits are more than enough.
    rounded = [int(float(f"{np.ceil(games):.2g}")) if games <= MAX_GAMES else None for games in needed]
    return pd.Series(rounded, unclear.nonzero()[0], "Int64")


def _largest_gaps(tally: Tally, differences: Differences, count: int) -> pd.DataFrame:
    """The games in which the two differ most. Of equal gaps, the earliest game's is kept."""
    rows, baseline_rows = (each[~differences.is_spoilt] for each in (differences.rows, differences.baseline_rows))
    kept, to_beat = np.zeros((4, 0), np.int64), 0
    for games, turns in tally.read_again() if count else ():
        ours, theirs = turns[rows], turns[baseline_rows]
        found = pairs, offsets = np.nonzero(np.abs(ours - theirs) > to_beat)
        kept = np.hstack([kept, np.stack([rows[pairs], games.start + offsets, ours[found], theirs[found]])])
        kept = kept[:, np.lexsort((kept[0], kept[1], -np.abs(kept[2] - kept[3])))[:count]]
        if kept.shape[1] == count:
            to_beat = abs(kept[2, -1] - kept[3, -1])
    matchups = tally.matchups.take(kept[0]).reset_index(drop=True)
    return matchups.assign(game=kept[1], turns=kept[2], baseline_turns=kept[3], difference=kept[2] - kept[3])
