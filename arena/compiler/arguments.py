"""Matches a call's arguments with a function's parameters."""

import ast
import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache

from arena.compiler.scopes import Definition
from arena.compiler.values import (
    Obstacle,
    Value,
)


def checked_call(write: Callable[..., Value], arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    try:
        return write(*arguments, **keywords)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next is None:
            raise Obstacle("it calls a function with arguments that are not compiled") from None
        raise


def bound_arguments(
    definition: Definition, defaults: dict[str, Value], arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    if definition.args.kwarg:
        raise Obstacle("it calls a function that takes **keywords")
    try:
        bound = _signature(definition).bind_partial(*arguments, **keywords).arguments
    except TypeError:
        bound = None
    given = defaults | ({definition.args.vararg.arg: ()} if definition.args.vararg else {}) | (bound or {})
    if bound is None or given.keys() != _signature(definition).parameters.keys():
        name = getattr(definition, "name", "a lambda").strip("_")
        raise Obstacle(f"it calls {name}() with the wrong arguments, or with some that are not compiled")
    return given


@lru_cache(maxsize=4096)
def _signature(definition: Definition) -> inspect.Signature:
    given, kind = definition.args, inspect.Parameter
    groups: list[tuple[Sequence[ast.arg | None], inspect._ParameterKind]] = [
        (given.posonlyargs, kind.POSITIONAL_ONLY),
        (given.args, kind.POSITIONAL_OR_KEYWORD),
        ([given.vararg], kind.VAR_POSITIONAL),
        (given.kwonlyargs, kind.KEYWORD_ONLY),
    ]
    return inspect.Signature([kind(each.arg, how) for names, how in groups for each in names if each])
