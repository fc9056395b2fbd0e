"""A run's reports, as DataFrames."""

from functools import cached_property

import pandas as pd

from arena.stats import nodes, summary
from arena.stats.differences import Differences, choose_baseline, from_baseline
from arena.stats.failures import Failure
from arena.stats.headline import headline
from arena.stats.leaderboard import Ranking
from arena.stats.tally import Tally
from arena.store.export import export, write_frame
from arena.store.folder import REPORTS, RunFolder

MAX_CSV_GAMES = 1_000_000


class Reports:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.tally = run, Tally(run)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summary.summary(self.tally)

    @cached_property
    def capture_curve(self) -> pd.DataFrame:
        return summary.capture_curve(self.tally)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        return nodes.nodes(self.tally)

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        return self._paired[0].table()

    @cached_property
    def hunter_leaderboard(self) -> pd.DataFrame:
        return self._paired[1].table()

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self._paired[2].table()

    @cached_property
    def headline(self) -> str:
        """One plain sentence. It holds entries' names as they are, so whoever shows it must escape it."""
        return headline(self.tally, self.leaderboard, self._paired[0].obstacle)

    @property
    def weights(self) -> str:
        """What the leaderboard's `mean_turns` averages, in a phrase."""
        return self._paired[0].weights

    @cached_property
    def baseline(self) -> str | None:
        """None if no Wumpus played."""
        return choose_baseline(self.tally)

    @property
    def failures(self) -> list[Failure]:
        return [failure for side in self.tally.failures.values() for failure in side.values()]

    @property
    def is_partial(self) -> bool:
        return self.tally.is_partial

    def write(self) -> None:
        for name in REPORTS:
            write_frame(getattr(self, name), self.run.path / f"{name}.csv")
        games = self.run.path / "games.csv"
        if self.tally.games * len(self.tally.keys) <= MAX_CSV_GAMES:
            export(self.run, "games", games)
        else:
            games.unlink(missing_ok=True)  # one from before the run was resumed would be out of date

    @cached_property
    def _paired(self) -> tuple[Ranking, Ranking, Differences]:
        """All that needs the second pass, which they share."""
        paired = Ranking(self.tally, "wumpus"), Ranking(self.tally, "hunter"), from_baseline(self.tally, self.baseline)
        self.tally.pair_up(*paired)
        return paired
