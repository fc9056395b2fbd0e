"""Options that several commands share. Their values are checked in `arena.settings`, as a config's are."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were typed."""
    return {name: value for name, value in flags.items() if value is not None and value != ()}


nodes = click.option(
    "--nodes", multiple=True, metavar="FILE", help="Python file whose node classes tree files may use."
)

matchups = together(
    click.option("-w", "--wumpus", "wumpuses", multiple=True, metavar="ENTRY", help="A Wumpus entry. Can be repeated."),
    click.option("-H", "--hunter", "hunters", multiple=True, metavar="ENTRY", help="A hunter entry. Can be repeated."),
    click.option("--grid", "grids", multiple=True, type=int, metavar="N", help="An N×N grid. Can be repeated."),
    click.option("--map", "maps", multiple=True, metavar="FILE", help="A map, or a built-in one. Can be repeated."),
    click.option("--teams", multiple=True, metavar="WvH", help="Team sizes, such as 2v3. Can be repeated."),
)

rules = together(
    click.option("--max-turns", type=int, metavar="T", help="Turns until the hunters have escaped. [default: 1000]"),
    click.option("--hold/--no-hold", default=None, help="Whether a hunter on a Wumpus's cell is held. [default: hold]"),
    click.option("--fog", type=int, metavar="R", help="Hide a target that is out of line and over R steps away."),
    click.option("--start", metavar="CELLS", help='Fixed start cells, Wumpuses first, such as "0,0 7,7".'),
)
