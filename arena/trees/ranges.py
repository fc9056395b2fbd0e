"""The values that a search may give to a node's parameters. A class declares them by name, in its `ranges`."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple


class Between(NamedTuple):
    """Any number from `low` to `high`."""

    low: float
    high: float


class Letters(NamedTuple):
    """Text of one to `longest` letters of `alphabet`."""

    alphabet: str
    longest: int


class Named(Enum):
    """What the map or the tree supplies."""

    MARK = auto()
    MARKS = auto()
    """Several marks, as one text."""
    STATE = auto()


Range = Between | Letters | Named | Sequence[object]
"""A sequence lists the values in order, as `range(1, 9)` and `["north", "south"]` do."""
