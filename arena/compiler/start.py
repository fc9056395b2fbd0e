"""What build() takes from the start of its game: the character's cell, and random draws.

The tree is built once more, with a placeholder for each such value. If build() only keeps them, and never looks at
one, then it makes the same tree in every game, and a loop that runs before the first turn can fill them in.
"""

import dis
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partialmethod
from types import CodeType, FrameType
from typing import NoReturn

from arena.compiler.values import Symbolic, Value, is_key, is_number, is_tuple

MINE, SHARED = "me.rng", "random"
DRAWS = ("random", "uniform", "randint", "randrange", "choice")
LOOKS = ("bool", "eq", "lt", "le", "gt", "ge", "hash", "index", "float", "iter", "len", "repr", "format", "getattr")


class Looked(BaseException):
    """build() has looked at a placeholder. It is no Exception, so that build() does not catch it."""


def _look(*_: object) -> NoReturn:
    raise Looked


@dataclass(eq=False)
class Later(Symbolic):
    """An operator and its operands; a draw's method, source and arguments; or an attribute of `me`."""

    how: str
    arguments: tuple[Value, ...] = ()


class _Placeholder(Symbolic):
    """What a `Later` is while build() runs."""

    how: str
    arguments: tuple[Value, ...]
    start: "Start"

    def _combined(self, symbol: str, is_left: bool, other: Value) -> Value:
        """Only where that can't raise."""
        if not all(each._is_number() if type(each) is _Placeholder else is_number(each) for each in (self, other)):
            raise Looked
        return self.start.placeholder(symbol, *((self, other) if is_left else (other, self)))

    def _is_number(self) -> bool:
        return self.how != "choice" or all(map(is_number, self.arguments[1]))

    __add__, __radd__ = partialmethod(_combined, "+", True), partialmethod(_combined, "+", False)
    __sub__, __rsub__ = partialmethod(_combined, "-", True), partialmethod(_combined, "-", False)
    __mul__, __rmul__ = partialmethod(_combined, "*", True), partialmethod(_combined, "*", False)
    __class__ = property(_look)
    locals().update({f"__{name}__": _look for name in LOOKS})


class Start:
    def __init__(self) -> None:
        self.taken: list[Later] = []
        """In the order in which build() took them."""
        self.rng = MyGenerator(self)
        self.is_watching = self._has_singletons = False

    def placeholder(self, how: str, *arguments: Value) -> Value:
        made: Value = _Placeholder()
        made.how, made.arguments, made.start = how, arguments, self
        self.taken.append(made)
        return made

    def draw(self, method: str, source: str, *arguments: Value) -> Value:
        if method == "choice":
            arguments = tuple(tuple(each) if type(each) in (list, str, range) else each for each in arguments)
            options = arguments[0] if is_tuple(arguments[0]) else (None,)
            if any(option is None for option in options):
                raise Looked
            self._has_singletons |= any(type(option) not in (int, float, str, tuple) for option in options)
        if not is_key(arguments):
            raise Looked
        return self.placeholder(method, source, *arguments)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """`is` and `type` tell a placeholder from a value without its knowing, so the code that ran is searched."""
        ran: set[CodeType] = set()

        def note(frame: FrameType, *_: object) -> None:
            if not is_ours(frame):
                ran.add(frame.f_code)

        usual, profiler = {name: getattr(random, name) for name in DRAWS}, sys.getprofile()
        vars(random).update({name: _Draw(self, name, SHARED) for name in DRAWS})
        sys.setprofile(note)
        self.is_watching = True
        try:
            yield
        finally:
            self.is_watching = False
            sys.setprofile(profiler)
            vars(random).update(usual)
            for each in self.taken:
                vars(object)["__class__"].__set__(each, Later)
        if any("type" in code.co_names or (self._has_singletons and _compares_identity(code)) for code in ran):
            raise Looked


class MyGenerator:
    """`me.rng`, which build() may also keep for its nodes."""

    def __init__(self, start: Start) -> None:
        self._start = start

    def __getattr__(self, method: str) -> Callable[..., Value]:
        return _Draw(self._start, method, MINE) if method in DRAWS else _look()


class _Draw:
    """Not a function, so that a node which keeps it is not compiled."""

    def __init__(self, start: Start, *names: str) -> None:
        self._start, self._names = start, names

    def __call__(self, *arguments: Value) -> Value:
        return self._start.draw(*self._names, *arguments)


def is_ours(frame: FrameType) -> bool:
    """Or Python's."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package == "arena" or (package in sys.stdlib_module_names and package in sys.modules)


def _compares_identity(code: CodeType) -> bool:
    return any(instruction.opname == "IS_OP" for instruction in dis.get_instructions(code))
