"""The names that students bring from the Java assignment and the C++ lab. Each gets an error that names ours."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import NoReturn

from arena.errors import InputError

CLASSES = {
    "WumpusDecisionTree": "WumpusDT",
    "Decision": "DecisionNode",
    "DecisionScene": "arena.mob.Scene",
    "BasicMovementComponent": "arena.mob.PlayerComponent",
    "SteeringBehaviour": "arena.mob.Steering",
}
_TAKE_AN_OWNER = ("make_decision", "get_branch")
_checking = ContextVar("checking", default=True)


def advice(theirs: str, ours: str) -> str:
    return f"{theirs} is the Java or C++ spelling; ours is {ours}"


class Misspelt:
    """Stands in a class under their name. A `__getattr__` would do too, but would slow every attribute."""

    def __init__(self, theirs: str, ours: str, is_method: bool) -> None:
        self.ours, self.is_method = ours, is_method
        self.message = advice(theirs, f"{ours}()" if is_method else f"the attribute .{ours}")

    def __get__(self, *_: object) -> NoReturn:
        raise AttributeError(self.message)


class Ported:
    """A class with a counterpart there. Its own methods are known in camel case, and `fields` by their accessors."""

    def __init_subclass__(cls, fields: Iterable[str] = (), renamed: Mapping[str, str] = {}, **rest: object) -> None:
        super().__init_subclass__(**rest)
        if not _is_ours(cls):
            return _refuse_misspelt_methods(cls) if _checking.get() else None
        methods = {_camel(name): name for name, member in vars(cls).items() if isinstance(member, FunctionType)}
        accessors = {
            spell(f"{verb}{name}"): name for name in fields for verb in ("get_", "set_", "") for spell in (str, _camel)
        }
        for theirs, ours in (methods | accessors | dict(renamed)).items():
            if theirs != ours and (theirs in renamed or not ours.startswith("_")):
                setattr(cls, theirs, Misspelt(theirs, ours, isinstance(getattr(cls, ours, None), FunctionType)))
        return None

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if not isinstance(inspect.getattr_static(self, name), Misspelt)]


@contextmanager
def unchecked() -> Iterator[None]:
    """For code that has already played, and must play as it did."""
    token = _checking.set(False)
    try:
        yield
    finally:
        _checking.reset(token)


def _refuse_misspelt_methods(kind: type) -> None:
    """Nothing would call an overridden `getAction`, unless its class has a `get_action` of its own that does."""
    for theirs, known in (item for base in kind.__mro__ for item in vars(base).items()):
        if isinstance(known, Misspelt) and known.is_method:
            written, ours = inspect.getattr_static(kind, theirs), getattr(kind, known.ours)
            if isinstance(written, FunctionType) and written is not ours and _is_ours(ours):
                raise _mistake_in(written, f"{kind.__name__}.{known.message}")
    for name in _TAKE_AN_OWNER:
        method = vars(kind).get(name)
        if isinstance(method, FunctionType) and method.__code__.co_argcount - len(method.__defaults__ or ()) > 1:
            raise _mistake_in(method, f"write {kind.__name__}.{name}(self), with self.me for the owner")


def _mistake_in(method: FunctionType, cause: str) -> InputError:
    return InputError(cause, method.__code__.co_filename, method.__code__.co_firstlineno)


def _is_ours(code: type | Callable[..., object]) -> bool:
    return str(getattr(code, "__module__", "")).startswith("arena.")


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))
