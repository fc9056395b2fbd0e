import click

from arena.cli import _options


@click.command()
@click.argument("config", required=False)
@_options.matchups
@_options.nodes
@_options.rules
@click.option("--out", metavar="DIR", help="Where exact.csv and losses.html go. [default: a new folder under results/]")
def command(config: str | None, **flags: object) -> None:
    """Work out 1v1 matchups exactly, and how far each tree is from the best possible.

    CONFIG is a tournament's; flags override it. The defaults are the Wumpus roster against `random`, on a 16×16 grid.
    A matchup that can't be solved gets the reason in its row.
    """
    from arena.api.solve import solve_request, solver_request
    from arena.progress import Progress
    from arena.views.terminal.exact import print_solution

    solution = solve_request(solver_request(config, _options.given(flags)), Progress(show_bar=True))
    print_solution(solution.summary, solution.solved, solution.path)
