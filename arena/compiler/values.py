"""What an expression can stand for while a method is compiled. Anything else stands for itself."""

import ast
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from types import FunctionType, MethodType
from typing import Any, ClassVar, TypeAlias

from arena.errors import located

Value: TypeAlias = Any
"""A Python object of any kind, or a `Symbolic` in its place."""
Condition: TypeAlias = "Number | bool"

LONGEST_CELL = 4
"""A tuple or a list of up to this length is taken for one value, such as a cell, and not for a row."""
HARMLESS_IN_AN_ENUM = ("__new__", "__init__", "__repr__", "__str__", "__format__", "__reduce_ex__")


class Unset(Enum):
    UNSET = "unset"


UNSET = Unset.UNSET
"""What a variable holds before it is first assigned."""


class Obstacle(Exception):
    """The reason why some code can't be compiled faithfully."""

    def __init__(self, reason: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.path, self.line = reason, path, line

    def __str__(self) -> str:
        return located(self.reason, self.path, self.line)


class WouldRaise(Obstacle):
    """Python raises here. That is an obstacle only if every game gets here; the others are left to Python."""

    def __init__(self, error: type[Exception]) -> None:
        super().__init__(f"it raises {error.__name__}")


class Restart(Exception):
    """Something that was taken for a constant turns out to change, so the node must be compiled again."""


def unsupported(syntax: ast.AST) -> Obstacle:
    return Obstacle(f"it uses `{ast.unparse(syntax).splitlines()[0][:60]}`")


class Symbolic:
    """A value that is only known once a game is being played."""

    noun: ClassVar[str] = "a function"


@dataclass(frozen=True)
class Number(Symbolic):
    """A variable of the generated code. Bounds prove that whole numbers never overflow.

    A float may stand for a whole number in some games, as `max(0, x / 2)` does. Its bounds are that number's.
    """

    name: str
    kind: type
    low: int = 0
    high: int = 1
    dtype: type | None = None
    """Its NumPy type, if it is one of NumPy's numbers."""


@dataclass(frozen=True, eq=False)
class Choice(Symbolic):
    """Values that no one variable could hold, such as None and a pair. In each game, exactly one condition is true."""

    options: tuple[tuple[Condition, Value], ...]


@dataclass(frozen=True)
class View(Symbolic):
    """`me`, `target`, `ally`, `sighting` or `state`. Where `present` is false, it is None."""

    role: str
    present: Condition = True


@dataclass(frozen=True, eq=False)
class Method(Symbolic):
    function: Value
    owner: Value


@dataclass(frozen=True)
class Builtin(Symbolic):
    """A function of the compiler's own, which takes symbolic values and writes the code for its result."""

    write: Callable[..., Value]


@dataclass(frozen=True)
class Primitive(Symbolic):
    """As `Builtin`, but it takes the interpreter first."""

    write: Callable[..., Value]


def primitive(write: Callable[..., Value]) -> Any:
    return Primitive(write)


@dataclass(frozen=True, eq=False)
class Super(Symbolic):
    after: type
    owner: Value


class Model(Symbolic):
    """Stands in for one of Python's objects. Its methods are plain Python, and are compiled as a node's are."""

    is_record: ClassVar[bool] = False
    """Whether it is no more than its fields, as a tuple is."""


class FrozenList(tuple[Value, ...]):
    """A list, as a variable holds it."""


def in_class(kind: type, name: str) -> Value:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), UNSET)


def options_of(value: Value) -> Sequence[tuple[Condition, Value]]:
    return value.options if isinstance(value, Choice) else ((True, value),)


def is_plain(value: Value) -> bool:
    """Whether this is a constant on which Python's operators run nobody's code."""
    return value is None or type(value) in (bool, int, float, str)


def is_number(value: Value) -> bool:
    return type(value) in (bool, int, float, Number) or (isinstance(value, IntEnum) and is_plain_member(value))


def is_scalar(value: Value) -> bool:
    """Whether a variable of the generated code can hold this. A whole number such as `sys.maxsize` stays a constant."""
    return type(value) in (bool, float, Number) or (type(value) is int and abs(value) < 2**53)


def is_plain_member(value: Value) -> bool:
    """Whether this is a member of an enum that adds no operators of its own."""
    if not isinstance(value, Enum) or not set(type(value).__bases__) <= {str, Enum, IntEnum, StrEnum}:
        return False
    own = (name for name, part in vars(type(value)).items() if isinstance(part, FunctionType))
    return not any(name.startswith("__") and name not in HARMLESS_IN_AN_ENUM for name in own)


def is_tuple(value: Value) -> bool:
    """A named tuple counts, unless it has operators of its own."""
    kind = type(value)
    if kind is tuple or kind.__bases__ != (tuple,) or "_fields" not in vars(kind):
        return kind is tuple
    own = (name for name, part in vars(kind).items() if isinstance(part, FunctionType) and name.startswith("__"))
    return set(own) <= {"__repr__", "__str__", "__getnewargs__", "__replace__", "__annotate_func__"}


def is_key(value: Value) -> bool:
    """Whether this is a constant that a dictionary finds by `==`."""
    if is_tuple(value):
        return all(map(is_key, value))
    return (is_plain(value) and value == value) or is_plain_member(value)


def fields_of(value: Value) -> Sequence[Value] | None:
    """The parts of a tuple or a record."""
    if isinstance(value, Model) and value.is_record:
        return tuple(vars(value).values())
    return value if is_tuple(value) or type(value) is FrozenList else None


def from_fields(kind: type, fields: Iterable[Value]) -> Value:
    return tuple.__new__(kind, fields) if issubclass(kind, tuple) else kind(*fields)


def family(value: Value) -> Hashable:
    """Values of one family can share variables: any two numbers, or two tuples of one length."""
    if is_scalar(value):
        return Number, getattr(value, "dtype", None)
    if (fields := fields_of(value)) is not None:
        return id(type(value)), len(fields)
    if type(value) is MethodType:
        return id(value.__func__), id(value.__self__)
    return value if type(value) in (str, int, View) else id(value)


def describe(value: Value) -> str:
    if value is None:
        return "None"
    if isinstance(value, Choice):
        return " or ".join(dict.fromkeys(describe(option) for _, option in value.options))
    if isinstance(value, Number):
        return f"a NumPy {value.dtype.__name__}" if value.dtype else "a float" if value.kind is float else "a number"
    if isinstance(value, Symbolic):
        return value.role if isinstance(value, View) else value.noun
    kind = type(value)
    name = f"NumPy {kind.__name__}" if kind.__module__ == "numpy" else kind.__name__
    return f"{'an' if name[0].lower() in 'aeio' else 'a'} {name}"


def fold(function: Callable[..., Value], *constants: Value, **keywords: Value) -> Value:
    """Work out now what is the same in every game."""
    try:
        return function(*constants, **keywords)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise WouldRaise(type(error)) from None
