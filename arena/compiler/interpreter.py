"""Runs a method's syntax tree on symbolic values. Syntax that has no case here is not compiled."""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from arena.compiler.arithmetic import Arithmetic, describe, number
from arena.compiler.operations import MISSING, SEQUENCES, Operations, class_attribute, has_plain_attributes
from arena.compiler.situation import Situation
from arena.compiler.source import definition
from arena.compiler.values import Method, Obstacle, Super, View
from arena.trees.nodes import DecisionTreeNode, derived

MAX_CALL_DEPTH = 12
MAX_CALLS = 500
SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip


@dataclass
class Frame:
    function: FunctionType
    names: dict[str, Any]
    truth_only: bool
    """Whether the caller only tests the result, so that results of different types can be merged."""
    results: list[tuple[Any, Any]] = field(default_factory=list)
    """Each value returned, with the path on which it is."""


class Interpreter:
    def __init__(self, node: DecisionTreeNode, math: Arithmetic, situation: Situation) -> None:
        self.node, self.math, self.situation = node, math, situation
        self.operations = Operations(math, situation)
        self.frames: list[Frame] = []
        self.calls = 0

    def call(self, function: Any, *arguments: Any, keywords: dict[str, Any] | None = None, truth: bool = False) -> Any:
        if isinstance(function, Method):
            function, arguments = function.function, (function.owner, *arguments)
        if not isinstance(function, FunctionType):
            result = MISSING if keywords else self.operations.call_built_in(function, list(arguments))
            if result is MISSING:
                raise Obstacle(f"it calls {getattr(function, '__name__', describe(function))}()")
            return self.operations.truth(result) if truth else result
        self.calls += 1
        if len(self.frames) >= MAX_CALL_DEPTH or self.calls > MAX_CALLS:
            raise Obstacle("it makes too many calls")
        frame = Frame(function, _bind(function, arguments, keywords or {}), truth)
        body = definition(function).body
        self.frames.append(frame)
        with self._only_if(True):
            self._run([*body, ast.copy_location(ast.Return(None), body[-1])])
        with self._blamed_on(body[-1]):
            *earlier, (_, result) = frame.results
            for path, value in reversed(earlier):
                result = self.math.select(path, value, result)
        self.frames.pop()
        return result

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, View):
            return self.situation.read(owner, name)
        if not has_plain_attributes(owner, self.node):
            raise Obstacle(f"it reads .{name} of {describe(owner)}")
        instance = owner.owner if isinstance(owner, Super) else owner
        found = class_attribute(owner, name)
        if type(found) is not property and not isinstance(owner, Super | type) and not inspect.isdatadescriptor(found):
            if owner is self.node and name in self.situation.shapes:
                return self.situation.own_attribute(name)
            if name in getattr(owner, "__dict__", ()):
                return vars(owner)[name]
        if type(found) is staticmethod:
            return found.__func__
        if isinstance(found, FunctionType):
            return found if isinstance(owner, type) else Method(found, instance)
        if type(found) in (property, derived) and not isinstance(owner, type | ModuleType):
            return self.call(found.fget, instance)
        if found is MISSING or hasattr(type(found), "__get__"):
            raise Obstacle(f"it reads .{name} of {describe(instance)}")
        return found

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self.math.path is False:
                return
            with self._blamed_on(statement):
                self._execute(statement)

    def _execute(self, statement: ast.stmt) -> None:
        frame = self.frames[-1]
        match statement:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case ast.Return(value=value):
                result = (self._test if frame.truth_only else self._evaluate)(value or ast.Constant(None))
                frame.results.append((self.math.path, result))
                self.math.path = False
            case ast.Assign(targets=targets, value=value):
                result = self._evaluate(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(target, self._evaluate(value))
            case ast.AugAssign(target=ast.Name() as target, op=operator, value=value):
                self._assign(target, self._evaluate(ast.BinOp(target, operator, value)))
            case ast.If():
                self._branch(statement)
            case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
                self._assign(target, None)
            case _:
                raise _unsupported(statement)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(id=name):
                self.frames[-1].names[name] = value
            case ast.Tuple(elts=parts) if type(value) in SEQUENCES and len(value) == len(parts):
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item)
            case _:
                raise Obstacle(f"it assigns to {ast.unparse(target)}")

    def _branch(self, statement: ast.If) -> None:
        math, frame = self.math, self.frames[-1]
        condition = self._test(statement.test)
        before, names, returns, ends = math.path, frame.names, len(frame.results), []
        for taken, body in (condition, statement.body), (math.negate(condition), statement.orelse):
            math.path, frame.names = math.both(before, taken), dict(names)
            self._run(body)
            if math.path is not False:
                ends.append((math.path, frame.names))
        if len(ends) < 2:
            math.path, frame.names = ends[0] if ends else (False, {})
            return
        (yes_path, yes), (no_path, no) = ends
        math.path = before if len(frame.results) == returns else math.either(yes_path, no_path)
        frame.names = {name: math.select(condition, yes[name], no[name]) for name in yes if name in no}

    def _test(self, expression: ast.expr) -> Any:
        match expression:
            case ast.BoolOp():
                return self._short_circuit(expression.op, expression.values, self._test)
            case ast.IfExp():
                return self._conditional(expression, self._test)
            case ast.Call():
                return self._call(expression, truth=True)
        return self.operations.truth(self._evaluate(expression))

    def _evaluate(self, expression: ast.expr) -> Any:
        math = self.math
        match expression:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self._look_up(name)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self._evaluate(owner), name)
            case ast.Tuple(elts=items):
                return tuple(map(self._evaluate, items))
            case ast.List(elts=items):
                return list(map(self._evaluate, items))
            case ast.Subscript(value=container, slice=index):
                return self.operations.item(self._evaluate(container), self._evaluate(index))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in SYMBOLS:
                return math.binary(SYMBOLS[type(operator)], self._evaluate(left), self._evaluate(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return math.negate(self._test(operand))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return math.binary("*", self._evaluate(operand), -1 if isinstance(sign, ast.USub) else 1)
            case ast.UnaryOp(op=ast.Invert(), operand=operand) if number(value := self._evaluate(operand)).kind is int:
                return math.binary("-", -1, value)
            case ast.BoolOp(op=operator, values=operands):
                return self._short_circuit(operator, operands, self._evaluate)
            case ast.IfExp():
                return self._conditional(expression, self._evaluate)
            case ast.Compare():
                return self._compare(expression)
            case ast.Call():
                return self._call(expression, truth=False)
        raise _unsupported(expression)

    def _look_up(self, name: str) -> Any:
        frame = self.frames[-1]
        code = frame.function.__code__
        if name in frame.names:
            return frame.names[name]
        if name in code.co_freevars:
            return inspect.getclosurevars(frame.function).nonlocals[name]
        if name not in (*code.co_varnames, *code.co_cellvars):
            for scope in frame.function.__globals__, vars(builtins):
                if name in scope:
                    return scope[name]
        raise Obstacle(f"{name} may have no value")

    def _call(self, call: ast.Call, truth: bool) -> Any:
        function = self._evaluate(call.func)
        if function is super and not call.args and not truth:
            frame = self.frames[-1]
            return Super(self._look_up("__class__"), frame.names[frame.function.__code__.co_varnames[0]])
        if any(keyword.arg is None for keyword in call.keywords):
            raise _unsupported(call)
        arguments = [self._evaluate(argument) for argument in call.args]
        keywords = {str(keyword.arg): self._evaluate(keyword.value) for keyword in call.keywords}
        return self.call(function, *arguments, keywords=keywords, truth=truth)

    def _short_circuit(
        self, operator: ast.boolop, operands: list[ast.expr], evaluate: Callable[[ast.expr], Any]
    ) -> Any:
        first = evaluate(operands[0])
        if len(operands) == 1:
            return first
        truth = self.operations.truth(first)
        goes_on = truth if isinstance(operator, ast.And) else self.math.negate(truth)
        if goes_on is False:
            return first
        with self._only_if(goes_on):
            return self.math.select(goes_on, self._short_circuit(operator, operands[1:], evaluate), first)

    def _conditional(self, expression: ast.IfExp, evaluate: Callable[[ast.expr], Any]) -> Any:
        condition = self._test(expression.test)
        if isinstance(condition, bool):
            return evaluate(expression.body if condition else expression.orelse)
        with self._only_if(condition):
            yes = evaluate(expression.body)
        with self._only_if(self.math.negate(condition)):
            return self.math.select(condition, yes, evaluate(expression.orelse))

    def _compare(self, chain: ast.Compare) -> Any:
        holds, left = True, self._evaluate(chain.left)
        for operator, operand in zip(chain.ops, chain.comparators, strict=True):
            if holds is False:
                break
            with self._only_if(holds):
                right = self._evaluate(operand)
            holds, left = self.math.both(holds, self.operations.compare(SYMBOLS[type(operator)], left, right)), right
        return holds

    @contextmanager
    def _only_if(self, condition: Any) -> Iterator[None]:
        before = self.math.path
        self.math.path = self.math.both(before, condition)
        yield
        self.math.path = before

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


def _bind(function: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    if function.__code__.co_flags & (inspect.CO_GENERATOR | inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise Obstacle(f"it calls {function.__name__}(), which yields or takes *args")
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
    except TypeError:
        raise Obstacle(f"it calls {function.__name__}() with the wrong arguments") from None
    bound.apply_defaults()
    return dict(bound.arguments)


def _unsupported(syntax: ast.AST) -> Obstacle:
    return Obstacle(f"it uses `{ast.unparse(syntax).splitlines()[0][:60]}`")
