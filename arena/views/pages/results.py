"""What the templates of results may call. It is apart from `rendering` so that drawing a tree needs no pandas."""

import base64
import re
from collections.abc import Sequence

import pandas as pd
from markupsafe import Markup, escape

from arena.board.board import EXIT
from arena.game.matchup import MatchupKey
from arena.settings.values import Settings
from arena.stats.wording import figures, listing, setting_name
from arena.text import percent, printable
from arena.views.charts.colours import IN_THE_DARK
from arena.views.pages.rendering import Templates
from arena.views.wording import amount, turns


def breakable(name: str) -> Markup:
    """A long name wraps between its parts rather than inside a word."""
    parts: Sequence[str] = re.split(r"(?<=[+/(])", printable(name))
    return Markup("<wbr>").join(map(escape, parts))


def data_address(svg: str) -> Markup:
    return Markup(f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}")


def either_theme(colour: str) -> str:
    return f"light-dark({colour}, {IN_THE_DARK.get(colour, colour)})"


def has_exits(settings: Settings) -> bool:
    return any(EXIT in board.marks for board in settings.maps)


def setting(row: MatchupKey) -> str:
    return setting_name(row.hunter, row.grid, row.teams, getattr(row, "map", ""))


def whole(number: int) -> str:
    return f"{number:,.0f}"


RESULTS = Templates(
    amount, breakable, data_address, either_theme, figures, has_exits, listing, percent, setting, turns, whole, pd.notna
)
