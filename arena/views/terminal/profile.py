"""A profile, drawn on its tree in the terminal."""

import math

import pandas as pd

from arena.bench.node_costs import Profile
from arena.game.matchup import NONE
from arena.settings.manifest import OK
from arena.stats.wording import setting_name
from arena.text import counted
from arena.views.terminal.console import say
from arena.views.terminal.timing import cut_short, duration
from arena.views.terminal.tree import print_tree

BAR_WIDTH = 10


def print_profile(profile: Profile, as_hunter: bool) -> None:
    (source, blueprint), key = profile.tree, profile.key
    say(f"{source.name} against {setting_name(key.wumpus if as_hunter else key.hunter, *key[2:])}", "bold")
    if profile.decisions:
        each = f"{duration(profile.ns_per_decision)} and {profile.nodes['visits_per_decision'].sum():.2f} nodes"
        say(f"A decision takes {each} on average, over {counted(profile.decisions, 'decision')} in the Python engine.")
        if profile.compiled_ns_per_decision >= 0:
            compiled = duration(profile.compiled_ns_per_decision)
            say(f"In the compiled engine, which decides for many games at once, it takes {compiled}.")
    else:
        say("It made no decision.")
    say()
    _print_nodes(profile)
    say()
    for reason in dict.fromkeys(hindrance.reason for hindrance in blueprint.hindrances):
        say(reason, "yellow")
    if blueprint.program:
        played_in_python = " Its opponents or teammates are not." * math.isnan(profile.compiled_ns_per_decision)
        say(f"Every node is compiled.{played_in_python}")
    else:
        say("So in a tournament the whole tree plays in the Python engine.")
    if profile.cut_at_turn:
        say(f"Note: {cut_short(profile.cut_at_turn)}", "yellow")
    if profile.status != OK:
        say(f"error: {profile.status}", "red")
    say(f"The timer's own {duration(profile.timer_ns)} is taken off each visit.", "dim")


def _print_nodes(profile: Profile) -> None:
    rows = {row.node: row for _, row in profile.nodes.iterrows()}
    unlisted, width = rows.pop(NONE, None), len(f"{profile.nodes['visits'].max():,}")
    notes = {node: f"{_figures(row, width)}  {_in_compiled(row)}" for node, row in rows.items()}
    styles = {
        node: "dim" if row.compiled else "yellow" for node, row in rows.items() if not (row.visits and row.compiled)
    }
    print_tree(profile.tree.blueprint.outline, notes, styles)
    if unlisted is not None:
        say(f"and {unlisted.kind}:  {_figures(unlisted, width)}")


def _in_compiled(row: pd.Series) -> str:
    if not row.compiled_share >= 0:
        return "compiled" if row.compiled else "NOT COMPILED"
    return f"compiled {duration(row.compiled_ns_per_decision):>7} a decision  {row.compiled_share:>4.0%}"


def _figures(row: pd.Series, width: int) -> str:
    visits = f"{row.visits:>{width},} visits"
    if not row.share >= 0 or not row.visits:
        return visits.ljust(width + 29 + BAR_WIDTH)
    bar = "█" * round(row.share * BAR_WIDTH)
    return f"{visits}  {duration(row.ns_per_visit):>7} each  {row.share:>5.0%} {bar:{BAR_WIDTH}}"
