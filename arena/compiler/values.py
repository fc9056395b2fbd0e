"""What an expression can stand for while a method is compiled. Anything else stands for itself."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.errors import located


class Obstacle(Exception):
    """The reason why some code can't be compiled faithfully."""

    def __init__(self, reason: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.path, self.line = reason, path, line

    def __str__(self) -> str:
        return located(self.reason, self.path, self.line)


def unsupported(syntax: ast.AST) -> Obstacle:
    return Obstacle(f"it uses `{ast.unparse(syntax).splitlines()[0][:60]}`")


class Symbolic:
    """A value that is only known once a game is being played."""


@dataclass(frozen=True)
class Number(Symbolic):
    """A variable of the generated code. Bounds prove that whole numbers never overflow.

    A float may stand for a whole number in some games, as `max(0, x / 2)` does. Its bounds are that number's.
    """

    name: str
    kind: type
    low: int = 0
    high: int = 1


@dataclass(frozen=True)
class Table(Symbolic):
    """A long sequence of whole numbers, kept among the node's parameters."""

    offset: Number
    length: Number
    low: int
    high: int


@dataclass(frozen=True)
class Items(Symbolic):
    """What a dictionary's `items`, `keys` and `values` give: good only for a loop."""

    values: tuple[Any, ...]


@dataclass(frozen=True)
class View(Symbolic):
    """`me`, `target`, `ally`, `sighting` or `state`. Where `present` is false, it is None."""

    role: str
    present: Any = True


@dataclass(frozen=True)
class Method(Symbolic):
    function: Any
    owner: Any


@dataclass(frozen=True)
class Builtin(Symbolic):
    """A function of the compiler's own, which takes symbolic values and writes the code for its result."""

    write: Callable[..., Any]


@dataclass(frozen=True)
class Super(Symbolic):
    after: type
    owner: Any
