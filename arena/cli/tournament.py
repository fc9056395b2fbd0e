from typing import Any

import click

from arena.cli import _options


def _number_or_word(_: click.Context, __: click.Parameter, value: str | None) -> int | str | None:
    return int(value) if value and value.isdecimal() and len(value) < 20 else value


@click.command()
@click.argument("config", required=False)
@_options.matchups
@_options.nodes
@click.option("--games", type=int, metavar="N", help="Games per matchup. [default: 10000]")
@click.option("--seed", type=int, metavar="S", help="[default: 0]")
@_options.rules
@click.option("--baseline", metavar="NAME", help="The Wumpus that the others are compared with. [default: the first]")
@click.option(
    "--record", callback=_number_or_word, metavar="K|all", help="Keep the turns of the first K games. [default: 100]"
)
@click.option("--workers", type=int, metavar="N", help="[default: all cores]")
@click.option("--engine", metavar="auto|python", help="[default: auto, which compiles what it can]")
@click.option("--out", metavar="DIR", help="The run's folder. [default: a new one under results/]")
@click.option("--resume", is_flag=True, default=None, help="Finish the run, or add games or entries to it.")
@click.option("--report", is_flag=True, default=None, help="Also write report.html.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address.")
@click.option("--python/--no-python", default=None, help="Whether .py entries may play. [default: python]")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For Python to load, or decide once. [default: 10]")
@click.option("--memory-limit", type=float, metavar="MB", help="For a worker that runs Python. [default: 1024]")
def command(config: str | None, **flags: Any) -> None:
    """Play every Wumpus × hunter × grid × teams, and rank the Wumpuses.

    CONFIG is a file, or a name from `arena list`; flags override it. If neither says what to play, the config
    `default` does. Otherwise the defaults are the Wumpus roster against `random`, 1v1, on a 16×16 grid.
    """
    from arena.settings.request import make_request

    request = make_request(config, **_options.given(flags))

    from arena.api.tournament import run_request
    from arena.progress import Progress
    from arena.views.terminal.console import say
    from arena.views.terminal.standings import print_standings

    run_request(request, Progress(show_bar=True), show=print_standings, say=say)
