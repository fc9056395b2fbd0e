"""A run's reports, as DataFrames."""

from functools import cached_property

import pandas as pd

from arena.game.matchup import ROLES
from arena.stats import nodes, summary
from arena.stats.differences import choose_baseline, from_baseline
from arena.stats.failures import Failure
from arena.stats.headline import headline
from arena.stats.leaderboard import Ranking
from arena.stats.tally import Tally


class Reports:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summary.summary(self.tally)

    @cached_property
    def capture_curve(self) -> pd.DataFrame:
        return summary.capture_curve(self.tally)

    @cached_property
    def capture_cells(self) -> pd.DataFrame:
        return summary.capture_cells(self.tally)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        return nodes.nodes(self.tally)

    @property
    def leaderboard(self) -> pd.DataFrame:
        return self._rankings["wumpus"].table

    @property
    def hunter_leaderboard(self) -> pd.DataFrame:
        return self._rankings["hunter"].table

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return from_baseline(self.tally).table()

    @cached_property
    def headline(self) -> str:
        """One plain sentence. It holds entries' names as they are, so whoever shows it must escape it."""
        return headline(self.tally, self._rankings["wumpus"])

    @property
    def weights(self) -> str:
        """What the leaderboard's `mean_turns` averages, in a phrase."""
        return self._rankings["wumpus"].weights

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

    @cached_property
    def _rankings(self) -> dict[str, Ranking]:
        return {role: Ranking(self.tally, role) for role in ROLES}
