"""Evaluates expressions on symbolic values. Syntax that has no case here is not compiled."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NoReturn

from arena.compiler import numpy_numbers
from arena.compiler.code import number
from arena.compiler.functions import binary
from arena.compiler.library import text
from arena.compiler.scopes import SOURCE, Closure, Comprehension, Definition, Frame, Generator, body_of
from arena.compiler.values import UNSET, Condition, Obstacle, Super, Value, WouldRaise, unsupported

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
COLLECTED: dict[type, type] = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}
MAX_EXPRESSIONS = 200_000
Evaluate = Callable[[ast.expr], Value]


class Expressions:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math = run, run.math
        self._work = 0

    def test(self, expression: ast.expr) -> Condition:
        match expression:
            case ast.BoolOp():
                value = self._short_circuit(expression.op, expression.values, self.test)
            case ast.IfExp():
                value = self._conditional(expression, self.test)
            case ast.Call():
                value = self._call(expression, truth=True)
            case _:
                value = self.evaluate(expression)
        return self.run.comparisons.truth(value)

    def evaluate(self, expression: ast.expr) -> Value:
        self._work += 1
        if self._work > MAX_EXPRESSIONS:
            raise Obstacle("it is too long")
        value = self._evaluate(expression)
        if not (isinstance(expression, ast.Name) and self.run.frames[-1].holder_of(expression.id)):
            self.run.note_if_node(value)
        return self.run.recognise(value)

    def operate(self, operator: ast.operator, left: Value, right: Value) -> Value:
        if type(operator) not in SYMBOLS:
            raise Obstacle("it multiplies matrices")
        return self.run.each_pair(left, right, partial(binary, self.run, SYMBOLS[type(operator)]))

    def closure(self, definition: Definition) -> Closure:
        given = definition.args
        pairs = [*zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1], strict=False)][::-1]
        pairs += [(name, value) for name, value in zip(given.kwonlyargs, given.kw_defaults, strict=True) if value]
        return Closure(definition, self._captured(), {name.arg: self.evaluate(value) for name, value in pairs})

    def mangled(self, name: str) -> str:
        """In a class, Python reads `self.__radius` as `self._Class__radius`."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        scopes = self.run.frames[-1].function.__code__.co_qualname.split(".")
        classes = [scope for scope, inner in pairwise(scopes) if "<locals>" not in (scope, inner)]
        return f"_{classes[-1].lstrip('_')}{name}" if classes else name

    def _evaluate(self, expression: ast.expr) -> Value:
        run = self.run
        match expression:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self._look_up(name)
            case ast.Attribute(value=owner, attr=name):
                return run.attribute(self.evaluate(owner), self.mangled(name))
            case ast.Call():
                return self._call(expression, truth=False)
            case ast.Compare():
                return self._compare(self.evaluate(expression.left), expression.ops, expression.comparators)
            case ast.BinOp(left=left, op=operator, right=right):
                return self.operate(operator, self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self.math.negate(self.test(operand))
            case ast.UnaryOp(op=sign, operand=operand):
                return run.each(self.evaluate(operand), partial(self._unary, expression, sign))
            case ast.BoolOp(op=connective, values=operands):
                return self._short_circuit(connective, operands, self.evaluate)
            case ast.IfExp():
                return self._conditional(expression, self.evaluate)
            case ast.Subscript(value=container, slice=index):
                return run.items.item(self.evaluate(container), self.evaluate(index))
            case ast.Slice(lower=lower, upper=upper, step=step):
                return slice(*(part and self.evaluate(part) for part in (lower, upper, step)))
            case ast.Tuple(elts=items):
                return tuple(self._listed(items))
            case ast.List(elts=items):
                return run.containers.new(self._listed(items))
            case ast.Set(elts=items):
                return run.containers.collected(tuple(self._listed(items)), set)
            case ast.Dict(keys=keys, values=values) if all(keys):
                pairs = ((self.evaluate(key), self.evaluate(value)) for key, value in zip(keys, values) if key)  # noqa: B905
                return run.containers.collected(tuple(pairs), dict)
            case ast.GeneratorExp():
                return self._generator(expression)
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return run.containers.collected(self._generator(expression), COLLECTED[type(expression)])
            case ast.Lambda():
                return self.closure(expression)
            case ast.NamedExpr(target=target, value=named) if SOURCE not in run.frames[-1].body.locals:
                run.statements.assign(target, value := self.evaluate(named))
                return value
            case ast.JoinedStr(values=pieces):
                texts = [self.evaluate(piece) for piece in pieces]
                return "".join(texts) if all(type(each) is str for each in texts) else text.Text()
            case ast.FormattedValue(value=shown, conversion=conversion, format_spec=spec):
                value = self.evaluate(shown)
                how = self.evaluate(spec) if spec else ""
                if type(how) is str and not {"{", "}"} & set(how):
                    form = "{" + (f"!{chr(conversion)}" if conversion > 0 else "") + f":{how}}}"
                    return text.made_by(run, str.format, form, value)
        raise unsupported(expression)

    def _look_up(self, name: str) -> Value:
        frame, variable = self.run.frames[-1], self.run.attributes.variable
        code, scope = frame.function.__code__, frame.function.__globals__

        def unbound() -> NoReturn:
            raise WouldRaise(NameError)

        if holder := frame.holder_of(name):
            if (holder, name) not in self.math.names:
                raise Obstacle(f"{name} may have no value, or name a container that has been replaced")
            return self.math.each(self.math.names[holder, name], lambda value: unbound() if value is UNSET else value)
        if self.mangled(name) != name:
            raise Obstacle(f"it reads the private name {name}")
        if name in code.co_freevars:
            cell = (frame.function.__closure__ or ())[code.co_freevars.index(name)]
            return variable(cell, "", cell_contents(cell), unbound)
        return variable(scope, name, scope.get(name, UNSET), lambda: vars(builtins).get(name) or unbound())

    def _captured(self) -> Frame:
        frame = self.run.frames[-1]
        frame.is_captured = True
        return frame

    def _generator(self, comprehension: Comprehension) -> Generator:
        source, outer = self.evaluate(comprehension.generators[0].iter), self._captured()
        return Generator(Frame(outer.function, body_of(comprehension), outer), {SOURCE: source}, self.math.depth)

    def _unary(self, expression: ast.expr, sign: ast.unaryop, value: Value) -> Value:
        kind = number(value).kind
        if isinstance(sign, ast.Invert) and kind is int:
            return binary(self.run, "-", -1, value)
        if isinstance(sign, ast.Invert) or (kind is bool and numpy_numbers.dtype_of(value)):
            raise unsupported(expression)
        return binary(self.run, "*", value, -1 if isinstance(sign, ast.USub) else 1)

    def _listed(self, items: list[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for item in items:
            if isinstance(item, ast.Starred):
                values += self.run.each(self.evaluate(item.value), lambda one: tuple(self.run.items.fixed(one)))
            else:
                values.append(self.evaluate(item))
        return values

    def _call(self, call: ast.Call, truth: bool) -> Value:
        function, frame = self.evaluate(call.func), self.run.frames[-1]
        if function is super and not call.args and frame.outer is None:
            return Super(self._look_up("__class__"), self._look_up(frame.function.__code__.co_varnames[0]))
        if not all(keyword.arg for keyword in call.keywords):
            raise unsupported(call)
        arguments = self._listed(call.args)
        keywords = {str(keyword.arg): self.evaluate(keyword.value) for keyword in call.keywords}
        return self.run.call(function, *arguments, keywords=keywords, truth=truth)

    def _short_circuit(self, operator: ast.boolop, operands: list[ast.expr], evaluate: Evaluate) -> Value:
        first = evaluate(operands[0])
        if len(operands) == 1:
            return first
        is_and, truth = isinstance(operator, ast.And), self.run.comparisons.truth(first)
        settled = (not is_and) if truth is first else first
        goes_on = truth if is_and else self.math.negate(truth)
        return self.math.branch(goes_on, lambda: self._short_circuit(operator, operands[1:], evaluate), lambda: settled)

    def _conditional(self, expression: ast.IfExp, evaluate: Evaluate) -> Value:
        condition = self.test(expression.test)
        return self.math.branch(condition, lambda: evaluate(expression.body), lambda: evaluate(expression.orelse))

    def _compare(self, left: Value, operators: list[ast.cmpop], operands: list[ast.expr]) -> Value:
        right = self.evaluate(operands[0])
        holds = self.run.comparisons.compare(SYMBOLS[type(operators[0])], left, right)
        if len(operands) == 1:
            return holds
        truth = self.run.comparisons.truth(holds)
        failed = False if truth is holds else holds
        return self.math.branch(truth, lambda: self._compare(right, operators[1:], operands[1:]), lambda: failed)


def cell_contents(cell: Value) -> Value:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET
