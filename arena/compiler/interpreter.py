"""Runs one node's method on symbolic values. Calls are inlined, and so are generators."""

from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType, MethodType

from arena.compiler import functions
from arena.compiler.access import Access
from arena.compiler.arguments import bound_arguments, checked_call
from arena.compiler.assignments import Assignments
from arena.compiler.attributes import Attributes
from arena.compiler.comparisons import Comparisons
from arena.compiler.containers import Containers
from arena.compiler.expressions import Expressions
from arena.compiler.items import Items
from arena.compiler.memory import Memory
from arena.compiler.recognition import Recognition
from arena.compiler.scopes import Closure, Frame, Generator, body_of
from arena.compiler.situation import Situation
from arena.compiler.source import deciding_code, definition_of
from arena.compiler.statements import Statements
from arena.compiler.values import (
    UNSET,
    Builtin,
    Method,
    Model,
    Obstacle,
    Primitive,
    Value,
    WouldRaise,
    describe,
    in_class,
    options_of,
)
from arena.trees.nodes import DecisionTreeNode
from arena.usercode.ownership import is_users

MAX_CALL_DEPTH = 40


class Interpreter:
    def __init__(self, node: DecisionTreeNode, situation: Situation, memory: Memory) -> None:
        self.node, self.situation, self.memory = node, situation, memory
        self.math, self.parameters = situation.math, situation.parameters
        self.frames: list[Frame] = []
        self.looped_over: list[Value] = []
        self.access = Access(self.math, self.parameters, memory)
        self.comparisons, self.items, self.containers = Comparisons(self), Items(self), Containers(self)
        self.attributes, self.assignments = Attributes(self), Assignments(self)
        recognition = Recognition(self)
        self.recognise, self.as_data = recognition.recognise, recognition.as_data
        self.is_constant, self.variable_of = recognition.is_constant, recognition.variable_of
        self.expressions = Expressions(self)
        self.statements = Statements(self)

    @property
    def is_in_library(self) -> bool:
        return _package(self.frames[-1].function).startswith("arena.compiler.")

    def note_if_node(self, value: Value) -> None:
        """The node has been reached other than as `self`, where another of its class would not find itself."""
        self.parameters.is_particular |= any(option is self.node for _, option in options_of(value))

    def each(self, value: Value, use: Callable[[Value], Value]) -> Value:
        return self.math.each(value, lambda option: self.math.each(self.recognise(option), use))

    def each_pair(self, a: Value, b: Value, use: Callable[[Value, Value], Value]) -> Value:
        return self.each(a, lambda left: self.each(b, lambda right: use(left, right)))

    def attribute(self, owner: Value, name: str) -> Value:
        return self.each(owner, lambda one: self.attributes.read(one, name))

    def call(
        self, function: Value, *arguments: Value, keywords: dict[str, Value] | None = None, truth: bool = False
    ) -> Value:
        """With `truth`, only whether the result is true."""
        result = self.each(function, lambda one: self._call(one, arguments, keywords or {}, truth))
        return self.comparisons.truth(result) if truth else result

    def call_special(self, owner: Value, name: str, verb: str, *arguments: Value) -> Value:
        """A method that Python looks up in the class, such as `__len__`."""
        if not isinstance(method := in_class(type(owner), name), FunctionType) or not isinstance(owner, Model):
            raise Obstacle(f"it {verb or 'changes'} {describe(owner)}")
        return self.call(method, owner, *arguments)

    def return_(self, value: Value) -> None:
        self._forget(self.frames[-1])
        self.math.jump(self.frames[-1], value)

    def yield_(self, value: Value) -> None:
        """The body of the loop over this generator is compiled in here."""
        frame = self.frames.pop()
        try:
            assert frame.consume
            frame.consume(value)
        finally:
            self.frames.append(frame)

    def drive(self, generator: Generator, consume: Callable[[Value], object]) -> None:
        if generator.is_used or generator.depth != self.math.depth:
            raise Obstacle("it uses one generator in more than one loop")
        generator.is_used, generator.frame.consume, before = True, consume, self.looped_over
        self.looped_over = [*before, *generator.arguments.values()]
        try:
            self._run(generator.frame, generator.arguments)
        finally:
            self.looped_over = before

    def blame(self, obstacle: Obstacle, function: FunctionType, line: int) -> None:
        """Name the innermost line that the user wrote, and of a library, only the function that was called there."""
        path, own = function.__code__.co_filename, deciding_code(self.node)
        if obstacle.path is None and (is_users(function) or (own and own.co_filename == path)):
            obstacle.path, obstacle.line = path, line

    def _call(self, function: Value, arguments: Sequence[Value], keywords: dict[str, Value], truth: bool) -> Value:
        match function:
            case MethodType(__func__=inner, __self__=owner) | Method(function=inner, owner=owner):
                return self.call(inner, owner, *arguments, keywords=keywords, truth=truth)
            case Primitive(write=write):
                return checked_call(write, (self, *arguments), keywords)
            case Builtin(write=write):
                return self._with_each(arguments, lambda *plain: checked_call(write, plain, keywords))
            case Closure(definition=definition, outer=outer, defaults=defaults):
                frame = Frame(outer.function, body_of(definition), outer)
            case FunctionType() if function not in functions.KNOWN:
                return self._call_python(function, arguments, keywords, truth)
            case type() if issubclass(function, Model):
                return function(*arguments)
            case None:
                raise WouldRaise(TypeError)
            case _:
                found = functions.implementation(self, function, tuple(arguments), keywords)
                return self._call(found, arguments, keywords, truth)
        return self._enter(frame, bound_arguments(definition, defaults, arguments, keywords), truth)

    def _call_python(
        self, function: FunctionType, arguments: Sequence[Value], keywords: dict[str, Value], truth: bool
    ) -> Value:
        try:
            definition = definition_of(function)
            positional = function.__code__.co_varnames[: function.__code__.co_argcount]
            defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
            given = bound_arguments(definition, defaults | (function.__kwdefaults__ or {}), arguments, keywords)
            return self._enter(Frame(function, body_of(definition)), given, truth)
        except Obstacle as obstacle:
            if obstacle.path is None and not is_users(function) and not _package(function).startswith("arena."):
                raise Obstacle(f"it calls {_package(function)}.{function.__name__}()") from None
            raise

    def _enter(self, frame: Frame, arguments: dict[str, Value], truth: bool) -> Value:
        if frame.body.yields:
            return Generator(frame, arguments, self.math.depth)
        frame.truth_only = truth
        return self._run(frame, arguments)

    def _run(self, frame: Frame, arguments: dict[str, Value]) -> Value:
        if len(self.frames) >= MAX_CALL_DEPTH or sum(each.body is frame.body for each in self.frames) > 8:
            raise Obstacle("it makes too many calls")
        self.math.names.update({(frame, name): arguments.get(name, UNSET) for name in sorted(frame.body.locals)})

        def body() -> None:
            self.statements.execute(frame.body.statements)
            if self.math.path is not False:
                self.return_(False if frame.truth_only else None)

        self.frames.append(frame)
        try:
            return self.math.block(frame, body)
        finally:
            self.frames.pop()

    def _forget(self, frame: Frame) -> None:
        for name in () if frame.is_captured else frame.body.locals:
            self.math.names.pop((frame, name), None)

    def _with_each(self, values: Sequence[Value], use: Callable[..., Value]) -> Value:
        """`use(*values)`, with no Choice among them."""
        if not values:
            return use()
        return self.each(values[0], lambda one: self._with_each(values[1:], partial(use, one)))


def _package(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__"))
