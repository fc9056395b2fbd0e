"""Runs statements on symbolic values. Syntax that has no case here is not compiled."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from functools import partial, reduce
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from arena.compiler import loops
from arena.compiler.expressions import cell_contents
from arena.compiler.library import text
from arena.compiler.library.basics import Stored, is_one_of
from arena.compiler.scopes import SUBJECT
from arena.compiler.values import UNSET, Obstacle, Symbolic, Value, View, describe, unsupported

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

IMPORTED = ("arena", "collections", "itertools", "math", "numpy", "operator", "random", "sys")
"""The modules that a method may import for itself."""


class Labels(NamedTuple):
    """Where `break` and `continue` go."""

    after: object
    next_round: object


class Statements:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math = run, run.math
        self.evaluate, self.test = run.expressions.evaluate, run.expressions.test

    def execute(self, statements: Iterable[ast.stmt], labels: Labels | None = None) -> None:
        for statement in statements:
            if self.math.path is False:
                return
            frame = self.run.frames[-1]
            frame.position = statement.lineno, statement.col_offset
            try:
                self.math.attempt(partial(self._execute, statement, labels))
            except Obstacle as obstacle:
                self.run.blame(obstacle, frame.function, statement.lineno)
                raise

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Tuple | ast.List) and not any(isinstance(part, ast.Starred) for part in target.elts):
            for part, item in zip(target.elts, self.run.items.unpacked(value, len(target.elts)), strict=True):
                self.assign(part, item)
        else:
            self.run.note_if_node(value)
            self._place(target)[1](value)

    def _execute(self, statement: ast.stmt, labels: Labels | None) -> None:
        run, math, frame = self.run, self.math, self.run.frames[-1]
        match statement:
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign(target=ast.Name(), value=None):
                pass
            case ast.Expr(value=ast.Yield(value=value)):
                run.yield_(self.evaluate(value or ast.Constant(None)))
            case ast.Expr(value=ast.YieldFrom(value=value)):
                run.items.iterate(self.evaluate(value), run.yield_)
            case ast.Expr(value=value):
                self.evaluate(value)
            case ast.Return(value=value):
                run.return_((self.test if frame.truth_only else self.evaluate)(value or ast.Constant(None)))
            case ast.Assign(targets=targets, value=value):
                result = self.evaluate(value)
                if len(targets) > 1 and run.containers.is_new(result):
                    raise unsupported(statement)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.evaluate(value))
            case ast.AugAssign(target=target, op=operator, value=value):
                read, write = self._place(target)
                old, change = read(), self.evaluate(value)
                write(run.each(old, lambda one: self._in_place(operator, one, change)))
            case ast.Delete(targets=[ast.Subscript(value=container, slice=index)]):
                owner, key = self.evaluate(container), self.evaluate(index)
                run.each(owner, lambda one: run.call_special(run.assignments.changeable(one), "__delitem__", "", key))
            case ast.If(test=test, body=body, orelse=otherwise):
                math.branch(
                    self.test(test), lambda: self.execute(body, labels), lambda: self.execute(otherwise, labels)
                )
            case ast.Match(subject=subject, cases=cases):
                math.names[frame, SUBJECT] = self.evaluate(subject)
                self.execute(reduce(_case_or, reversed(cases), []), labels)
            case ast.For() | ast.While():
                self._loop(statement, labels)
            case ast.Break() | ast.Continue() if labels:
                math.jump(labels.after if isinstance(statement, ast.Break) else labels.next_round)
            case ast.FunctionDef(decorator_list=[]):
                self.assign(ast.Name(statement.name), run.expressions.closure(statement))
            case ast.Import(names=[ast.alias(name=module, asname=name)]) if module in IMPORTED:
                self.assign(ast.Name(name or module), import_module(module))
            case ast.ImportFrom(module=str(module), names=names, level=0) if module in IMPORTED:
                for each in names:
                    self.assign(ast.Name(each.asname or each.name), run.attribute(import_module(module), each.name))
            case ast.Assert(test=test) if run.is_in_library:
                math.doubt_if(math.negate(self.test(test)))
            case ast.Assert(test=test, msg=message):
                if __debug__:
                    math.branch(self.test(test), lambda: None, lambda: self._raise([message] if message else []))
            case ast.Raise(exc=ast.Call(func=error, args=arguments, keywords=[]), cause=None) if self._is_error(error):
                self._raise(arguments)
            case ast.Raise(exc=ast.Name() as error, cause=None) if self._is_error(error):
                self._raise([])
            case _:
                raise unsupported(statement)

    def _place(self, target: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], object]]:
        """How to read and how to write what an assignment names, whose parts are evaluated now, and once."""
        run, assignments = self.run, self.run.assignments
        match target:
            case ast.Name(id=name):
                return partial(self.evaluate, target), partial(self._set_name, name)
            case ast.Attribute(value=syntax, attr=attribute):
                owner, name = self.evaluate(syntax), run.expressions.mangled(attribute)
                return partial(run.attribute, owner, name), lambda value: run.each(
                    owner, lambda one: assignments.set_attribute(one, name, value)
                )
            case ast.Subscript(value=syntax, slice=where):
                owner, index = self.evaluate(syntax), self.evaluate(where)
                return partial(run.items.item, owner, index), lambda value: run.each(
                    owner, lambda one: assignments.set_item(one, index, value)
                )
        raise Obstacle(f"it assigns to {ast.unparse(target)}")

    def _set_name(self, name: str, value: Value) -> None:
        frame, assignments = self.run.frames[-1], self.run.assignments
        free, scope = frame.function.__code__.co_freevars, frame.function.__globals__
        if holder := frame.holder_of(name):
            self.math.names[holder, name] = value
        elif self.run.expressions.mangled(name) != name:
            raise Obstacle(f"it assigns to the private name {name}")
        elif name in free:
            cell = (frame.function.__closure__ or ())[free.index(name)]
            assignments.set_variable(cell, "", cell_contents(cell), value)
        else:
            assignments.set_variable(scope, name, scope.get(name, UNSET), value)

    def _in_place(self, operator: ast.operator, old: Value, change: Value) -> Value:
        run = self.run
        if not is_one_of.write(run, old, list, set):
            return run.expressions.operate(operator, old, change)
        is_union = isinstance(operator, ast.BitOr) and is_one_of.write(run, change, set) is True
        if not is_union and not isinstance(operator, ast.Add):
            raise Obstacle(f"it changes {describe(old)} in place, with an operator other than += or |=")
        run.call(run.attribute(old, "update" if is_union else "extend"), change)
        return old

    def _loop(self, loop: ast.For | ast.While, outer: Labels | None) -> None:
        run, math, after, finished = self.run, self.math, object(), object()

        def body() -> None:
            labels = Labels(after, object())
            math.block(labels.next_round, lambda: self.execute(loop.body, labels))

        def with_item(target: ast.expr, item: Value) -> None:
            self.assign(target, item)
            body()

        def one_round(test: ast.expr) -> None:
            body()
            math.branch(self.test(test), lambda: None, lambda: math.jump(finished))

        def rounds() -> None:
            if isinstance(loop, ast.For):
                return run.items.iterate(self.evaluate(loop.iter), partial(with_item, loop.target))
            repeat = partial(loops.repeat, math, partial(one_round, loop.test), self._outlives_a_round)
            math.branch(self.test(loop.test), repeat)
            return None

        def whole() -> None:
            math.block(finished, rounds)
            self.execute(loop.orelse, outer)

        math.block(after, whole)

    def _outlives_a_round(self, constant: Value) -> bool:
        if isinstance(constant, Symbolic):
            return constant in (View("me"), View("target")) or (
                isinstance(constant, Stored) and constant.original is not None
            )
        return not self.run.containers.is_new(constant)

    def _raise(self, arguments: list[ast.expr]) -> None:
        """The message may read a hidden position, and then nothing is raised."""
        for argument in arguments:
            if not isinstance(value := self.evaluate(argument), text.Text | str):
                self.math.doubt_if(value is not None)
        self.math.raise_if(True)
        self.math.path = False

    def _is_error(self, error: ast.expr) -> bool:
        """Whether making this exception runs nobody's code."""
        kind = self.evaluate(error)
        return isinstance(kind, type) and issubclass(kind, Exception) and kind.__module__ == "builtins"


def _case_or(otherwise: list[ast.stmt], case: ast.match_case) -> list[ast.stmt]:
    """A case of a `match`, as an `if`."""
    test = ast.BoolOp(ast.And(), [_matches(case.pattern), case.guard or ast.Constant(True)])
    return [ast.copy_location(ast.If(test, case.body, otherwise), case.pattern)]


def _matches(pattern: ast.pattern) -> ast.expr:
    match pattern:
        case ast.MatchValue(value=value):
            return ast.Compare(ast.Name(SUBJECT), [ast.Eq()], [value])
        case ast.MatchSingleton(value=singleton):
            return ast.Compare(ast.Name(SUBJECT), [ast.Is()], [ast.Constant(singleton)])
        case ast.MatchOr(patterns=patterns):
            return ast.BoolOp(ast.Or(), list(map(_matches, patterns)))
        case ast.MatchAs(pattern=None, name=None):
            return ast.Constant(True)
    raise unsupported(pattern)
