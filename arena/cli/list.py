import click

from arena.cli import _options


@click.command()
@_options.nodes
def command(nodes: tuple[str, ...]) -> None:
    """List the built-in Wumpuses, hunters, nodes and configs."""
    from arena.entries.files import read_files
    from arena.entries.listing import listing
    from arena.entries.python_file import run_module
    from arena.trees.catalog import Catalog
    from arena.views.terminal import print_table, say

    for title, rows in listing(Catalog(map(run_module, read_files(nodes)))).items():
        say(title, "bold")
        print_table(("", ""), rows)
        say()
