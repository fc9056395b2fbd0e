"""Exact answers, in the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from arena.stats.wording import setting_name
from arena.store.manifest import OK, MatchupKey
from arena.text import percent
from arena.views.terminal.console import print_table, say
from arena.views.terminal.tree import print_tree

if TYPE_CHECKING:
    from arena.solver.duel import Duel

FILES = EXACT, HEAT_MAPS = "exact.csv", "losses.html"
ABOUT_THE_BEST = (
    "The best possible Wumpus sees everything, through fog too, and knows the hunter's tree and state, though not its "
    "luck. No tree can beat it, and a short-sighted tree may owe all of its gap to its eyes."
)
FIGURES = ("captured", "mean turns", "median", "p90", "efficiency")
POSITION_HEADERS = ("Wumpus at", "hunter at", "visits", "turns lost", "leaf", "best move")
POSITION_FIGURES = POSITION_HEADERS[2:4]
MOST_IN_DETAIL = 3
POSITIONS_SHOWN = 5
UNNOTICEABLE = 1e-9


def print_solution(summary: pd.DataFrame, duels: Sequence[Duel], folder: Path) -> None:
    by_key = {duel.key: duel for duel in duels}
    for setting, part in summary.groupby(["hunter", "grid", "teams"], sort=False):
        rows = part.sort_values("mean_turns", kind="stable").itertuples(index=False)
        say(f"Against {setting_name(*setting)}", "bold")
        cells = [_cells(row, by_key.get(MatchupKey(*row[:4]))) for row in rows]
        print_table(("wumpus", *FIGURES, "worst leaf"), cells, numeric=FIGURES)
        for best in part.best_mean_turns.dropna().head(1):
            say(f"The best possible is {best:,.6f} turns.")
        say()
    for reason in summary.status[summary.status != OK].unique():
        say(f"Not solved: {reason}.", "yellow")
    say(ABOUT_THE_BEST, "dim")
    for duel in duels if len(duels) <= MOST_IN_DETAIL else ():
        _print_losses(duel)
    say()
    if len(duels) > MOST_IN_DETAIL:
        say(f"Solve up to {MOST_IN_DETAIL} matchups to see each one's leaves and positions here.")
    say(f"Figures: {folder / EXACT}")
    say(f"Where each tree loses its time, with heat maps: {folder / HEAT_MAPS}")


def title(duel: Duel) -> str:
    return f"{duel.key.wumpus} against {setting_name(*duel.key[1:])}"


def loses_time(duel: Duel) -> bool:
    return duel.turns_lost > UNNOTICEABLE


def verdict(duel: Duel) -> str:
    if not loses_time(duel):
        return f"It takes {duel.mean_turns:,.3f} turns, which is the best possible."
    return (
        f"It takes {duel.mean_turns:,.3f} turns where {duel.best_mean_turns:,.3f} are possible, "
        f"so it loses {amount(duel.turns_lost)} a game."
    )


def amount(value: float) -> str:
    return f"{value:,.3f}" if value >= 0.1 else f"{value:.3g}"


def position_rows(duel: Duel, count: int) -> list[tuple[str, ...]]:
    outline = duel.wumpus.blueprint.outline
    return [
        (
            f"{row.wumpus_x},{row.wumpus_y}",
            f"{row.hunter_x},{row.hunter_y}",
            amount(row.visits),
            amount(row.turns_lost),
            outline[row.node].label,
            row.best_move,
        )
        for row in duel.losses.positions.head(count).itertuples()
    ]


def _cells(row: Any, duel: Duel | None) -> tuple[object, ...]:
    if duel is None:
        return row.wumpus, "", "not solved"
    quantiles = ("-" if pd.isna(turn) else f"{turn:,}" for turn in (row.median_turns, row.p90_turns))
    figures = f"{row.capture_rate:.6f}", f"{row.mean_turns:,.6f}", *quantiles, f"{row.efficiency:.1%}"
    worst_leaf = duel.losses.leaves.label[0] if loses_time(duel) else ""
    return row.wumpus, *figures, worst_leaf


def _print_losses(duel: Duel) -> None:
    say()
    say(title(duel), "bold")
    say(verdict(duel))
    if not loses_time(duel):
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
    print_table(POSITION_HEADERS, position_rows(duel, POSITIONS_SHOWN), numeric=POSITION_FIGURES)
