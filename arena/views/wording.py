"""Numbers and names, as the drawings write them."""

import re

from arena.text import printable

_OUTSIDE = r"(?:[A-Za-z]:|\.\.)?[/\\]"
_BEFORE_AN_ENTRY = rf"(?<!\S){_OUTSIDE}(?:[^:\n]*?[/\\])?(?=[^/\\:\n]+\.(?:py|ya?ml|json):)"
_IN_QUOTES = rf"(?<=\s'){_OUTSIDE}[^'\n]*[/\\]"
_FOLDERS = re.compile(f"{_BEFORE_AN_ENTRY}|{_IN_QUOTES}")


def turns(value: float) -> str:
    return f"{value:,.{2 if abs(value) < 100 else 1 if abs(value) < 10_000 else 0}f}"


def shortened(text: str, length: int) -> str:
    """The end is kept too, because that is where the names of a sweep differ."""
    text = printable(text)
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"


def without_folders(message: str) -> str:
    """Pages get shared, so an error there names a file outside the working folder by its name alone."""
    return _FOLDERS.sub("", message)
