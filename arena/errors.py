"""The error for bad input, and help with wording it."""

import difflib
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product

MOST_LISTED = 8


class InputError(ValueError):
    """A mistake in what the user gave. The command line prints it and exits with status 2."""

    def __init__(self, cause: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        return located(self.cause, self.path, self.line)


def located(message: str, path: str | None, line: int | None) -> str:
    if path is None:
        return message
    return f"{path}:{line}: {message}" if line else f"{path}: {message}"


@contextmanager
def blame(path: str | None, line: int | None = None) -> Iterator[None]:
    """Give this place to any InputError that has no file of its own."""
    try:
        yield
    except InputError as error:
        if error.path is None:
            error.path, error.line = path, error.line or line
        raise


def unknown(what: str, word: str, known: Iterable[str], line: int | None = None) -> InputError:
    """The error for a misspelt name: it suggests the closest one, or lists them all."""
    by_folded = {name.casefold(): name for name in known}
    if closest := difflib.get_close_matches(word[:100].casefold(), by_folded, n=1):
        hint = f"did you mean {by_folded[closest[0]]!r}?"
    else:
        hint = f"expected one of: {', '.join(by_folded.values())}" if by_folded else "there are none"
    return InputError(f"unknown {what} {brief(word)}; {hint}", line=line)


def name_meant(what: str, part: str, known: Iterable[str]) -> str:
    """The one name that has this part, whatever its case and spaces.

    Whole words count before pieces of words, and accents may be left out.
    """
    if part in (names := dict.fromkeys(known)):
        return part
    for form, fold in product(("^{}$", r"(?<![^\W_]){}(?![^\W_]|\.\d)", "{}"), (_folded, _without_accents)):
        pattern = " *".join(map(re.escape, fold(str(part)).replace(" ", "")[:1000]))
        search = re.compile(form.format(pattern)).search
        if len(found := [name for name in names if pattern and search(fold(name))]) == 1:
            return found[0]
        if found:
            listed = ", ".join(found[:MOST_LISTED]) + (", ..." if found[MOST_LISTED:] else "")
            raise InputError(f"{brief(part)} is part of {len(found):,} names ({listed}); give more of one")
    raise unknown(what, str(part), names)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


def _without_accents(name: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", name.casefold()) if not unicodedata.combining(each))


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80
brief = _BRIEF.repr
