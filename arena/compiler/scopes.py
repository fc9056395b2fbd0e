"""Expressions that have variables of their own: comprehensions, and the `key=` of `min` and `max`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from arena.compiler.values import Obstacle, unsupported

if TYPE_CHECKING:
    from arena.compiler.expressions import Expressions

Evaluate = Callable[[ast.expr], Any]


class Scopes:
    def __init__(self, outer: Expressions) -> None:
        self.outer = outer

    def key_function(self, key: ast.expr) -> Callable[[Any], Any]:
        if not isinstance(key, ast.Lambda):
            return partial(self.outer.call, self.outer.evaluate(key))
        parameter = ast.unparse(key.args)
        if not parameter.isidentifier():
            raise unsupported(key)

        def call_lambda(value: Any) -> Any:
            with self._inner_scope():
                self.outer.assign(ast.Name(parameter), value)
                return self.outer.evaluate(key.body)

        return call_lambda

    @contextmanager
    def _inner_scope(self) -> Iterator[None]:
        frame = self.outer.frames[-1]
        outer = frame.names, frame.statement_path
        frame.names, frame.statement_path = dict(frame.names), None
        yield
        frame.names, frame.statement_path = outer

    def generate(self, values: ast.GeneratorExp | ast.ListComp, evaluate: Evaluate) -> Iterator[tuple[Any, Any]]:
        """Each value of a comprehension, and where its `if` keeps it."""
        clause, *others = values.generators
        if others:
            raise unsupported(values)
        for item in self.outer.operations.items(self.outer.evaluate(clause.iter)):
            with self._inner_scope():
                self.outer.assign(clause.target, item)
                kept = self.outer.test(ast.BoolOp(ast.And(), clause.ifs or [ast.Constant(True)]))
                if kept is False:
                    continue
                with self.outer.only_if(kept):
                    value = evaluate(values.elt)
            yield kept, value

    def comprehended(self, values: ast.GeneratorExp | ast.ListComp) -> list[Any]:
        generated = list(self.generate(values, self.outer.evaluate))
        if any(kept is not True for kept, _ in generated):
            raise Obstacle("it makes a list whose length varies")
        return [value for _, value in generated]

    def search(self, values: ast.GeneratorExp, stop_at: bool) -> Any:
        """`any` or `all`. Neither looks past the value that settles it."""
        math, stopped = self.outer.math, False
        with self.outer.only_if(True):
            for kept, truth in self.generate(values, self.outer.test):
                stopped = math.either(stopped, math.both(kept, truth if stop_at else math.negate(truth)))
                if stopped is True:
                    break
                math.path = math.both(math.path, math.negate(stopped))
        return stopped if stop_at else math.negate(stopped)
