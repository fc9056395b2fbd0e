"""The entries of one side, ranked."""

import numpy as np
import pandas as pd

from arena.entries.blueprint import OPPONENT
from arena.stats.batches import Turns
from arena.stats.failures import entries
from arena.stats.inference import ALPHA, holm
from arena.stats.scores import Scores
from arena.stats.tally import Tally
from arena.stats.wording import NOUNS, listing
from arena.store.manifest import OK

FIGURES = ("capture_rate", "mean_turns", "mean_turns_low", "mean_turns_high")


class Ranking:
    def __init__(self, tally: Tally, role: str) -> None:
        self._tally, self._role, self._failures = tally, role, tally.failures[role]
        names, opponents = tally.names[role], tally.names[OPPONENT[role]]
        # An error counts as the longest game: a penalty for a Wumpus, but it would be a prize for a hunter.
        ranked = [index for index, name in enumerate(names) if role == "wumpus" or name not in self._failures]
        sound = [index for index, name in enumerate(opponents) if name not in tally.failures[OPPONENT[role]]]
        self._opponents = len(sound)
        self._names: list[str] = []
        self._scores: Scores | None = None
        if ranked and sound:
            rows = tally.layout(role)[ranked][:, sound]
            means = Scores(tally, role, rows).mean
            failed = [names[index] in self._failures for index in ranked]
            order = np.lexsort((failed, means if role == "wumpus" else -means))
            self._names, self._rows = [names[ranked[place]] for place in order], rows[order]
            self._scores = Scores(tally, role, self._rows)

    @property
    def needs_games(self) -> bool:
        return self._scores is not None and self._scores.needs_games

    def add(self, games: range, turns: Turns) -> None:
        if self._scores:
            self._scores.add(games, turns)

    @property
    def weights(self) -> str:
        """What the figures average, in a phrase."""
        return self._scores.weights if self._scores else ""

    def table(self) -> pd.DataFrame:
        """Entries without figures come last, and share a rank. If none has any, none has a rank."""
        tally, everyone = self._tally, entries(self._tally.run.manifest, self._role)
        names = list(dict.fromkeys([*self._names, *sorted(everyone, key=self._failures.__contains__)]))
        ranked = self._figures(self._scores) if self._scores else pd.DataFrame(columns=["rank", *FIGURES], dtype=float)
        table = ranked.reindex(range(len(names)))
        has_figures = table["mean_turns"].notna()
        table["rank"] = table["rank"].fillna(len(self._names) + 1).astype(int) if self._scores else pd.NA
        table.insert(1, self._role, names)
        return table.astype({} if self._scores else {"rank": "Int64"}).assign(
            tied_with_next=self._ties(len(names)),
            status=[self._failures[name].status if name in self._failures else OK for name in names],
            games=has_figures * (tally.games * self._opponents * len(tally.boards)),
            weights=np.where(has_figures, self.weights, ""),
            note=np.where(has_figures, self._left_out(), f"not ranked: {self.obstacle or 'it failed'}"),
            partial=tally.is_partial,
        )

    @property
    def obstacle(self) -> str | None:
        """Why no entry is ranked."""
        manifest, other = self._tally.run.manifest, OPPONENT[self._role]
        if self._scores:
            return None
        for role in other, self._role:
            if len(self._tally.failures[role]) == len(entries(manifest, role)):
                return f"every {NOUNS[role]} failed"
        return "no game was finished"

    def _figures(self, scores: Scores) -> pd.DataFrame:
        tally = self._tally
        captured = tally.captured[self._rows].sum(axis=(1, 2))
        low, high = np.clip(scores.sample().interval(), 1, tally.max_turns)
        columns = captured / (tally.games * self._rows[0].size), scores.mean, low, high
        failed = np.array([name in self._failures for name in self._names])
        is_new = np.append(True, (np.diff(scores.mean) != 0) | np.diff(failed))
        rank = np.maximum.accumulate(is_new * np.arange(1, len(is_new) + 1))
        return pd.DataFrame({"rank": rank} | dict(zip(FIGURES, columns, strict=True)))

    def _ties(self, rows: int) -> np.ndarray:
        tied = np.zeros(rows, bool)
        if self._scores and len(self._names) > 1:
            tied[: len(self._names) - 1] = holm(self._scores.gaps().p_value()) >= ALPHA
        return tied

    def _left_out(self) -> str:
        failed = list(self._tally.failures[OPPONENT[self._role]])
        return f"leaves out the games of {listing(failed)}, which failed" if failed else ""
