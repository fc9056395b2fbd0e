from typing import Any

import click

from arena.cli import _options, fail
from arena.errors import InputError
from arena.text import printable


@click.command()
@click.argument("run")
@click.argument("a")
@click.argument("b")
@_options.matchups
@click.option(
    "--gaps", type=click.IntRange(0, 1000), default=5, show_default=True, metavar="N", help="How many games to list."
)
@click.option(
    "--fail-if-slower",
    is_flag=True,
    help="Exit with status 1 if the candidate, A, is slower than B in any setting or overall, if a game had an error, "
    "or if the run is unfinished.",
)
def command(run: str, a: str, b: str, gaps: int, fail_if_slower: bool, **filters: Any) -> None:
    """Say whether A, the candidate, is faster than B, the baseline, on the same games.

    A and B are two Wumpuses of the run, or two hunters. The options -w, -H, --grid, --map and --teams select settings.
    """
    from arena.stats.compare import NoGames, compare
    from arena.store.folder import RunFolder
    from arena.store.selection import Selection
    from arena.views.terminal.comparison import print_comparison

    folder = RunFolder.open(run)
    try:
        comparison = compare(folder, a, b, Selection(**filters).matchups(folder.manifest), gaps)
    except NoGames as error:
        if not fail_if_slower:
            raise
        fail(error)
    if fail_if_slower and comparison.role != "wumpus":
        raise InputError("--fail-if-slower is for Wumpuses, and these two are hunters")
    print_comparison(comparison, folder.path)
    if fail_if_slower and comparison.objection:
        fail(comparison.objection)
    if fail_if_slower:
        click.echo(printable(f"passed: the candidate, {a}, is not shown to be slower than {b}"), err=True)
