"""Exact answers, in the terminal."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from arena.explain.matchups import setting_columns_of
from arena.game.matchup import MatchupKey
from arena.settings.manifest import OK
from arena.solver.duel import Duel
from arena.stats.wording import setting_name
from arena.text import percent
from arena.views import duels
from arena.views.terminal.console import print_table, say
from arena.views.terminal.tree import print_tree
from arena.views.wording import ABOUT_EXITS, amount

FILES = EXACT, HEAT_MAPS = "exact.csv", "losses.html"
MOST_IN_DETAIL, POSITIONS_SHOWN = 3, 5


def print_solution(summary: pd.DataFrame, solved: Sequence[Duel], folder: Path) -> None:
    by_key = {duel.key: duel for duel in solved}
    has_exits = summary.exit_rate.any()
    rates = {"captured": "capture_rate"} | ({"got out": "exit_rate"} if has_exits else {})
    figures = (*rates, "mean turns", "median", "p90", "efficiency")
    for setting, part in summary.groupby(setting_columns_of(summary), sort=False):
        rows = (row for _, row in part.sort_values("mean_turns", kind="stable").iterrows())
        cells = [_cells(row, list(rates.values()), by_key.get(MatchupKey(row.wumpus, *setting))) for row in rows]
        say(f"Against {setting_name(*setting)}", "bold")
        print_table(("wumpus", *figures, "worst leaf"), cells, numeric=figures)
        for best in part.best_mean_turns.dropna().head(1):
            say(f"The best possible is {best:,.6f} turns.")
        say()
    for reason in summary.status[summary.status != OK].unique():
        say(f"Not solved: {reason}.", "yellow")
    if has_exits:
        say(ABOUT_EXITS, "dim")
    say(duels.ABOUT_THE_BEST, "dim")
    for duel in solved if len(solved) <= MOST_IN_DETAIL else ():
        _print_losses(duel)
    say()
    if len(solved) > MOST_IN_DETAIL:
        say(f"Solve up to {MOST_IN_DETAIL} matchups to see each one's leaves and positions here.")
    say(f"Figures: {folder / EXACT}")
    say(f"Where each tree loses its time, with heat maps: {folder / HEAT_MAPS}")


def _cells(row: pd.Series, rates: list[str], duel: Duel | None) -> tuple[object, ...]:
    if duel is None:
        return row.wumpus, *[""] * len(rates), "not solved"
    quantiles = ("-" if pd.isna(turn) else f"{turn:,}" for turn in (row.median_turns, row.p90_turns))
    figures = *(f"{row[name]:,.6f}" for name in (*rates, "mean_turns")), *quantiles, f"{row.efficiency:.1%}"
    return row.wumpus, *figures, duels.leaf_names(duel)[duel.losses.leaves.node[0]] if duels.loses_time(duel) else ""


def _print_losses(duel: Duel) -> None:
    say()
    say(duels.title(duel), "bold")
    say(duels.verdict(duel))
    if not duels.loses_time(duel):
        return
    leaves = duel.losses.leaves
    total = leaves.turns_lost.sum()
    notes = {
        node: f"loses {amount(lost)} ({percent(lost / total)}) in {amount(visits)} visits"
        for node, _, visits, lost in leaves.itertuples(index=False)
        if lost > 0
    }
    say()
    print_tree(duel.wumpus.blueprint.outline, notes, {leaves.node[0]: "bold red"})
    say()
    print_table(duels.POSITION_HEADERS, duels.position_rows(duel, POSITIONS_SHOWN), numeric=duels.POSITION_FIGURES)
