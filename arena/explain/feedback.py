"""What one entry's author may be shown of a run: nothing in it is drawn from another entry's tree."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from arena.explain.drawing import Drawing
from arena.explain.example_games import ExampleGame, lost_games
from arena.explain.matchups import SETTING, Matchups
from arena.explain.shares import with_shares
from arena.game.matchup import ROLES
from arena.settings.manifest import Manifest, StoredEntry
from arena.stats.failures import Failure
from arena.store.blocks import Block
from arena.store.folder import RunFolder


class Feedback(NamedTuple):
    role: str
    entry: StoredEntry
    standing: pd.Series
    """Its row of the leaderboard."""
    ranked: int
    """How many entries of its side have a rank."""
    rows: pd.DataFrame
    """Its rows of `Matchups.table`, with the baseline's `baseline_turns` and `baseline_rate`."""
    failure: Failure | None
    trees: list[Drawing]
    games: list[ExampleGame]


def recipients(manifest: Manifest) -> list[tuple[str, str]]:
    """By role and name: every Wumpus, and the hunters that were handed in as a folder or a zip."""
    everyone = ((role, entry) for role in ROLES for entry in manifest.side(role).values())
    return [(role, entry.name) for role, entry in everyone if role == "wumpus" or entry.in_folder]


class FeedbackFinder:
    def __init__(self, matchups: Matchups) -> None:
        self._reports, self._run = matchups.reports, _OpenRun(matchups.run.path, matchups.run.manifest)
        theirs = {"mean_turns": "baseline_turns", "capture_rate": "baseline_rate"}
        baseline = matchups.rows_of(self._reports.baseline)[[*SETTING, *theirs]].rename(columns=theirs)
        self._table, nodes = matchups.table.merge(baseline, "left", SETTING), self._reports.nodes
        self._rows = {role: self._table.groupby(role).indices for role in ROLES}
        self._nodes = {role: nodes.groupby(["role", role]).indices for role in ROLES}
        leaderboards = zip(ROLES, (self._reports.leaderboard, self._reports.hunter_leaderboard), strict=True)
        self._standings = {role: each.set_index(role, drop=False) for role, each in leaderboards}

    def __call__(self, role: str, name: str) -> Feedback:
        entry, rows = self._run.manifest.side(role)[name], self._table.iloc[self._rows[role].get(name, [])]
        trees = with_shares(entry, self._reports.nodes.iloc[self._nodes[role].get((role, name), [])])
        failure, standings = self._reports.tally.failures[role].get(name), self._standings[role]
        games = lost_games(self._run, role, rows, [failure] if failure else [])
        return Feedback(role, entry, standings.loc[name], standings["mean_turns"].count(), rows, failure, trees, games)


class _OpenRun(RunFolder):
    """It keeps its blocks, each of whose indexes lists every matchup, or each entry's replay would read them anew."""

    def blocks(self) -> Iterator[Block]:
        return iter(self._blocks)

    @cached_property
    def games_played(self) -> int:
        return super().games_played

    @cached_property
    def _blocks(self) -> list[Block]:
        return list(super().blocks())
