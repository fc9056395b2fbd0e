"""Text for people to read."""

import re
import shlex
import sys
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Spell out the characters that a terminal would obey rather than show."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def command_line(words: Iterable[object]) -> str:
    """A command to print, quoted for this platform's shell."""
    return " ".join(map(_quoted_for_cmd if sys.platform == "win32" else shlex.quote, map(str, words)))


def _quoted_for_cmd(word: str) -> str:
    """cmd.exe knows only double quotes, and expands %NAME% even inside them. A backslash before a quote is doubled."""
    if re.fullmatch(r"[\w+./:\\-]+", word):
        return word
    escapes = {'"': '""', "%": '"^%"', "": ""}
    return '"' + re.sub(r'(\\*)("|%|\Z)', lambda found: found[1] * 2 + escapes[found[2]], word) + '"'


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Rounding never turns a rare event into an impossible one, nor a likely one into a certain one."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"
