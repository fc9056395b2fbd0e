from typing import Any

import click

from arena.cli import _options, fail


@click.command()
@click.argument("entry")
@click.option("--as-hunter", is_flag=True, help="ENTRY is the hunter, and -w its opponent. [default: standard]")
@_options.played
@_options.rounds
def command(entry: str, as_hunter: bool, **flags: Any) -> None:
    """Show where a decision's time goes, and which nodes are compiled.

    ENTRY plays real games in each engine: by default against `random`, 1v1, on a 16×16 grid.
    The exit status is 1 if every game ends in an error.
    """
    from arena.api.bench import profile
    from arena.views.terminal.profile import print_profile

    profiles = profile(entry, as_hunter=as_hunter, **_options.given(flags))
    for number, each in enumerate(profiles):
        if number:
            click.echo()
        print_profile(each, as_hunter)
    if all(each.error_rate == 1 for each in profiles):
        fail("every game ended in an error")
