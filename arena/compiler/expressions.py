"""Evaluates expressions on symbolic values. Syntax that has no case here is not compiled."""

import ast
import builtins
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import pairwise
from types import FunctionType
from typing import Any

from arena.compiler.arithmetic import Arithmetic, number
from arena.compiler.attributes import Getter, attribute
from arena.compiler.functions import Functions
from arena.compiler.operations import Operations, is_key
from arena.compiler.scopes import Evaluate, Scopes
from arena.compiler.situation import Situation
from arena.compiler.values import Obstacle, Super, unsupported
from arena.trees.nodes import DecisionTreeNode

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
MAX_EXPRESSIONS = 50_000


@dataclass
class Frame:
    function: FunctionType
    names: dict[str, Any]
    truth_only: bool
    """Whether the caller only tests the result, so that results of different types can be merged."""
    results: list[tuple[Any, Any]] = field(default_factory=list)
    """Each value returned, with the path on which it is."""
    statement_path: Any = None
    """The path on which the present statement began; None in a comprehension or a lambda."""


class Expressions(ABC):
    def __init__(self, node: DecisionTreeNode, math: Arithmetic, situation: Situation) -> None:
        self.node, self.math, self.situation = node, math, situation
        self.operations = Operations(math, situation)
        self.functions = Functions(self.operations)
        self.scopes = Scopes(self)
        self.frames: list[Frame] = []
        self._work = 0

    @abstractmethod
    def call(self, function: Any, *arguments: Any, keywords: dict[str, Any] | None = None, truth: bool = False) -> Any:
        """With `truth`, only whether the result is true."""

    def attribute(self, owner: Any, name: str) -> Any:
        found = attribute(owner, name, self.node, self.situation)
        return self.call(found.method) if isinstance(found, Getter) else found

    def assign(self, target: ast.expr, value: Any) -> None:
        self._count_work()
        frame = self.frames[-1]
        code = frame.function.__code__
        match target:
            case ast.Name(id=name) if frame.statement_path is None or name in (*code.co_varnames, *code.co_cellvars):
                frame.names[name] = value
            case ast.Tuple(elts=parts) if len(items := self.operations.items(value)) == len(parts):
                for part, item in zip(parts, items, strict=True):
                    self.assign(part, item)
            case _:
                raise Obstacle(f"it assigns to {ast.unparse(target)}")

    def test(self, expression: ast.expr) -> Any:
        match expression:
            case ast.BoolOp():
                return self._short_circuit(expression.op, expression.values, self.test)
            case ast.IfExp():
                return self._conditional(expression, self.test)
            case ast.Call():
                return self._call(expression, truth=True)
        return self.operations.truth(self.evaluate(expression))

    def evaluate(self, expression: ast.expr) -> Any:
        self._count_work()
        return self.situation.recognise(self._evaluate(expression))

    @contextmanager
    def only_if(self, condition: Any) -> Iterator[None]:
        before = self.math.path
        self.math.path = self.math.both(before, condition)
        yield
        self.math.path = before

    def _count_work(self) -> None:
        self._work += 1
        if self._work > MAX_EXPRESSIONS:
            raise Obstacle("it is too long")

    def _evaluate(self, expression: ast.expr) -> Any:
        math = self.math
        match expression:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self._look_up(name)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.evaluate(owner), self._mangled(name))
            case ast.Tuple(elts=items):
                return tuple(self._listed(items))
            case ast.List(elts=items):
                return self._listed(items)
            case ast.Set(elts=items):
                return set(map(self._key, items))
            case ast.Dict(keys=keys, values=values) if all(keys):
                return {self._key(key): self.evaluate(value) for key, value in zip(keys, values, strict=True) if key}
            case ast.ListComp():
                return self.scopes.comprehended(expression)
            case ast.Subscript(value=container, slice=index):
                return self.operations.item(self.evaluate(container), self.evaluate(index))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in SYMBOLS:
                return math.binary(SYMBOLS[type(operator)], self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return math.negate(self.test(operand))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return math.binary("*", self.evaluate(operand), -1 if isinstance(sign, ast.USub) else 1)
            case ast.UnaryOp(op=ast.Invert(), operand=operand) if number(value := self.evaluate(operand)).kind is int:
                return math.binary("-", -1, value)
            case ast.BoolOp(op=operator, values=operands):
                return self._short_circuit(operator, operands, self.evaluate)
            case ast.IfExp():
                return self._conditional(expression, self.evaluate)
            case ast.Compare():
                return self._compare(expression)
            case ast.Call():
                return self._call(expression, truth=False)
            case ast.NamedExpr(target=target, value=named) if math.path == self.frames[-1].statement_path:
                self.assign(target, value := self.evaluate(named))
                return value
        raise unsupported(expression)

    def _look_up(self, name: str) -> Any:
        frame = self.frames[-1]
        code = frame.function.__code__
        if name in frame.names:
            return frame.names[name]
        if name in code.co_freevars:
            with suppress(ValueError):
                return (frame.function.__closure__ or ())[code.co_freevars.index(name)].cell_contents
        elif name not in (*code.co_varnames, *code.co_cellvars) and self._mangled(name) == name:
            for scope in frame.function.__globals__, vars(builtins):
                if name in scope:
                    return scope[name]
        raise Obstacle(f"{name} may have no value")

    def _mangled(self, name: str) -> str:
        """In a class, Python reads `self.__radius` as `self._Class__radius`."""
        scopes = self.frames[-1].function.__code__.co_qualname.split(".")
        classes = [scope for scope, inner in pairwise(scopes) if "<locals>" not in (scope, inner)]
        is_private = classes and name.startswith("__") and not name.endswith("__")
        return f"_{classes[-1].lstrip('_')}{name}" if is_private else name

    def _listed(self, items: list[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for item in items:
            if isinstance(item, ast.Starred):
                values += self.operations.items(self.evaluate(item.value))
            else:
                values.append(self.evaluate(item))
        return values

    def _key(self, expression: ast.expr) -> Any:
        if not is_key(key := self.evaluate(expression)):
            raise Obstacle(f"it uses `{ast.unparse(expression)}` in a set or as a key")
        return key

    def _call(self, call: ast.Call, truth: bool) -> Any:
        function = self.evaluate(call.func)
        match call:
            case ast.Call(args=[], keywords=[]) if function is super and self.frames[-1].statement_path is not None:
                first = next(iter(self.frames[-1].function.__code__.co_varnames), "self")
                result: Any = Super(self._look_up("__class__"), self._look_up(first))
            case ast.Call(args=[ast.GeneratorExp() as values], keywords=[]) if _is_one_of(function, any, all):
                result = self.scopes.search(values, stop_at=function is any)
            case ast.Call(args=[ast.GeneratorExp() as values], keywords=[]) if function is sum:
                terms = [self.math.select(kept, term, 0) for kept, term in self.scopes.generate(values, self.evaluate)]
                result = self.call(sum, terms)
            case ast.Call(args=[ast.GeneratorExp() as values], keywords=[]) if _is_one_of(function, min, max):
                result = self.call(function, self.scopes.comprehended(values))
            case ast.Call(args=[_, *_], keywords=[ast.keyword(arg="key", value=key)]) if _is_one_of(function, min, max):
                result = self.functions.extreme(function, self._listed(call.args), self.scopes.key_function(key))
            case _ if all(keyword.arg for keyword in call.keywords):
                arguments = self._listed(call.args)
                keywords = {str(keyword.arg): self.evaluate(keyword.value) for keyword in call.keywords}
                return self.call(function, *arguments, keywords=keywords, truth=truth)
            case _:
                raise unsupported(call)
        return self.operations.truth(result) if truth else result

    def _short_circuit(self, operator: ast.boolop, operands: list[ast.expr], evaluate: Evaluate) -> Any:
        first = evaluate(operands[0])
        if len(operands) == 1:
            return first
        truth = self.operations.truth(first)
        goes_on = truth if isinstance(operator, ast.And) else self.math.negate(truth)
        if goes_on is False:
            return first
        with self.only_if(goes_on):
            return self.math.select(goes_on, self._short_circuit(operator, operands[1:], evaluate), first)

    def _conditional(self, expression: ast.IfExp, evaluate: Evaluate) -> Any:
        condition = self.test(expression.test)
        if isinstance(condition, bool):
            return evaluate(expression.body if condition else expression.orelse)
        with self.only_if(condition):
            yes = evaluate(expression.body)
        with self.only_if(self.math.negate(condition)):
            return self.math.select(condition, yes, evaluate(expression.orelse))

    def _compare(self, chain: ast.Compare) -> Any:
        holds, left = True, self.evaluate(chain.left)
        for operator, operand in zip(chain.ops, chain.comparators, strict=True):
            if holds is False:
                break
            with self.only_if(holds):
                right = self.evaluate(operand)
            holds, left = self.math.both(holds, self.operations.compare(SYMBOLS[type(operator)], left, right)), right
        return holds


def _is_one_of(function: object, *functions: object) -> bool:
    return any(function is each for each in functions)
