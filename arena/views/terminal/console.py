"""Printing, on which users' text stays text: no markup is read, and no control character is obeyed."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.text import printable

WIDTH_WHEN_PIPED = 200


def console() -> Console:
    out = Console(markup=False, emoji=False, highlight=False)
    if not out.is_terminal:
        out.width = WIDTH_WHEN_PIPED
    return out


def say(text: str = "", style: str = "") -> None:
    console().print(Text(printable(text), style), soft_wrap=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Iterable[str] = ()) -> None:
    """The columns named in `numeric` are set flush right. With no header text, no header is drawn."""
    table = Table(box=box.SIMPLE_HEAD if any(headers) else None, show_header=any(headers), show_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)), justify="right" if header in numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console().print(table)
