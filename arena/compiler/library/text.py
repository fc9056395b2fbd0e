"""Text that is made during a game. It can be printed, which a tournament discards, and nothing more.

What goes into it is still worked out, since that may read a hidden position, draw a number or raise.
"""

from __future__ import annotations

import sys
from enum import Enum
from types import FunctionType
from typing import TYPE_CHECKING

from arena.compiler.library.arrays import Array
from arena.compiler.library.basics import Stored
from arena.compiler.library.mappings import Dictionary, Set
from arena.compiler.library.world import Name, WorldMember
from arena.compiler.values import (
    Model,
    Number,
    Obstacle,
    Value,
    View,
    describe,
    fold,
    from_fields,
    is_plain,
    is_tuple,
    options_of,
    primitive,
)

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter


class Text(Model):
    noun = "text that is made during the game"


def made_by(run: Interpreter, function: Value, *values: Value, **keywords: Value) -> Value:
    """The text that `function` makes of these values. It is tried on samples, to see whether it takes their types."""
    if all(map(run.is_constant, (*values, *keywords.values()))):
        for value in values:
            show(run, value)
        return fold(function, *values, **keywords)
    given = (*values, tuple(keywords.values()))
    show(run, given)
    for *samples, named in _samples(given):
        if any("c" in spec[-1:] or "%c" in spec or ":c}" in spec for spec in samples if isinstance(spec, str)):
            break
        try:
            function(*samples, **dict(zip(keywords, named, strict=True)))
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            break
    else:
        return Text()
    raise Obstacle("it formats a value in a way that may raise")


def _samples(value: Value) -> list[Value]:
    """One for each type that the value may have. A float may be a whole number in some games."""
    if is_tuple(value) and value:
        columns = [_samples(field) for field in value]
        rows = range(max(map(len, columns)))
        return [from_fields(type(value), [column[row % len(column)] for column in columns]) for row in rows]
    if len(options := options_of(value)) > 1:
        return [sample for _, option in options for sample in _samples(option)]
    if isinstance(value, Number):
        return [1.5, 1] if value.kind is float else [1]
    return ["text"] if isinstance(value, Text | Name) else [value]


def show(run: Interpreter, value: Value) -> None:
    """Do what `repr` would do besides making text."""

    def one(shown: Value) -> None:
        if isinstance(shown, WorldMember) or (isinstance(shown, View) and shown.role == "target"):
            run.attribute(shown, "x")
        elif isinstance(shown, Set):
            run.items.iterate(run.call(Set._members, shown), lambda member: show(run, member))
        elif isinstance(shown, Dictionary) or type(shown) is dict:
            run.items.iterate(run.call(Dictionary.items, shown), lambda entry: show(run, entry))
        elif (is_tuple(shown) or type(shown) is list or isinstance(shown, Stored)) and not isinstance(shown, Array):
            run.items.iterate(shown, lambda item: show(run, item))
        elif not (is_plain(shown) or isinstance(shown, Number | Text | Name | View | Array) or _is_quiet(run, shown)):
            raise Obstacle(f"it makes text of {describe(shown)}")

    run.each(value, one)


def _is_quiet(run: Interpreter, value: Value) -> bool:
    """Whether making text of this runs none of the user's code."""
    if isinstance(value, Enum):
        own = (vars(type(value)).get(name) for name in ("__repr__", "__str__", "__format__"))
        return not any(isinstance(each, FunctionType) and each.__module__ != "enum" for each in own)
    return run.is_constant(value)


@primitive
def print_(run: Interpreter, *values: Value, file: Value = None, flush: Value = False, **joints: Value) -> None:
    if file not in (None, sys.stdout, sys.stderr) or not is_plain(flush):
        raise Obstacle("it prints to a file")
    if not joints.keys() <= {"sep", "end"} or not all(each is None or type(each) is str for each in joints.values()):
        raise Obstacle("it calls print() with a keyword that is not fixed text")
    show(run, values)
