import click

from arena.cli import _options


@click.command()
@_options.nodes
def command(nodes: tuple[str, ...]) -> None:
    """List the built-in Wumpuses, hunters, nodes, maps and configs."""
    from arena.entries.roster import listing
    from arena.files import read_files
    from arena.trees.catalog import Catalog
    from arena.usercode.modules import run_modules
    from arena.views.terminal.console import print_table, say

    for title, rows in listing(Catalog(run_modules(read_files(nodes)))).items():
        say(title, "bold")
        print_table(("", ""), rows)
        say()
