"""Runs one node's method on symbolic values. Calls are inlined, and so are generators."""

import ast
import inspect
import itertools
import random
from collections.abc import Callable, Sequence
from enum import EnumType
from functools import lru_cache, partial
from types import BuiltinMethodType, FunctionType, MethodType

from arena.compiler import functions, numpy_numbers, tables
from arena.compiler.access import Access
from arena.compiler.assignments import Assignments
from arena.compiler.attributes import Attributes, in_class
from arena.compiler.comparisons import Comparisons
from arena.compiler.containers import ALWAYS_MODELLED, Containers
from arena.compiler.expressions import Expressions
from arena.compiler.items import Items
from arena.compiler.library import chance
from arena.compiler.library.arrays import is_ndarray
from arena.compiler.memory import Memory
from arena.compiler.scopes import Closure, Definition, Frame, Generator, body_of
from arena.compiler.shapes import constants_in
from arena.compiler.situation import Situation
from arena.compiler.source import deciding_code, definition_of
from arena.compiler.start import Later, MyGenerator
from arena.compiler.statements import Statements
from arena.compiler.values import (
    LONGEST_CELL,
    UNSET,
    Builtin,
    Choice,
    FrozenList,
    Method,
    Model,
    Obstacle,
    Primitive,
    Symbolic,
    Value,
    View,
    WouldRaise,
    describe,
    from_fields,
    is_key,
    is_plain,
    is_tuple,
)
from arena.compiler.variables import Scope, Variable
from arena.trees.nodes import DecisionTreeNode
from arena.usercode.ownership import is_users
from arena.world import Sighting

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
        self.expressions = Expressions(self)
        self.statements = Statements(self)

    @property
    def is_in_library(self) -> bool:
        return _package(self.frames[-1].function).startswith("arena.compiler.")

    def recognise(self, value: Value) -> Value:
        """What stands for an object, however it was reached."""
        if type(value) is Later:
            return self._taken_at_start(value)
        if isinstance(value, Symbolic) or is_plain(value):
            return value
        if type(value) is FrozenList:
            return self.containers.thawed(value)
        if type(value) is itertools.cycle:
            return self.containers.cycle(value)
        if is_tuple(value):
            return self._with_numbers(value) if len(value) <= LONGEST_CELL else value
        if type(value) is MyGenerator:
            return chance.generator(self, None)
        if id(value) in self.memory.containers:
            return self.memory.containers[id(value)]
        if type(value) in ALWAYS_MODELLED:
            self.containers.make_changeable(value)
        if is_ndarray(value):
            return tables.of_sequence(self, value)
        if type(value) is random.Random:
            return chance.generator(self, value)
        if type(value) in (MethodType, BuiltinMethodType) and type(value.__self__) is random.Random:
            if not hasattr(chance.Random, value.__name__):
                raise Obstacle(f"it calls random.{value.__name__}()")
            return self.attribute(value.__self__, value.__name__)
        return self.situation.recognise(numpy_numbers.literal(value))

    def variable_of(self, later: Later) -> Variable:
        return self.memory.once(later, partial(Variable, Scope.OWN))

    def as_data(self, value: Value) -> Value:
        """A sighting as the tuple that it is, and a state as its name."""
        if isinstance(value, View) and value.role == "sighting":
            fields = (self.situation.read(View("sighting"), name) for name in Sighting._fields)
            return self.math.select(value.present, Sighting(*fields), None)
        if isinstance(value, View) and value.role == "state":
            return self.math.first([(self.situation.is_state(name), name) for name in self.situation.setting.states])
        return value

    def is_constant(self, value: Value, ordered: bool = False) -> bool:
        """Whether this is plain data that never changes. With `ordered`, sets don't count."""
        if id(value) in self.memory.containers or id(value) in self.memory.variables:
            return False
        if type(value) is slice:
            value = value.start, value.stop, value.step
        if is_tuple(value) or type(value) in (list, dict) or (type(value) in (set, frozenset) and not ordered):
            parts = (*value, *value.values()) if type(value) is dict else value
            return all(self.is_constant(part, ordered) for part in parts)
        return is_plain(value) or is_key(value) or type(value) in (range, EnumType)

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

    def _with_numbers(self, value: Value) -> Value:
        """A cell, or the like, with a Number for each of NumPy's and each placeholder."""
        if isinstance(value, Choice):
            return self.math.first([(when, self._with_numbers(option)) for when, option in value.options])
        if not is_tuple(value) or len(value) > LONGEST_CELL:
            return self.recognise(value) if type(value) is Later else numpy_numbers.literal(value)
        is_plain_already = not any(type(part) is Later or numpy_numbers.is_numpy(part) for part in constants_in(value))
        return value if is_plain_already else from_fields(type(value), map(self._with_numbers, value))

    def _taken_at_start(self, later: Later) -> Value:
        if later.how in ("+", "-", "*"):
            a, b = map(self.recognise, later.arguments)
            return self.each_pair(a, b, partial(functions.binary, self, later.how))
        return self.access.read(self.variable_of(later))

    def _call(self, function: Value, arguments: Sequence[Value], keywords: dict[str, Value], truth: bool) -> Value:
        match function:
            case MethodType(__func__=inner, __self__=owner) | Method(function=inner, owner=owner):
                return self.call(inner, owner, *arguments, keywords=keywords, truth=truth)
            case Primitive(write=write):
                return _checked_call(write, (self, *arguments), keywords)
            case Builtin(write=write):
                return self._with_each(arguments, lambda *plain: _checked_call(write, plain, keywords))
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
        return self._enter(frame, _bound(definition, defaults, arguments, keywords), truth)

    def _call_python(
        self, function: FunctionType, arguments: Sequence[Value], keywords: dict[str, Value], truth: bool
    ) -> Value:
        try:
            definition = definition_of(function)
            positional = function.__code__.co_varnames[: function.__code__.co_argcount]
            defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
            given = _bound(definition, defaults | (function.__kwdefaults__ or {}), arguments, keywords)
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


def _checked_call(write: Callable[..., Value], arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    try:
        return write(*arguments, **keywords)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next is None:
            raise Obstacle("it calls a function with arguments that are not compiled") from None
        raise


def _bound(
    definition: Definition, defaults: dict[str, Value], arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    if definition.args.kwarg:
        raise Obstacle("it calls a function that takes **keywords")
    try:
        bound = _signature(definition).bind_partial(*arguments, **keywords).arguments
    except TypeError:
        bound = None
    given = defaults | ({definition.args.vararg.arg: ()} if definition.args.vararg else {}) | (bound or {})
    if bound is None or given.keys() != _signature(definition).parameters.keys():
        name = getattr(definition, "name", "a lambda").strip("_")
        raise Obstacle(f"it calls {name}() with the wrong arguments, or with some that are not compiled")
    return given


@lru_cache(maxsize=4096)
def _signature(definition: Definition) -> inspect.Signature:
    given, kind = definition.args, inspect.Parameter
    groups: list[tuple[Sequence[ast.arg | None], inspect._ParameterKind]] = [
        (given.posonlyargs, kind.POSITIONAL_ONLY),
        (given.args, kind.POSITIONAL_OR_KEYWORD),
        ([given.vararg], kind.VAR_POSITIONAL),
        (given.kwonlyargs, kind.KEYWORD_ONLY),
    ]
    return inspect.Signature([kind(each.arg, how) for names, how in groups for each in names if each])
