from typing import Any

import click

from arena.cli import _options


@click.command()
@click.argument("config", required=False)
@_options.setting("seconds", "S", "How long to search. [default: 20, unless there is a budget]")
@_options.setting("budget", "N", "How many candidates to try. It gives the same trees on any machine.")
@_options.setting("max_nodes", "N", "The largest tree, states included. [default: 31]")
@click.option("--use", multiple=True, metavar="NODES", help="Only these nodes, as in IsVisible,Grab. Can be repeated.")
@click.option("--without", multiple=True, metavar="NODES", help="Not these nodes. Can be repeated.")
@click.option("--as-hunter", is_flag=True, help="Evolve the hunter that lasts longest, from the hunters given.")
@_options.played
@_options.setting("games", "N", "Fresh games per matchup, on which the result is measured.")
@_options.setting("baseline", "NAME", "The Wumpus to beat. [default: the best of those given]")
@_options.workers
@_options.setting("out", "DIR", "Where best.yaml and the rest go. [default: a new folder under results/]")
@_options.python
def command(config: str | None, **flags: Any) -> None:
    """Search for a better tree, starting from the Wumpuses given.

    CONFIG is a tournament's; flags override it. It writes best.yaml, the best tree of each smaller size, and a chart of
    size against turns. Ctrl-C keeps the best so far.
    """
    from arena.api.evolve import evolve
    from arena.views.terminal.search import print_evolved

    evolve(config, progress=True, show=print_evolved, **_options.given(flags))
