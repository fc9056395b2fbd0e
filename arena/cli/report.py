import click

from arena.text import printable


@click.command()
@click.argument("run")
@click.option("--exact", is_flag=True, help="Solve for exact values and the best possible play, even if that is slow.")
def command(run: str, exact: bool) -> None:
    """Write report.html, and its figures as SVG, in a run's folder. No entry's Python is run."""
    from arena.api.run import load

    stored = load(run)
    page = stored.report(exact)
    click.echo(printable(stored.reports.headline))
    click.echo(printable(f"Report: {page}"))
