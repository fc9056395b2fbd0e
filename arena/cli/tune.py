from typing import Any

import click

from arena.cli import _options, fail


@click.command()
@click.argument("entry")
@click.argument("config", required=False)
@click.option("--config", "named_config", metavar="CONFIG", hidden=True)
@click.option("--target", metavar="FIGURE=V,V", help="Values of capture_rate, exit_rate or mean_turns: a setting each.")
@click.option("--as-hunter", is_flag=True, default=None, help="ENTRY is a hunter. Giving -w says so too.")
@_options.setting("seconds", "S", "Stop early, after so long.")
@_options.setting("budget", "N", "Stop early, after so many settings.")
@_options.played
@_options.setting("games", "N", "Fresh games per matchup, on which the result is measured. [default: enough]")
@_options.workers
@_options.setting("out", "DIR", "Where tuned.csv and the rest go. [default: a new folder under results/]")
@_options.python
def command(entry: str, config: str | None, named_config: str | None, **flags: Any) -> None:
    """Find an entry's best parameters, or a setting for each level of difficulty.

    ENTRY gives the ranges, as in "coward(radius=1..8, slip=0.0..0.9)"; without any, its nodes' own are used. CONFIG is
    a tournament's; flags override it. The status is 1 if a target is out of reach.
    """
    from arena.api.tune import tune
    from arena.views.terminal.search import missed_targets, print_tuned

    tuned = tune(entry, config or named_config, progress=True, show=print_tuned, **_options.given(flags))
    if not tuned.reached:
        fail(*missed_targets(tuned))
