"""The syntax tree of a function, checked against the code that Python really runs."""

import ast
import linecache
import warnings
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

from arena.compiler.scopes import Definition
from arena.compiler.values import Obstacle
from arena.usercode.ownership import code_objects


def definition_of(function: FunctionType) -> Definition:
    return _definition(function.__code__, function.__code__.co_filename)


@lru_cache(maxsize=4096)
def _definition(code: CodeType, path: str) -> Definition:
    linecache.checkcache(path)
    found = _definitions("".join(linecache.getlines(path))).get(code)
    if found is None:
        # Either there is no file, or it was edited after it was imported.
        raise Obstacle(f"the source of {code.co_name}() is not available")
    if len(found) > 1:
        raise Obstacle("it calls one of several lambdas on one line")
    return found[0]


def deciding_code(node: object) -> CodeType | None:
    """The method of a user's own by which this node steers or acts, if it has one."""
    for name in "make_decision", "get_branch", "odds", "is_true", "branch_index", "moves":
        method = getattr(type(node), name, None)
        if isinstance(method, FunctionType) and not str(method.__module__).startswith("arena.trees."):
            return method.__code__
    return None


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[CodeType, list[Definition]]:
    """For each function's code, the functions that have its name and start on its line."""
    definitions: dict[CodeType, list[Definition]] = {}
    by_start: dict[tuple[str, int], list[Definition]] = defaultdict(list)
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
        for node in ast.walk(module):
            if isinstance(node, ast.FunctionDef):
                by_start[node.name, min([node.lineno, *(part.lineno for part in node.decorator_list)])].append(node)
            elif isinstance(node, ast.Lambda):
                by_start["<lambda>", node.lineno].append(node)
        # A notebook compiles a cell's statements one by one, which can give other bytecode than the whole does.
        for statements in module.body, *([statement] for statement in module.body):
            for code in code_objects(compile(ast.Module(statements, []), "<node>", "exec", dont_inherit=True)):
                if (code.co_name, code.co_firstlineno) in by_start:
                    definitions[code] = by_start[code.co_name, code.co_firstlineno]
    return definitions
