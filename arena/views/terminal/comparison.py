"""Two entries head to head, in the terminal."""

from pathlib import Path

import pandas as pd

from arena.explain.matchups import key_of
from arena.game.matchup import MatchupKey
from arena.stats.compare import Comparison
from arena.stats.differences import FASTER, SAME, SLOWER, SPOILT, UNCLEAR
from arena.stats.scores import ONE_SETTING
from arena.stats.wording import UNSEEN_ESCAPES, figures, replay_command
from arena.text import counted
from arena.views.terminal.console import print_table, say
from arena.views.terminal.standings import print_failures

WORDS = {
    "wumpus": {FASTER: "faster", SLOWER: "slower"},
    "hunter": {FASTER: "caught sooner", SLOWER: "caught later"},
}


def print_comparison(comparison: Comparison, run: Path) -> None:
    rows = [row for _, row in comparison.settings.iterrows()]
    if comparison.overall is None:
        say(f"{comparison.a} can't be compared with {comparison.b}: there are errors in every setting.", "bold")
    else:
        _print_overall(comparison, comparison.overall, rows)
    if len(rows) > 1:
        say()
        for row in rows:
            say(_in_setting(comparison, row).replace(f"; {UNSEEN_ESCAPES}", "") + _advice(row))
        if blocked := sum(UNSEEN_ESCAPES in row.note for row in rows):
            say(f"In {counted(blocked, 'setting')}, {UNSEEN_ESCAPES}.", "dim")
    if comparison.failures:
        say()
        say("Errors:", "bold red")
        print_failures(comparison.failures, run)
    if not comparison.largest_gaps.empty:
        _print_gaps(comparison, run)


def _print_overall(comparison: Comparison, overall: pd.Series, rows: list[pd.Series]) -> None:
    a, b, first = comparison.a, comparison.b, rows[0]
    alone = len(rows) == 1
    say(_in_setting(comparison, first) if alone else f"Overall: {_conclusion(comparison, overall)}.", "bold")
    means = (_figures(overall, mean)[0] for mean in (overall.mean_turns, overall.baseline_mean_turns))
    weights = "" if comparison.weights == ONE_SETTING else f": {comparison.weights}"
    say(f"The candidate, {a}, takes {next(means)} turns, and the baseline, {b}, {next(means)}{weights}.")
    partial = " The run is partial." if first.partial else ""
    games = counted(first.games, "game") + ("" if alone else " in each setting")
    say(f"Both played the same {games}.{partial}{_advice(overall)}")


def _in_setting(comparison: Comparison, row: pd.Series) -> str:
    key = key_of(row)
    return f"Against {_opponent(comparison, key)} on {_board(key)}, {key.teams}: {_conclusion(comparison, row)}."


def _conclusion(comparison: Comparison, row: pd.Series) -> str:
    verdict = "" if SPOILT[comparison.role] in row.note else _verdict(comparison, row)
    return "; ".join(filter(None, (verdict, row.note)))


def _verdict(comparison: Comparison, row: pd.Series) -> str:
    a, b = comparison.a, comparison.b
    if row.verdict == UNCLEAR:
        gap, low, high = _figures(row, row.difference)
        claim = f"it is unclear whether {a} differs from {b}; the gap is {gap} turns"
    elif row.verdict == SAME:
        gap, low, high = _figures(row, row.difference)
        claim = f"{a} is the same as {b}, within the margin of {comparison.margin:g}; the gap is {gap} turns"
    else:
        gap, low, high = figures(abs(row.difference), *sorted([abs(row.difference_low), abs(row.difference_high)]))
        claim = f"{a} is {WORDS[comparison.role][row.verdict]} than {b} by {gap} turns"
    p = "p < 0.001" if row.p_adjusted < 0.001 else f"p = {row.p_adjusted:.3f}"
    return f"{claim} (95% interval {low} to {high}, {p})"


def _figures(row: pd.Series, value: float) -> tuple[str, str, str]:
    return figures(value, row.difference_low, row.difference_high)


def _advice(row: pd.Series) -> str:
    if not pd.isna(row.games_needed):
        return f" If that gap is real, roughly {row.games_needed:,} games would show it."
    no_gap = row.difference == 0 and row.verdict == UNCLEAR
    return " With no gap so far, more games may never show one." if no_gap else ""


def _opponent(comparison: Comparison, key: MatchupKey) -> str:
    return key.hunter if comparison.role == "wumpus" else key.wumpus


def _board(key: MatchupKey) -> str:
    return key.map or f"{key.grid}×{key.grid}"


def _print_gaps(comparison: Comparison, run: Path) -> None:
    gaps = [(key_of(gap), gap) for _, gap in comparison.largest_gaps.iterrows()]
    turns = f"{comparison.a}'s turns", f"{comparison.b}'s turns"
    rows = (
        (gap.game, _opponent(comparison, key), _board(key), key.teams, gap.turns, gap.baseline_turns)
        for key, gap in gaps
    )
    say()
    say("The games with the largest gap; one without a capture counts as the turn limit:")
    print_table(("game", "against", "board", "teams", *turns), rows, numeric=("game", *turns))
    key, first = gaps[0]
    keys = [key, key._replace(wumpus=comparison.b)] if comparison.role == "wumpus" else [key]
    say()
    say("To watch the first:")
    say(f"  {replay_command(run, keys, first.game)}")
