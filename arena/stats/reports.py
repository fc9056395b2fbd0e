"""A run's reports, as DataFrames."""

from functools import cached_property

import numpy as np
import pandas as pd

from arena.stats.tally import tally_run
from arena.store.export import export, write_frame
from arena.store.folder import REPORTS, RunFolder

MAX_CSV_GAMES = 1_000_000


class Reports:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.tallies = run, tally_run(run)

    @cached_property
    def summary(self) -> pd.DataFrame:
        max_turns = self.run.manifest.settings.max_turns
        return pd.DataFrame(
            key._asdict()
            | {
                "games": tally.games,
                "captured": tally.captured,
                "capture_rate": tally.captured / tally.games,
                "mean_turns": (tally.capture_turns @ tally.capture_counts + (tally.games - tally.captured) * max_turns)
                / tally.games,
            }
            for key, tally in self.tallies.items()
        )

    @cached_property
    def capture_curve(self) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(
                key._asdict()
                | {"turn": tally.capture_turns, "capture_rate": np.cumsum(tally.capture_counts) / tally.games}
            )
            for key, tally in self.tallies.items()
        )

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        means = self.summary.groupby("wumpus", sort=False)[["capture_rate", "mean_turns"]].mean()
        board = means.sort_values("mean_turns", kind="stable").reset_index()
        board.insert(0, "rank", board["mean_turns"].rank(method="min").astype(int))
        return board

    def write(self) -> None:
        for name in filter(Reports.__dict__.__contains__, REPORTS):
            write_frame(getattr(self, name), self.run.path / f"{name}.csv")
        if self.run.games_played * len(self.tallies) <= MAX_CSV_GAMES:
            export(self.run, "games", self.run.path / "games.csv")
