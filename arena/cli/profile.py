import sys
from typing import Any

import click

from arena.cli import FAILED, _options


@click.command()
@click.argument("entry")
@click.option("--as-hunter", is_flag=True, help="ENTRY is the hunter, and -w its opponent. [default: standard]")
@_options.matchups
@_options.nodes
@click.option("--seed", type=int, metavar="S", help="[default: 0]")
@_options.rules
@click.option("--rounds", type=int, metavar="N", help="More rounds play more games. [default: 10]")
def command(entry: str, as_hunter: bool, **flags: Any) -> None:
    """Show where a decision's time goes, and which nodes are compiled.

    ENTRY plays real games in each engine: by default against `random`, 1v1, on a 16×16 grid.
    The exit status is 1 if every game ends in an error.
    """
    from arena.api.bench import profile
    from arena.views.terminal.console import say
    from arena.views.terminal.profile import print_profile

    profiles = profile(entry, as_hunter=as_hunter, **_options.given(flags))
    for number, each in enumerate(profiles):
        if number:
            say()
        print_profile(each, as_hunter)
    if all(each.error_rate == 1 for each in profiles):
        sys.exit(FAILED)
