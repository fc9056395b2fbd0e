"""The entries of one side, ranked."""

from functools import cached_property

import numpy as np
import pandas as pd

from arena.entries.blueprint import OPPONENT
from arena.settings.manifest import UNFINISHED
from arena.stats.inference import ALPHA, Flags, holm
from arena.stats.scores import Scores
from arena.stats.tally import Tally
from arena.stats.wording import NOUNS, listing
from arena.text import printable

FIGURES = ("capture_rate", "exit_rate", "mean_turns", "mean_turns_low", "mean_turns_high")


class Ranking:
    def __init__(self, tally: Tally, role: str) -> None:
        self._tally, self._role, self._failures = tally, role, tally.failures[role]
        names, opponents = tally.names[role], tally.names[OPPONENT[role]]
        # An error counts as the longest game: a penalty for a Wumpus, but it would be a prize for a hunter.
        ranked = [index for index, name in enumerate(names) if role == "wumpus" or name not in self._failures]
        sound = [index for index, name in enumerate(opponents) if name not in tally.failures[OPPONENT[role]]]
        self._names: list[str] = []
        self._scores: Scores | None = None
        if ranked and sound:
            rows = tally.layout(role)[ranked][:, sound]
            means = Scores(tally, role, rows).mean
            failed = [names[index] in self._failures for index in ranked]
            order = np.lexsort((failed, means if role == "wumpus" else -means))
            self._names, self._scores = [names[ranked[place]] for place in order], Scores(tally, role, rows[order])

    @property
    def weights(self) -> str:
        """What the figures average, in a phrase."""
        return self._scores.weights if self._scores else ""

    @cached_property
    def table(self) -> pd.DataFrame:
        """Entries without figures come last, and share a rank. If none has any, none has a rank."""
        tally, everyone = self._tally, self._tally.manifest.side(self._role)
        names = list(dict.fromkeys([*self._names, *sorted(everyone, key=self._failures.__contains__)]))
        ranked = self._figures(self._scores) if self._scores else pd.DataFrame(columns=["rank", *FIGURES], dtype=float)
        table = ranked.reindex(range(len(names)))
        has_figures = table["mean_turns"].notna()
        table["rank"] = table["rank"].fillna(len(self._names) + 1).astype(int) if self._scores else pd.NA
        table.insert(1, self._role, names)
        why_not = [self.obstacle or ("it failed" if name in self._failures else "it is unfinished") for name in names]
        return table.astype({} if self._scores else {"rank": "Int64"}).assign(
            tied_with_next=self._ties(len(names)),
            status=[self._failures[name].status if name in self._failures else everyone[name].status for name in names],
            games=has_figures * tally.games * (self._scores.rows.shape[1] if self._scores else 0),
            weights=np.where(has_figures, self.weights, ""),
            note=np.where(has_figures, self._left_out(), [f"not ranked: {reason}" for reason in why_not]),
            partial=[tally.is_partial or everyone[name].status == UNFINISHED for name in names],
            path=[printable(everyone[name].path) for name in names],
            submitter=[printable(everyone[name].submitter) for name in names],
        )

    @property
    def obstacle(self) -> str | None:
        """Why no entry is ranked."""
        if self._scores:
            return None
        for role in OPPONENT[self._role], self._role:
            if len(self._tally.failures[role]) == len(self._tally.manifest.side(role)):
                return f"every {NOUNS[role]} failed"
        return "no game was finished"

    @cached_property
    def ties_with_leader(self) -> tuple[Flags, Flags]:
        """For each ranked entry after the first, whether it can't be told from the first; and whether t could not.

        These need no adjustment: a lead is claimed only if every one of the tests shows it.
        """
        assert self._scores
        others = np.arange(1, len(self._names))
        gaps = self._scores.gaps(np.zeros_like(others), others)
        return gaps.p_value() >= self._alpha, gaps.p_by_t() >= self._alpha

    @property
    def _alpha(self) -> float:
        return ALPHA / self._tally.look_penalty

    def _figures(self, scores: Scores) -> pd.DataFrame:
        tally = self._tally
        games = tally.games * scores.rows.shape[1]
        rates = (counts[scores.rows].sum(axis=1) / games for counts in (tally.captured, tally.exited))
        columns = *rates, scores.mean, *scores.interval()
        failed = np.array([name in self._failures for name in self._names])
        is_new = np.append(True, (np.diff(scores.mean) != 0) | np.diff(failed))
        rank = np.maximum.accumulate(is_new * np.arange(1, len(is_new) + 1))
        return pd.DataFrame({"rank": rank} | dict(zip(FIGURES, columns, strict=True)))

    def _ties(self, rows: int) -> Flags:
        tied = np.zeros(rows, bool)
        if self._scores and len(self._names) > 1:
            places = np.arange(len(self._names) - 1)
            p_values = self._scores.gaps(places, places + 1).p_value()
            tied[places] = np.append(p_values[0], holm(p_values[1:])) >= self._alpha  # the first, as in the headline
        return tied

    def _left_out(self) -> str:
        failed = list(self._tally.failures[OPPONENT[self._role]])
        return f"leaves out the games of {listing(failed)}, which failed" if failed else ""
