"""The `arena` command. Each other module here is one subcommand, and imports what is slow only when it runs."""

import atexit
import gc
import pkgutil
from collections import Counter
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from arena.cli._process import prepare_streams, stop_signals_as_ctrl_c
from arena.errors import InputError, unknown
from arena.garbage import OBJECTS_BETWEEN_COLLECTIONS
from arena.progress import Progress
from arena.text import printable
from arena.version import VERSION

FAILED, BAD_INPUT = 1, 2


def say(message: object) -> None:
    click.echo(printable(message))


def complain(message: object, label: str = "error") -> None:
    click.echo(f"{label}: {printable(message)}", err=True)


def fail(*reasons: object) -> NoReturn:
    """For work that was done, but did not pass."""
    for reason in reasons:
        complain(reason, "failed")
    click.get_current_context().exit(FAILED)


def _be_quiet(ctx: click.Context, _: click.Parameter, quiet: bool) -> None:
    Progress.is_quiet = quiet
    ctx.find_root().call_on_close(lambda: setattr(Progress, "is_quiet", False))


QUIET = click.Option(
    ["-q", "--quiet"], is_flag=True, expose_value=False, callback=_be_quiet, help="Show no progress and no notes."
)


class Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        prepare_streams()
        with stop_signals_as_ctrl_c():
            return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        if QUIET not in command.params:
            command.params.append(QUIET)
            command.short_help = command.get_short_help_str(limit=200)  # or the list of commands cuts it short
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.list_commands(ctx) and not ctx.resilient_parsing:
            ctx.fail(str(unknown("command", args[0], self.list_commands(ctx))))
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(command, rest, click.Context(command, ctx))
        return name, command, rest

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            complain(error)
            ctx.exit(BAD_INPUT)
        except BrokenPipeError:
            raise
        except OSError as error:
            complain(error)
            ctx.exit(FAILED)


def _refuse_repeats(command: click.Command, args: list[str], ctx: click.Context) -> None:
    """Click would keep the last value."""
    with suppress(click.UsageError):  # the command itself reports it
        for option, count in Counter(command.make_parser(ctx).parse_args(args.copy())[2]).items():
            is_single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            is_on_and_off = all(set(spellings) & set(args) for spellings in (option.opts, option.secondary_opts))
            if count > 1 and (is_single or is_on_and_off):
                raise InputError(
                    f"{'/'.join(option.opts + option.secondary_opts)} is given {count} times; give it once"
                )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="wumpus-arena")
def main() -> None:
    """Seeded tournaments that say which decision tree hunts better, and why."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # which spares the last collection
