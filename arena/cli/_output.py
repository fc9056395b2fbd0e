"""A file that a command draws."""

import os
from pathlib import Path

import click

from arena.cli import say
from arena.errors import InputError
from arena.store.atomic import writing

STANDARD_OUTPUT = Path("-")


class OutputFile(click.Path):
    """An earlier drawing is replaced, but a slip of the keyboard can't replace a file of another kind."""

    def __init__(self, suffix: str) -> None:
        super().__init__(dir_okay=False, allow_dash=True, path_type=Path)
        self.suffix = suffix

    def convert(self, value: str | os.PathLike[str], param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        if path != STANDARD_OUTPUT and path.exists() and path.suffix.lower() != self.suffix:
            raise InputError(f"the file exists, and only one named *{self.suffix} is replaced", str(path))
        if not path.parent.is_dir():
            raise InputError("no such folder", str(path.parent))
        return path


def write_output(path: Path, text: str) -> None:
    if path == STANDARD_OUTPUT:
        click.echo(text.encode(), nl=False)
        return
    with writing(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8")
    say(f"Wrote {path}")
