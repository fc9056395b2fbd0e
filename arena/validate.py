"""Checks on one value. Each returns it as a plain Python value, or names it in an InputError."""

import math
import numbers
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, get_type_hints

from arena.errors import InputError, brief, unknown

Check = Callable[[str, object], object]
Checks = dict[str, Callable[[object], Any]]


def checks_of(settings: type) -> Checks:
    """Each field that is declared as `name: Annotated[kind, check] = default`, with its check."""
    hints = get_type_hints(settings, include_extras=True).items()
    return {name: partial(hint.__metadata__[0], name) for name, hint in hints if hasattr(hint, "__metadata__")}


def whole(name: str, value: object, low: int, high: float = math.inf) -> int:
    checked = number(name, value, low, high, "a whole number")
    if checked == math.inf or checked != int(checked):
        raise InputError(f"{name} must be a whole number, not {brief(value)}")
    return int(checked)


def number(name: str, value: object, low: int, high: float = math.inf, kind: str = "a number") -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        plain = int(value) if isinstance(value, numbers.Integral) else float(value)
        if low <= plain <= high:
            return plain
    span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be {kind} {span}, not {brief(value)}")


def positive(name: str, value: object, high: float = math.inf) -> float:
    if not (checked := number(name, value, 0, high)):
        raise InputError(f"{name} must be more than 0")
    return checked


def text(name: str, value: object) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(f"{name} must be text, not {brief(value)}")
    return value


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {brief(value)}")
    return value


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    choice = text(name, value).lower()
    if choice not in choices:
        raise unknown(name, str(value), choices)
    return choice
