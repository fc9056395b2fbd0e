"""An entry's arguments. One that is a list or a range stands for each of its values."""

import ast
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

from arena.entries.calls import SWITCHES, evaluate, split_call
from arena.entries.tree import Entry, TreeSource
from arena.entries.tree_file import read_tree_file
from arena.errors import InputError
from arena.limits import MAX_MATCHUPS
from arena.usercode.neighbours import python_syntax

_NUMBER = r"-?(?:\d{1,30}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_QUOTED_OR_RANGE = re.compile(rf""""[^"]*"|'[^']*'|(?<![\w.])({_NUMBER}) *\.\.(?!\.) *({_NUMBER})""")


class NamedValue(NamedTuple):
    value: object
    text: str
    """As it stands in the entry's name."""


@dataclass(frozen=True)
class Span:
    """From `low` to `high`, with both. It is continuous unless both are written as whole numbers."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def choices(self) -> list[NamedValue]:
        if not self.is_whole:
            listed = f"[{self.low}, {(self.low + self.high) / 2:g}, {self.high}]"
            raise InputError(f"{self} is continuous, which only `arena tune` takes; list the values, as in {listed}")
        if self.high - self.low >= MAX_MATCHUPS:
            raise InputError(f"{self} has more values than the limit of {MAX_MATCHUPS:,} matchups")
        return [NamedValue(value, str(value)) for value in range(int(self.low), int(self.high) + 1)]


@dataclass(frozen=True)
class Axis:
    """One argument of an entry, and the values that it takes."""

    keyword: str | None
    parameter: str
    """The keyword, or the name of the parameter at that position."""
    values: Span | tuple[NamedValue, ...]
    is_swept: bool = True

    def choices(self) -> Sequence[NamedValue]:
        return self.values.choices() if isinstance(self.values, Span) else self.values

    def choice(self, value: object) -> NamedValue:
        listed = () if isinstance(self.values, Span) else self.values
        return next((each for each in listed if each.value == value), NamedValue(value, repr(value)))


class Template(NamedTuple):
    """A tree, and its arguments."""

    source: TreeSource
    axes: tuple[Axis, ...] = ()

    @property
    def size(self) -> int:
        return math.prod(len(axis.choices()) for axis in self.axes)

    def variants(self) -> Iterator[TreeSource]:
        return map(self.variant, product(*(axis.choices() for axis in self.axes)))

    def variant(self, chosen: Iterable[NamedValue]) -> TreeSource:
        given = [(axis.keyword, choice) for axis, choice in zip(self.axes, chosen, strict=True)]
        shown = ", ".join(f"{keyword}={choice.text}" if keyword else choice.text for keyword, choice in given)
        arguments = tuple((keyword, choice.value) for keyword, choice in given)
        return replace(self.source, name=f"{self.source.name}({shown})", arguments=arguments) if given else self.source


@dataclass(frozen=True)
class OpenEntry:
    """An entry whose lists and ranges are still open."""

    members: tuple[Template, ...]

    @property
    def axes(self) -> list[Axis]:
        return [axis for member in self.members for axis in member.axes if axis.is_swept]

    def entry(self, values: Iterable[object]) -> Entry:
        """The entry that has one of `values` for each of `axes`."""
        given = iter(values)
        return Entry.of(
            member.variant([axis.choice(next(given)) if axis.is_swept else axis.choices()[0] for axis in member.axes])
            for member in self.members
        )


def read_axes(arguments: str, source: TreeSource) -> tuple[Axis, ...]:
    """`arguments` is the text in brackets after an entry's name. The tree's defaults say how it is meant."""
    # Python has no syntax for a range, so it is parsed as bytes, which no argument can be.
    call = _QUOTED_OR_RANGE.sub(lambda found: f"b'{found[1]}..{found[2]}'" if found[1] else found[0], arguments)
    given = split_call(call, arguments)[1]
    defaults = _defaults(source) if given else {}
    names, lines = list(defaults), f"f{call}".encode(errors="replace").splitlines()
    axes = []
    for position, (keyword, syntax) in enumerate(given):
        parameter = keyword or (names[position] if position < len(names) else f"argument {position + 1}")
        axes.append(_axis(keyword, parameter, syntax, defaults.get(parameter), lines))
    return tuple(axes)


def _axis(keyword: str | None, parameter: str, syntax: ast.expr, default: object, lines: list[bytes]) -> Axis:
    def word(text: str) -> object:
        return text if isinstance(default, str) else SWITCHES.get(text.lower(), text)

    def choice(part: ast.expr) -> NamedValue:
        typed = lines[part.lineno - 1][part.col_offset : part.end_col_offset].decode(errors="replace")
        return NamedValue(evaluate(part, word), typed)

    def choices(parts: list[ast.expr]) -> Iterator[NamedValue]:
        for part in parts:
            yield from span.choices() if (span := _range(part)) else [choice(part)]

    if span := _range(syntax):
        return Axis(keyword, parameter, span)
    if not isinstance(syntax, ast.List) or (_depth(default) and _depth(choice(syntax).value) <= _depth(default)):
        return Axis(keyword, parameter, (choice(syntax),), is_swept=False)
    if not (listed := tuple(islice(choices(syntax.elts), MAX_MATCHUPS + 1))):
        raise InputError(f"the sweep of {parameter} has no values")
    return Axis(keyword, parameter, listed)


def _range(syntax: ast.expr) -> Span | None:
    is_bytes = isinstance(syntax, ast.Constant) and isinstance(syntax.value, bytes)
    if not (is_bytes and (ends := _QUOTED_OR_RANGE.fullmatch(ast.unparse(syntax)[2:-1])) and ends[1]):
        return None
    low, high = (int(end) if end.lstrip("-").isdecimal() else float(end) for end in ends.groups())
    if low > high:
        raise InputError(f"the range {ends[0]} is empty; put the smaller end first")
    return Span(low, high)


def _depth(value: object) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list | tuple) else 0


def _defaults(source: TreeSource) -> dict[str, object]:
    """As far as they can be read without running anything. A mistake in the file is reported when it is loaded."""
    if not source.is_python:
        with suppress(InputError):
            return dict(read_tree_file(source.file).params)
        return {}
    module = python_syntax(source.file.text)
    constants = {ast.unparse(each.targets[0]): each.value for each in module.body if isinstance(each, ast.Assign)}
    return {
        name: _literal(constants.get(getattr(each, "id", ""), each)) for name, each in build_defaults(module).items()
    }


def build_defaults(module: ast.Module) -> dict[str, ast.expr]:
    """The parameters of its `build` that have defaults, in order."""
    builds = [each.args for each in module.body if isinstance(each, ast.FunctionDef) and each.name == "build"]
    if not builds:
        return {}
    given = builds[-1]
    positional = [*given.posonlyargs, *given.args]
    parameters = *positional[len(positional) - len(given.defaults) :], *given.kwonlyargs
    defaults = zip(parameters, (*given.defaults, *given.kw_defaults), strict=True)
    return {parameter.arg: default for parameter, default in defaults if default}


def _literal(syntax: ast.expr) -> object:
    with suppress(ValueError, TypeError, RecursionError):
        return ast.literal_eval(syntax)
    return [] if isinstance(syntax, ast.List | ast.Tuple | ast.ListComp) else None
