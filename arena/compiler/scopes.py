"""Functions that are running, and where their names are found."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType
from typing import NamedTuple

from arena.compiler.values import Symbolic, Value

Definition = ast.FunctionDef | ast.Lambda
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
SOURCE, SUBJECT = "<source>", "<subject>"


class Body(NamedTuple):
    statements: tuple[ast.stmt, ...]
    locals: frozenset[str]
    globals: frozenset[str]
    yields: bool


@dataclass(eq=False)
class Frame:
    """One call. Its local variables are kept under (frame, name)."""

    function: FunctionType
    """For a lambda or the like, the function in which it is written."""
    body: Body
    outer: Frame | None = None
    truth_only: bool = False
    """Whether the caller only tests the result."""
    consume: Callable[[Value], object] | None = None
    """What is done with each value that it yields."""
    position: tuple[int, int] = (0, 0)
    is_captured: bool = False
    """Whether its variables may be read after it has returned."""

    def holder_of(self, name: str) -> Frame | None:
        if name in self.body.locals:
            return self
        return self.outer.holder_of(name) if self.outer and name not in self.body.globals else None


@dataclass(frozen=True, eq=False)
class Closure(Symbolic):
    """A function that is defined during the game."""

    definition: Definition
    outer: Frame
    defaults: dict[str, Value]


@dataclass(eq=False)
class Generator(Symbolic):
    """Its code is compiled into the one loop that goes over it."""

    noun = "a generator"
    frame: Frame
    arguments: dict[str, Value]
    depth: int
    is_used: bool = False


def parameters_of(arguments: ast.arguments) -> list[str]:
    every = *arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg
    return [each.arg for each in every if each]


@lru_cache(maxsize=4096)
def body_of(definition: Definition | Comprehension) -> Body:
    names: set[str] = set()
    if isinstance(definition, ast.FunctionDef):
        statements = definition.body
    elif isinstance(definition, ast.Lambda):
        statements = [ast.copy_location(ast.Return(definition.body), definition)]
    else:
        statements, names = _as_loops(definition), {SOURCE}
    parts = [part for statement in statements for part in _own_parts(statement)]
    names.update(parameters_of(definition.args) if isinstance(definition, Definition) else ())
    names.update(part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
    names.update(part.name for part in parts if isinstance(part, ast.FunctionDef))
    names.update(part.asname or part.name.partition(".")[0] for part in parts if isinstance(part, ast.alias))
    names.update(SUBJECT for part in parts if isinstance(part, ast.Match))
    declared = {
        kind: frozenset(name for part in parts if isinstance(part, kind) for name in part.names)
        for kind in (ast.Global, ast.Nonlocal)
    }
    yields = any(isinstance(part, ast.Yield | ast.YieldFrom) for part in parts)
    return Body(tuple(statements), frozenset(names.difference(*declared.values())), declared[ast.Global], yields)


def _as_loops(comprehension: Comprehension) -> list[ast.stmt]:
    """A comprehension is a generator, whose outermost sequence is passed to it."""
    if isinstance(comprehension, ast.DictComp):
        item: ast.expr = ast.Tuple([comprehension.key, comprehension.value], ast.Load())
    else:
        item = comprehension.elt
    inner: ast.stmt = ast.copy_location(ast.Expr(ast.Yield(item)), comprehension)
    for clause in reversed(comprehension.generators):
        for test in reversed(clause.ifs):
            inner = ast.copy_location(ast.If(test, [inner], []), test)
        source = ast.Name(SOURCE, ast.Load()) if clause is comprehension.generators[0] else clause.iter
        inner = ast.copy_location(ast.For(clause.target, source, [inner], []), clause.iter)
    return [inner]


def _own_parts(syntax: ast.AST) -> Iterator[ast.AST]:
    """Without what is inside a nested function or comprehension."""
    yield syntax
    if not isinstance(syntax, Definition | Comprehension):
        for child in ast.iter_child_nodes(syntax):
            yield from _own_parts(child)
