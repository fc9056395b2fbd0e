from collections.abc import Iterator
from contextlib import contextmanager

import click

from arena.cli import BAD_INPUT, _options, complain
from arena.errors import InputError
from arena.text import printable


@click.command()
@click.argument("entries", nargs=-1, metavar="[CONFIG] ENTRY...")
@click.option("-w", "--wumpus", "wumpuses", multiple=True, hidden=True)
@click.option("-H", "--hunter", "hunters", multiple=True, metavar="ENTRY", help="Check an entry as a hunter.")
@click.option("--config", metavar="CONFIG", help="Take the rules, boards, nodes and opponents from this config.")
@_options.boards
@_options.nodes
@_options.seed
@_options.rules
@_options.python
def command(
    entries: tuple[str, ...], wumpuses: tuple[str, ...], hunters: tuple[str, ...], config: str | None, **flags: object
) -> None:
    """Check entries for errors and warnings, and try them in a few games.

    With a config and no entry, the config's own entries are checked.
    """
    from arena.entries import roster
    from arena.entries.names import told_apart
    from arena.entries.tree import Entry
    from arena.explain.check import SPARRING, Checker
    from arena.settings.config import is_config
    from arena.settings.request import make_request

    if config is None and (config := next(filter(is_config, entries), None)):
        entries = tuple(spec for spec in entries if spec != config)
    if not (entries or wumpuses or hunters or config):
        raise click.UsageError("give at least one entry")
    known_hunters = tuple(spec for spec in entries if spec.partition("(")[0].lower() in roster.hunters())
    hunters += known_hunters
    wumpuses += tuple(spec for spec in entries if spec not in known_hunters)
    opponents = {"wumpuses": SPARRING["wumpuses"], "baseline": None} if config else SPARRING
    request, errors = make_request(config, **_options.given(flags), **opponents), []
    sides: dict[str, list[Entry]] = {"wumpus": [], "hunter": []}
    if not (wumpuses or hunters):
        own = make_request(config, **_options.given(flags))
        sides = {"wumpus": [*own.wumpuses], "hunter": [*own.hunters]}

    @contextmanager
    def going_on() -> Iterator[None]:
        """One check finds the mistakes of every entry."""
        try:
            yield
        except InputError as error:
            complain(error)
            errors.append(error)

    with Checker(request) as checker:
        for (role, side), specs in zip(sides.items(), (wumpuses, hunters), strict=True):
            for spec in specs:
                with going_on():
                    side += request.resolver.entries(spec)
            with going_on():
                side[:] = told_apart(side)
            for source in dict.fromkeys(tree for entry in side for tree in entry.trees):
                with going_on():
                    click.echo("\n".join(map(printable, checker.check(source, role))))
    click.get_current_context().exit(BAD_INPUT if errors else 0)
