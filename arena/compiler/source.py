"""The syntax tree of a function, checked against the code that Python really runs."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from arena.compiler.values import Obstacle


def definition(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    if code.co_name == "<lambda>":
        raise Obstacle("it calls a lambda")
    found = _definitions("".join(linecache.getlines(code.co_filename))).get(_identity(code))
    if found is None:
        # Either there is no file, or it was edited after it was imported.
        raise Obstacle(f"the source of {code.co_name}() is not available")
    return found


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def _identity(code: CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, code.co_code, code.co_names, code.co_varnames, repr(code.co_consts)


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[object, ...], ast.FunctionDef]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
            compiled = compile(module, "<node>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return {}
    by_start = {
        (node.name, min(part.lineno for part in (node, *node.decorator_list))): node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef)
    }
    return {
        _identity(code): by_start[start]
        for code in code_objects(compiled)
        if (start := (code.co_name, code.co_firstlineno)) in by_start
    }
