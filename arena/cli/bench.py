from typing import Any

import click

from arena.cli import _options, fail, say


@click.command()
@_options.played
@click.option("--engine", metavar="auto|compiled|python", help="[default: auto, which is each that can play the tree]")
@_options.rounds
@click.option("--out", metavar="DIR", help="Write bench.csv there, with the hardware and versions beside it.")
@click.option("--compare", metavar="DIR", help="Report changes against an earlier --out.")
@click.option("--tolerance", type=float, metavar="PERCENT", help="A smaller change gets no verdict. [default: 10]")
@click.option("--fail-if-slower", is_flag=True, help="Exit with status 1 if --compare finds a slowdown or a new error.")
def command(fail_if_slower: bool, **flags: Any) -> None:
    """Time decisions and whole games, for each tree and engine.

    The defaults are the Wumpus roster against `random`, 1v1, on a 16×16 grid. One core is used.
    The exit status is 1 if every game ends in an error.
    """
    if fail_if_slower and flags["compare"] is None:
        raise click.UsageError("--fail-if-slower needs --compare DIR")

    from arena.api.bench import benchmark
    from arena.views.terminal.timing import print_changes, print_speeds

    result = benchmark(**_options.given(flags))
    print_speeds(result.speeds, result.conditions)
    if result.changes is not None:
        print_changes(result.changes, flags["compare"])
    if flags["out"] is not None:
        say(f"Saved in {flags['out']}")
    if result.has_failed:
        fail("every game ended in an error")
    if fail_if_slower and result.has_regressed:
        fail(f"since {flags['compare']}, an entry has become slower, raises, or no longer loads")
