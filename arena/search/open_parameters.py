"""Which of an entry's parameters are tuned, and over what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.entries.calls import evaluate, split_call
from arena.entries.construction import name_arguments
from arena.entries.editable import spec_of
from arena.entries.sweeps import Axis, NamedValue, OpenEntry, Span, Template
from arena.entries.tree import Entry
from arena.errors import InputError
from arena.search.vocabulary import Kind
from arena.trees.ranges import Between, Letters


def opened(sweep: OpenEntry, catalogue: Sequence[Kind]) -> OpenEntry:
    """If the entry gives no range, each parameter that it leaves alone gets the range that its node declares."""
    members = [member._replace(axes=tuple(map(_by_keyword, member.axes))) for member in sweep.members]
    if not sweep.axes:
        members = [member._replace(axes=(*member.axes, *_declared(member, catalogue))) for member in members]
    if not (sweep := OpenEntry(tuple(members))).axes:
        name = members[0].source.name
        raise InputError(f"say what to tune, as in {name}(radius=1..8, doze=0.0..0.9); {name} declares no range")
    return sweep


def untuned(sweep: OpenEntry) -> Entry:
    """The entry with its own defaults for what is tuned."""
    fixed = (each._replace(axes=tuple(axis for axis in each.axes if not axis.is_swept)) for each in sweep.members)
    return OpenEntry(tuple(fixed)).entry(())


def column_names(sweep: OpenEntry, taken: Sequence[str]) -> list[str]:
    """A parameter's name, with its tree's if that is needed to tell it from another column."""
    pairs = [(each.source.name, axis.parameter) for each in sweep.members for axis in each.axes if axis.is_swept]
    counts = Counter([*taken, *(parameter for _, parameter in pairs)])
    names = [f"{tree}.{parameter}" if counts[parameter] > 1 else parameter for tree, parameter in pairs]
    return [f"{name}.{number}" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def _by_keyword(axis: Axis) -> Axis:
    return replace(axis, keyword=axis.parameter) if axis.parameter.isidentifier() else axis


def _declared(member: Template, catalogue: Sequence[Kind]) -> Iterator[Axis]:
    if member.source.is_python:
        return
    tree, kinds = spec_of(member.source), {kind.name.casefold(): kind for kind in catalogue}
    left = [name for name in tree.params if all(axis.parameter != name for axis in member.axes)]
    for node in tree.nodes:
        name, syntaxes = split_call(node.call)
        if kind := kinds.get(name.casefold()):
            # A bare word stays one, in a set, which no other argument can be.
            given = [(keyword, evaluate(syntax, lambda word: {word})) for keyword, syntax in syntaxes]
            for own, word in name_arguments(name, list(kind.parameters), given).items():
                values = kind.ranges.get(own)
                if isinstance(word, set) and (parameter := word.pop()) in left and isinstance(values, Sequence):
                    left.remove(parameter)
                    if isinstance(values, Between):
                        yield Axis(parameter, parameter, Span(float(values.low), float(values.high)))
                    elif not isinstance(values, Letters):
                        yield Axis(parameter, parameter, tuple(NamedValue(each, repr(each)) for each in values))
