"""Runs a function's statements on symbolic values. Loops are unrolled, and calls are inlined."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from arena.compiler.expressions import Expressions, Frame
from arena.compiler.source import body_of
from arena.compiler.values import Builtin, Method, Obstacle, unsupported

MAX_CALL_DEPTH = 12
SUBJECT = "<subject>"


class End(NamedTuple):
    """Where some games have got to, and their local variables there."""

    path: Any
    names: dict[str, Any]


Jumps = dict[type, list[End]]
"""The games that have left the body of the innermost loop, by `break` or by `continue`."""


class Interpreter(Expressions):
    def call(self, function: Any, *arguments: Any, keywords: dict[str, Any] | None = None, truth: bool = False) -> Any:
        if isinstance(function, MethodType):
            function = Method(function.__func__, function.__self__)
        if isinstance(function, Method):
            function, arguments = function.function, (function.owner, *arguments)
        if not isinstance(function, FunctionType):
            if isinstance(function, Builtin):
                result = function.write(*arguments, **(keywords or {}))
            else:
                result = self.functions.call(function, arguments, keywords or {})
            return self.operations.truth(result) if truth else result
        if len(self.frames) >= MAX_CALL_DEPTH:
            raise Obstacle("it makes too many calls")
        frame = Frame(function, _bind(function, arguments, keywords or {}), truth)
        body = body_of(function)
        self.frames.append(frame)
        with self.only_if(True):
            self._run([*body, ast.copy_location(ast.Return(None), body[-1])], {})
        with self._blamed_on(body[-1]):
            if not frame.results:
                raise Obstacle("it always raises")
            result = self.math.first(frame.results)
        self.frames.pop()
        return result

    def _run(self, statements: list[ast.stmt], jumps: Jumps) -> None:
        for statement in statements:
            if self.math.path is False:
                return
            self.frames[-1].statement_path = self.math.path
            with self._blamed_on(statement):
                self._execute(statement, jumps)

    def _execute(self, statement: ast.stmt, jumps: Jumps) -> None:
        frame, math = self.frames[-1], self.math
        match statement:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case ast.Expr(value=value):
                self.evaluate(value)
            case ast.Return(value=value):
                result = (self.test if frame.truth_only else self.evaluate)(value or ast.Constant(None))
                frame.results.append((math.path, result))
                math.path = False
            case ast.Assign(targets=targets, value=value):
                result = self.evaluate(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.evaluate(value))
            case ast.AugAssign(target=ast.Name() as target, op=operator, value=value):
                self.assign(target, self.evaluate(ast.BinOp(target, operator, value)))
            case ast.AugAssign(target=target):
                self.assign(target, None)
            case ast.If():
                self._branch(statement, jumps)
            case ast.Match(subject=subject, cases=cases):
                frame.names[SUBJECT] = self.evaluate(subject)
                self._run(reduce(_case_or, reversed(cases), []), jumps)
            case ast.For(orelse=[]):
                self._loop(statement)
            case ast.Break() | ast.Continue():
                jumps[type(statement)].append(End(math.path, frame.names))
                math.path = False
            case ast.Assert(test=test, msg=None | ast.Constant()):
                math.raise_if(__debug__ and math.negate(self.test(test)))
            case ast.Raise(exc=ast.expr() as error, cause=None) if self._is_plain_error(error):
                math.raise_if(True)
                math.path = False
            case _:
                raise unsupported(statement)

    def _branch(self, statement: ast.If, jumps: Jumps) -> None:
        math, frame = self.math, self.frames[-1]
        condition = self.test(statement.test)
        before, names, starts, ends = math.path, frame.names, [], []
        for taken, body in (condition, statement.body), (math.negate(condition), statement.orelse):
            math.path, frame.names = math.both(before, taken), dict(names)
            starts.append(math.path)
            self._run(body, jumps)
            ends.append(End(math.path, frame.names))
        self._join(ends)
        if starts == [end.path for end in ends]:
            math.path = before

    def _loop(self, loop: ast.For) -> None:
        frame = self.frames[-1]
        broken: list[End] = []
        for item in self.operations.items(self.evaluate(loop.iter)):
            if self.math.path is False:
                break
            continued: list[End] = []
            self.assign(loop.target, item)
            self._run(loop.body, {ast.Break: broken, ast.Continue: continued})
            self._join([*continued, End(self.math.path, frame.names)])
        self._join([*broken, End(self.math.path, frame.names)])

    def _join(self, ends: list[End]) -> None:
        """Go on with the games of all these. A variable that some of them lack has no value."""
        ends = [end for end in ends if end.path is not False]
        shared = [name for name in ends[0].names if all(name in end.names for end in ends)] if ends else []
        self.frames[-1].names = {
            name: self.math.first([(end.path, end.names[name]) for end in ends]) for name in shared
        }
        self.math.path = reduce(self.math.either, (end.path for end in ends), False)

    def _is_plain_error(self, error: ast.expr) -> bool:
        """Whether making this exception reads nothing and runs nobody's code."""
        if isinstance(error, ast.Call):
            if error.keywords or not all(isinstance(argument, ast.Constant) for argument in error.args):
                return False
            error = error.func
        kind = self.evaluate(error)
        return isinstance(kind, type) and issubclass(kind, Exception) and kind.__module__ == "builtins"

    @contextmanager
    def _blamed_on(self, statement: ast.stmt) -> Iterator[None]:
        """Blame the innermost line that is in the same file as the node's method, so never a library's."""
        path = self.frames[-1].function.__code__.co_filename
        try:
            yield
        except Obstacle as obstacle:
            if obstacle.path != path:
                obstacle.path, obstacle.line = path, statement.lineno
            raise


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


def _bind(function: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    if function.__code__.co_flags & (inspect.CO_GENERATOR | inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise Obstacle(f"it calls {function.__name__}(), which yields or takes *args")
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
    except TypeError:
        raise Obstacle(f"it calls {function.__name__}() with the wrong arguments") from None
    bound.apply_defaults()
    return dict(bound.arguments)
