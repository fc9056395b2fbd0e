"""The operators, and the functions of Python's own, that can be compiled."""

from __future__ import annotations

import copy
import itertools
import math
import operator
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from enum import EnumType
from functools import partial
from typing import TYPE_CHECKING

from arena.compiler import numpy_numbers
from arena.compiler.arithmetic import OPERATORS
from arena.compiler.library import arrays, mappings, numbers, sequences, text, world
from arena.compiler.library.basics import is_one_of
from arena.compiler.scopes import Generator
from arena.compiler.values import (
    UNSET,
    Builtin,
    Obstacle,
    Value,
    WouldRaise,
    describe,
    fold,
    from_fields,
    is_number,
    is_plain,
    is_plain_member,
    is_tuple,
    primitive,
)

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

LONGEST_SORTING_NETWORK = 8


def binary(run: Interpreter, symbol: str, a: Value, b: Value) -> Value:
    """An operator, on values that are no Choice."""
    if is_number(a) and is_number(b):
        if numpy_numbers.dtype_of(a) or numpy_numbers.dtype_of(b):
            return numpy_numbers.operate(run.math, symbol, a, b)
        return run.math.binary(symbol, a, b)
    is_list = [is_one_of.write(run, each, list) for each in (a, b)]
    if symbol == "+" and (all(is_list) or (is_tuple(a) and is_tuple(b))):
        return run.call(sequences.joined, a, b) if is_list[0] else (*a, *b)
    if symbol == "*" and is_list[0] and is_number(b) and not numpy_numbers.dtype_of(b):
        return run.call(sequences.repeated, a, b)
    if symbol in mappings.SET_OPERATORS and all(is_one_of.write(run, each, set) for each in (a, b)):
        return run.call(mappings.SET_OPERATORS[symbol], a, b)
    if type(a) is str and symbol == "%" and not is_plain(b):
        return text.made_by(run, operator.mod, a, b)
    if symbol == "+" and all(isinstance(each, str | text.Text | world.Name) for each in (a, b)):
        return text.made_by(run, operator.add, a, b)
    if is_plain(a) and is_plain(b) and (symbol != "*" or len(repr((a, b))) < 12):
        return fold(OPERATORS[symbol], a, b)
    # A variable that holds numbers at some times may hold these at others.
    odd = [each for each in (a, b) if not is_number(each)]
    is_bare = not (numpy_numbers.dtype_of(a) or numpy_numbers.dtype_of(b))
    if None in (a, b) or (symbol in "+-" and is_bare and len(odd) == 1 and (is_tuple(*odd) or is_plain_member(*odd))):
        raise WouldRaise(TypeError)
    raise Obstacle(f"it uses {symbol} with {describe(odd[0])}")


@primitive
def _sorted(run: Interpreter, items: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    """A short list of a fixed length is sorted without a loop."""
    items = run.containers.collected(items)
    if type(items) is not list or len(items) > LONGEST_SORTING_NETWORK:
        return run.call(sequences.sorted_, items, key, reverse)
    ranked = [(item if key is None else run.call(key, item), item) for item in items]
    for end in range(1, len(ranked)):
        for place in range(end, 0, -1):
            a, b = ranked[place - 1], ranked[place]
            swaps = run.call(sequences.comes_before, b[0], a[0], reverse, truth=True)
            ranked[place - 1 : place + 1] = run.math.select(swaps, (b, a), (a, b))
    return run.containers.new([item for _, item in ranked])


@primitive
def _next(run: Interpreter, items: Value, *default: Value) -> Value:
    if not isinstance(items, Generator):
        return run.call_special(items, "__next__", "calls next() with")
    return run.call(sequences.first, items, *default)


@primitive
def _deque(run: Interpreter, iterable: Value = (), maxlen: Value = None) -> Value:
    if not is_plain(maxlen):
        raise Obstacle("it makes a deque whose maxlen is not a constant")
    made = run.containers.new(fold(deque, (), maxlen))
    run.call_special(made, "_refill", "", iterable)
    return made


@primitive
def _getattr(run: Interpreter, owner: Value, name: Value, *default: Value) -> Value:
    if type(name) is not str:
        raise Obstacle(f"it asks for an attribute by {describe(name)}")
    return run.each(owner, lambda one: run.attributes.read(one, name, (lambda: default[0]) if default else None))


@primitive
def _hasattr(run: Interpreter, owner: Value, name: Value) -> Value:
    return run.math.each(_getattr.write(run, owner, name, UNSET), lambda found: found is not UNSET)


def _member(enum: Value, value: Value) -> Value:
    for member in enum:
        if member.value == value:
            return member
    assert False  # noqa: B011


def _named_tuple(kind: Value, *fields: Value, **named: Value) -> Value:
    return from_fields(kind, fold(kind, *fields, **named))


KNOWN: dict[Value, Value] = {
    **numbers.KNOWN,
    all: sequences.all_,
    any: sequences.any_,
    bool: primitive(lambda run, value=False, /: run.comparisons.truth(value)),
    copy.copy: world.copy_of,
    deque: _deque,
    itertools.product: sequences.product,
    operator.itemgetter: sequences.itemgetter,
    enumerate: sequences.enumerate_,
    filter: sequences.filter_,
    getattr: _getattr,
    hasattr: _hasattr,
    len: primitive(lambda run, items, /: run.items.length(items)),
    list: sequences.list_,
    map: sequences.map_,
    max: sequences.max_,
    min: sequences.min_,
    next: _next,
    print: text.print_,
    range: sequences.range_,
    repr: primitive(lambda run, value, /: text.made_by(run, repr, value)),
    reversed: sequences.reversed_,
    set: mappings.set_,
    sorted: _sorted,
    str: primitive(lambda run, value="", /: text.made_by(run, str, value)),
    sum: sequences.sum_,
    tuple: primitive(lambda run, items=(), /: run.each(items, lambda one: tuple(run.items.fixed(one)))),
    zip: sequences.zip_,
}
IN_NUMPY = {"argmax": arrays.argmax, "argmin": arrays.argmin, "sign": numbers.sign}
FOLDED = {
    *(abs, chr, dict, divmod, float, frozenset, int, list, max, min, ord, range, round, set, sorted, sum, tuple),
    *(Counter, *(each for each in vars(math).values() if callable(each))),
} - {math.factorial, math.comb, math.perm}
"""These are called as the node is compiled, if they are given only constants."""


def implementation(
    run: Interpreter, function: Value, arguments: tuple[Value, ...], keywords: dict[str, Value]
) -> Value:
    """What is called in place of something that is not written in Python."""
    if isinstance(function, EnumType) and is_plain_member(next(iter(function), None)):
        return Builtin(partial(run.call, _member, function))
    if isinstance(function, type) and function.__bases__ == (tuple,) and is_tuple(tuple.__new__(function)):
        return _taking(_named_tuple, function)
    if function is defaultdict and len(arguments) == 1 and any(arguments[0] is kind for kind in (int, float, bool)):
        return _taking(lambda _: run.containers.new(defaultdict(arguments[0])))
    if _is_among(function, FOLDED) and run.is_constant((arguments, keywords), ordered=True):
        return _taking(lambda *_, **__: _folded(run, function, arguments, keywords))
    if _is_among(function, KNOWN):
        return KNOWN[function]
    name = (
        getattr(function, "__name__", None)
        if type(function).__module__.startswith(("builtins", "numpy", "_cython"))
        else None
    )
    if name in IN_NUMPY and function is getattr(sys.modules.get("numpy"), name, None):
        return IN_NUMPY[name]
    raise Obstacle(f"it calls {name}()" if name else f"it calls {describe(function)}")


def _taking(function: Callable[..., Value], *first: Value) -> Value:
    return primitive(lambda _, *arguments, **keywords: function(*first, *arguments, **keywords))


def _folded(run: Interpreter, function: Value, arguments: tuple[Value, ...], keywords: dict[str, Value]) -> Value:
    if any(type(each) is range and each[10_000:] for each in arguments):
        raise Obstacle("it is too long")
    result = fold(function, *arguments, **keywords)
    return result if function in (min, max) else run.containers.new(result)


def _is_among(function: Value, known: Value) -> bool:
    return type(function) in (type, type(abs), type(binary)) and function in known
