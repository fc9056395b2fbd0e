"""What `tune` and `evolve` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from arena.text import counted
from arena.views.terminal.console import print_table, say
from arena.views.wording import turns

if TYPE_CHECKING:
    from arena.api.evolve import Evolved
    from arena.api.tune import Tuned

VERDICTS = {
    "wumpus": {"faster": "is faster than", "slower": "is slower than"},
    "hunter": {"faster": "is caught sooner than", "slower": "lasts longer than"},
}


def print_evolved(evolved: Evolved) -> None:
    for line in evolved.best.edit(description="").text.splitlines():
        say(line)
    say()
    rows = [row for _, row in evolved.summary.iterrows()]
    cells = [(row.nodes, *_figure(row, "mean_turns"), f"{row.capture_rate:.1%}", row.file) for row in rows]
    print_table(("nodes", "mean turns", "95% interval", "captured", "file"), cells, ("nodes", "mean turns", "captured"))
    say()
    _conclude(evolved, {"The best tree": rows[-1]}, "tree")


def print_tuned(tuned: Tuned) -> None:
    rows, words = [row for _, row in tuned.summary.iterrows()], tuned.figure.replace("_", " ")
    has_targets = tuned.summary.target.notna().any()
    headers = "target", *tuned.parameters, words, "95% interval", "file"
    cells = [(f"{row.target:g}", *row[tuned.parameters], *_figure(row, tuned.figure), row.file) for row in rows]
    print_table(headers[not has_targets :], [each[not has_targets :] for each in cells], headers[:-2])
    say()
    _conclude(tuned, {row.entry: row for row in rows}, "setting")


def missed_targets(tuned: Tuned) -> list[str]:
    return [
        f"{tuned.figure}={row.target:g} was not reached; {row.entry} is nearest, at {_figure(row, tuned.figure)[0]}"
        for _, row in tuned.summary[~tuned.summary.reached].iterrows()
    ]


def _figure(row: pd.Series, name: str) -> tuple[str, str]:
    value, low, high = map("{:.3f}".format if "rate" in name else turns, row[[name, f"{name}_low", f"{name}_high"]])
    return value, f"{low} to {high}"


def _conclude(found: Evolved | Tuned, rows: dict[str, pd.Series], candidate: str) -> None:
    for name, row in rows.items():
        verdict = VERDICTS[found.role].get(row.verdict, "can't be told from")
        difference, interval = _figure(row, "difference")
        means = f"{turns(row.mean_turns)} turns against {turns(row.baseline_mean_turns)}"
        say(f"{name} {verdict} {row.baseline}: {means}, a difference of {difference} ({interval}).", "bold")
    if pd.notna(row.best_mean_turns):
        say(f"The best possible Wumpus, which always knows where the hunter is, takes {turns(row.best_mean_turns)}.")
    tried, games = counted(found.candidates, candidate), counted(row.games, "game")
    say(f"The search tried {tried}. These figures are from {games} of each matchup that it never saw:")
    say(f"  {found.command}")
    say(f"Wrote {found.path}")
