from functools import cache
from typing import TYPE_CHECKING

import click

from arena.cli import BAD_INPUT, _options, complain
from arena.errors import InputError
from arena.text import printable

if TYPE_CHECKING:
    from arena.sandbox.workers import Workers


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
    from arena.entries.lint import review
    from arena.entries.names import told_apart
    from arena.entries.resolve import Resolver
    from arena.entries.tree import Entry
    from arena.files import read_files

    @cache
    def workers() -> "Workers":
        from arena.sandbox.workers import Workers

        return context.with_resource(Workers())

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
            side = told_apart(side)
        for source in dict.fromkeys(tree for entry in side for tree in entry.trees):
            with errors:
                lines = workers().call(review, source, role) if source.runs_code else review(source, role)
                click.echo("\n".join(map(printable, lines)))
    context.exit(BAD_INPUT if errors.count else 0)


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
