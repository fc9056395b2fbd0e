"""What `--expect` asks of every matchup."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from arena import validate
from arena.errors import InputError, brief
from arena.settings.values import listed

FIGURES = {"capture_rate": 1, "exit_rate": 1, "mean_turns": math.inf}
"""With the most that each can be."""


class Expectation(NamedTuple):
    figure: str
    low: float
    high: float

    @property
    def range(self) -> str:
        return f"{self.low:g}..{self.high:g}".removesuffix("inf")


def expectations(value: object) -> tuple[Expectation, ...]:
    """Each is text such as `capture_rate=0.5..0.6`, where one end may be left out; or a mapping to pairs of ends."""
    if isinstance(value, Mapping):
        return tuple(_parsed(f"{figure}={'..'.join(map(str, listed(ends)))}") for figure, ends in value.items())
    return tuple(_parsed(str(text)) for text in listed(value))


def _parsed(text: str) -> Expectation:
    malformed = InputError(f"expect must be a figure and a range, such as capture_rate=0.5..0.6, not {brief(text)}")
    figure, _, span = (part.strip() for part in text.partition("="))
    if len(ends := span.split("..")) != 2 or not any(ends) or "..." in span:
        raise malformed
    figure = validate.one_of("figure", figure, FIGURES)
    try:
        numbers = float(ends[0] or 0), float(ends[1] or FIGURES[figure])
    except ValueError:
        raise malformed from None
    low, high = (validate.number(f"an expected {figure}", number, 0, FIGURES[figure]) for number in numbers)
    if low >= high:
        raise InputError(f"no interval fits in {brief(text)}: give a lower end, and then a higher one")
    return Expectation(figure, low, high)
