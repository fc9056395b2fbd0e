from typing import TYPE_CHECKING

import click

from arena.cli import BAD_INPUT, _options, complain
from arena.errors import InputError
from arena.text import counted, printable

if TYPE_CHECKING:
    from arena.entries.tree import TreeSource


@click.command()
@click.argument("entries", nargs=-1, metavar="ENTRY...")
@click.option("-w", "--wumpus", "wumpuses", multiple=True, hidden=True)
@click.option("-H", "--hunter", "hunters", multiple=True, metavar="ENTRY", help="Check an entry as a hunter.")
@_options.nodes
@click.pass_context
def command(
    context: click.Context,
    entries: tuple[str, ...],
    wumpuses: tuple[str, ...],
    hunters: tuple[str, ...],
    nodes: tuple[str, ...],
) -> None:
    """Check entries for errors and warnings, without playing them."""
    from arena.entries import roster
    from arena.entries.files import read_files
    from arena.entries.resolve import Entry, Resolver, require_distinct_names

    if not (entries or wumpuses or hunters):
        raise click.UsageError("give at least one entry")
    resolver, errors = Resolver(read_files(nodes)), _Errors()
    hunters += tuple(spec for spec in entries if spec.partition("(")[0] in roster.hunters())
    wumpuses += tuple(spec for spec in entries if spec.partition("(")[0] not in roster.hunters())
    for role, specs in ("wumpus", wumpuses), ("hunter", hunters):
        side: list[Entry] = []
        for spec in specs:
            with errors:
                side += resolver.entries(spec)
        with errors:
            require_distinct_names(side)
        for source in dict.fromkeys(tree for entry in side for tree in entry.trees):
            with errors:
                _check(source, role)
    context.exit(BAD_INPUT if errors.count else 0)


def _check(source: "TreeSource", role: str) -> None:
    from arena.entries.blueprint import Specimen
    from arena.entries.lint import warnings

    specimen = Specimen(source.load(), role, or_scene=True)
    blueprint = specimen.blueprint()
    found = warnings(specimen, blueprint)
    lines = [f"warning: {warning}" for warning in found]
    if specimen.layout.is_for_the_scene:
        engine = "for the mob scene"
    else:
        lines += [f"note: {each.reason}" for each in blueprint.hindrances]
        engine = "compiled" if blueprint.program else "plays in the Python engine"
    verdict = counted(len(found), "warning") if found else "ok"
    for line in (
        *dict.fromkeys(lines),
        f"{source.name}: {verdict} ({counted(len(blueprint.outline), 'node')}, {engine})",
    ):
        click.echo(printable(line))


class _Errors:
    """Reports a mistake and goes on, so that one check finds those of every entry."""

    count = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, InputError):
            complain(error)
            self.count += 1
        return isinstance(error, InputError)
