import click

from arena.cli import say


@click.command()
@click.argument("run")
@click.option("--exact", is_flag=True, help="Solve for exact values and the best possible play, even if that is slow.")
@click.option("--each", is_flag=True, help="Also write a page for each entry, which shows no rival's tree, in each/.")
def command(run: str, exact: bool, each: bool) -> None:
    """Write report.html, and its figures as SVG, in a run's folder. No entry's Python is run."""
    from arena.api.run import load

    stored = load(run)
    page = stored.report(exact, each)
    say(stored.reports.headline)
    say(f"Report: {page}")
    if each:
        say(f"A page for each entry: {page.with_name('each')}")
