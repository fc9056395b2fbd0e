import click

from arena.cli import _options, fail
from arena.cli._options import setting


@click.command()
@click.argument("config", required=False)
@_options.played
@setting("games", "N", "Games per matchup.")
@setting("baseline", "NAME", "The Wumpus that the others are compared with. [default: the first not in a folder]")
@setting("record", "K|all", "Keep the turns of the first K games. [default: 100, or fewer if that is much]")
@setting("until_sure", None, "Stop as soon as every comparison has a verdict; --games is the cap.")
@setting("margin", "TURNS", "Find two Wumpuses the same if their mean turns differ by less than this.")
@setting("expect", "FIGURE=LOW..HIGH", "Exit with status 1 unless every matchup's interval is inside.", multiple=True)
@_options.workers
@setting("engine", "auto|python", "auto compiles what it can.")
@setting("out", "DIR", "The run's folder. [default: a new one under results/]")
@setting("resume", None, "Finish the run, or add games or entries to it.")
@setting("update", None, "Resume, playing again the entries that have changed, and dropping those left out.")
@setting("report", None, "Also write report.html.")
@setting("scheduler", "ADDRESS", "Play on the Dask cluster at this address.")
@_options.python
def command(config: str | None, **flags: object) -> None:
    """Play every Wumpus × hunter × board × teams, and rank the Wumpuses.

    CONFIG is a file, or a name from `arena list`; flags override it, and `--fog none` lifts its fog. If neither says
    what to play, the config `default` does. Otherwise the defaults are the Wumpus roster against `random`, 1v1, on a
    16×16 grid.
    """
    from arena.settings.request import make_request

    request = make_request(config, **_options.given(flags))

    from arena.api.tournament import run_request
    from arena.progress import Progress
    from arena.stats.gate import objections
    from arena.views.terminal.console import say
    from arena.views.terminal.standings import print_standings

    progress, expected = Progress(show_bar=True), request.options.expect
    run = run_request(request, progress, show=print_standings, say=say)
    if reasons := objections(run.reports, expected):
        fail(*reasons)
    for expectation in expected:
        progress.note(f"passed: every matchup's {expectation.figure} is inside {expectation.range}")
