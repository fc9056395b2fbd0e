"""Numbers and names, as the drawings write them."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from arena.text import printable

ABOUT_EXITS = "A game in which a hunter got out counts as the turn limit."
LETTER, LONGEST_NAME = 6.2, 26
_OUTSIDE = r"(?:[A-Za-z]:|\.\.)?[/\\]"
_BEFORE_AN_ENTRY = rf"(?<!\S){_OUTSIDE}(?:[^:\n]*?[/\\])?(?=[^/\\:\n]+\.(?:py|ya?ml|json):)"
_IN_QUOTES = rf"(?<=\s'){_OUTSIDE}[^'\n]*[/\\]"
_FOLDERS = re.compile(f"{_BEFORE_AN_ENTRY}|{_IN_QUOTES}")


def turns(value: float) -> str:
    return f"{value:,.{2 if abs(value) < 100 else 1 if abs(value) < 10_000 else 0}f}"


def amount(value: float) -> str:
    return f"{value:,.3f}" if value >= 0.1 else f"{value:.3g}"


def shortened(text: str, length: int) -> str:
    text = printable(text)
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"


def short_names(names: Sequence[str], length: int = LONGEST_NAME) -> list[str]:
    """Labels that differ wherever the names do. If no shorter ones would, the names stay whole."""
    whole = list(map(printable, names))
    by_position = [re.sub(r"(?<=[(, ])\w+=", "", name) if len(name) > length else name for name in whole]
    for texts in by_position, whole:
        labels = [_around(text, _forks(text, texts), length) for text in texts]
        if len(set(labels)) == len(set(whole)):
            return labels
    return whole


def _forks(text: str, others: Iterable[str]) -> set[int]:
    """Where the text parts from each of the others."""
    pairs = (enumerate(zip_longest(text, other)) for other in others)
    return {next((place for place, (ours, theirs) in each if ours != theirs), len(text)) for each in pairs}


def _around(text: str, places: set[int], length: int) -> str:
    """The text's start, and as much as fits around each of these places."""
    if len(text) <= length:
        return text
    for reach in range(length, -1, -1):
        kept = {index for place in {0, *places} for index in range(place - reach // 2, place + reach + 1)}
        label = re.sub("…+", "…", "".join(letter if index in kept else "…" for index, letter in enumerate(text)))
        if len(label) <= length:
            break
    return label


def text_width(labels: Iterable[str]) -> int:
    """The pixels that the longest needs in a chart, with a margin."""
    return round(max(map(cell_len, labels)) * LETTER) + 14


def without_folders(message: str) -> str:
    """Pages get shared, so an error there names a file outside the working folder by its name alone."""
    return _FOLDERS.sub("", message)
