"""The flags that are settings. Their defaults and checks are in `arena.settings`, and serve configs and Python too."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from arena.entries.document import number_or_text
from arena.settings.config import TEXT_KEYS
from arena.settings.options import Options
from arena.settings.values import Settings

Command = Callable[..., object]
Decorator = Callable[[Command], Command]


def setting(key: str, metavar: str | None, help: str = "", *flags: str, multiple: bool = False) -> Decorator:
    """The flag is named after the key, unless `flags` are given. Without a `metavar` it is a switch."""
    name, default = key.replace("_", "-"), getattr(Settings, key, getattr(Options, key, None))
    if metavar is None:
        help += f" [default: {name}]" if default else ""
        return click.option(f"--{name}/--no-{name}", default=None, help=help)
    if multiple:
        help += " Can be repeated."
    elif default is not None and "[default" not in help:
        help += f" [default: {default}]"
    kind = str if key in TEXT_KEYS else number_or_text
    return click.option(*flags or [f"--{name}"], key, type=kind, metavar=metavar, multiple=multiple, help=help.strip())


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def given(flags: Mapping[str, object]) -> dict[str, Any]:
    """The flags that were typed."""
    return {name: value for name, value in flags.items() if value is not None and value != ()}


nodes = setting("nodes", "FILE", "Python file whose node classes tree files may use.", multiple=True)
hunters = setting("hunters", "ENTRY", "A hunter entry.", "-H", "--hunter", multiple=True)
seed = setting("seed", "S")
workers = setting("workers", "N", "[default: all cores]")
rounds = setting("rounds", "N", "More rounds play more games, and give narrower intervals. [default: 10]")

boards = together(
    setting("grids", "N", "An N×N grid.", "--grid", multiple=True),
    setting("maps", "FILE", "A map, or a built-in one.", "--map", multiple=True),
    setting("teams", "WvH", "Team sizes, such as 2v3.", multiple=True),
)

matchups = together(setting("wumpuses", "ENTRY", "A Wumpus entry.", "-w", "--wumpus", multiple=True), hunters, boards)

rules = together(
    setting("max_turns", "T", "Turns until the hunters have escaped."),
    setting("hold", None, "Whether a hunter on a Wumpus's cell is held."),
    setting("fog", "R|none", "Hide a target that is out of line and over R steps away."),
    setting("start", "CELLS|none", 'Fixed start cells, Wumpuses first, such as "0,0 7,7".'),
)

played = together(matchups, nodes, seed, rules)

python = together(
    setting("python", None, "Whether .py entries may play."),
    setting("time_limit", "SECONDS", "For Python to load, or decide once."),
    setting("memory_limit", "MB", "For a worker that runs Python."),
    setting("decision_limit", "MS", "For the decisions of a folder's Python, on average."),
)
