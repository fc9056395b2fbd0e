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


def feedback(matchups: Matchups) -> Iterator[Feedback]:
    """One at a time, so that only one entry's games are held."""
    reports, run = matchups.reports, _OpenRun(matchups.run.path, matchups.run.manifest)
    theirs = {"mean_turns": "baseline_turns", "capture_rate": "baseline_rate"}
    baseline = matchups.rows_of(reports.baseline)[[*SETTING, *theirs]].rename(columns=theirs)
    table, wanted = matchups.table.merge(baseline, "left", SETTING), set(recipients(run.manifest))
    for role, leaderboard in zip(ROLES, (reports.leaderboard, reports.hunter_leaderboard), strict=True):
        nodes = reports.nodes[reports.nodes["role"] == role]
        own_rows, own_nodes = table.groupby(role).indices, nodes.groupby(role).indices
        failures, ranked = reports.tally.failures[role], leaderboard["mean_turns"].count()
        for _, standing in leaderboard.iterrows():
            if (role, name := standing[role]) in wanted:
                entry, rows = run.manifest.side(role)[name], table.iloc[own_rows.get(name, [])]
                trees = with_shares(entry, nodes.iloc[own_nodes.get(name, [])])
                games = lost_games(run, role, rows, [failures[name]] if name in failures else [])
                yield Feedback(role, entry, standing, ranked, rows, failures.get(name), trees, games)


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
