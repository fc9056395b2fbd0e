from pathlib import Path

import click

from arena.cli import _options


@click.command()
@_options.nodes
def command(nodes: tuple[str, ...]) -> None:
    """List the built-in Wumpuses, hunters, nodes and configs."""
    from arena.entries import roster
    from arena.entries.files import read_files
    from arena.entries.python_file import run_module
    from arena.settings.config import read_config
    from arena.settings.request import KEYS
    from arena.trees.catalog import Catalog, first_line, usage
    from arena.trees.nodes import ActionNode, DecisionNode, MultiDecision
    from arena.views.terminal import print_table, say

    classes = Catalog(map(run_module, read_files(nodes))).classes.values()
    families = {"Decisions (if:)": DecisionNode, "Many-way decisions (switch:)": MultiDecision, "Actions": ActionNode}
    sections = {
        "Wumpuses": [_tree_row(path) for path in roster.wumpuses().values()],
        "Hunters": [_tree_row(path) for path in roster.hunters().values()],
        **{
            title: [(usage(kind), first_line(kind.__doc__)) for kind in classes if issubclass(kind, family)]
            for title, family in families.items()
        },
        "Configs": [(name, read_config(path, KEYS)["description"].value) for name, path in roster.configs().items()],
    }
    for title, rows in sections.items():
        say(title, "bold")
        print_table(("", ""), rows)
        say()


def _tree_row(path: Path) -> tuple[str, str]:
    from arena.entries.files import read_file
    from arena.entries.tree_file import read_tree_file

    tree = read_tree_file(read_file(path))
    params = ", ".join(f"{name}={value}" for name, value in tree.params.items())
    return f"{path.stem}({params})" if params else path.stem, tree.description
