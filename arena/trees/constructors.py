"""What a node class's constructor takes, read from its signature."""

import inspect
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar

CHILD_PARAMETERS = ("if_true", "if_false", "children")
TARGET_NAMES = ("target", "player", "hunter", "wumpus", "opponent", "other", "enemy", "prey")
T = TypeVar("T")


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """Work something out once for each node class."""
    return lru_cache(maxsize=1024)(function)


class Constructor(NamedTuple):
    """The names under which it wants the two characters, and its other parameters."""

    signature: inspect.Signature
    me: str | None
    target: str | None
    own: tuple[inspect.Parameter, ...]


def signature_of(function: Callable[..., object], follow_wrapped: bool = True) -> inspect.Signature:
    """From Python 3.14, an annotation may name what is only imported under TYPE_CHECKING."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, follow_wrapped=follow_wrapped, annotation_format=Format.FORWARDREF)
    return inspect.signature(function, follow_wrapped=follow_wrapped)


@per_class
def constructor_of(kind: type) -> Constructor:
    signature = signature_of(kind)
    named = [p for p in signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if signature.parameters and not named:
        # It hands its arguments on, and may supply some itself.
        bases = (base for base in kind.__mro__[1:] if "__init__" in vars(base) and hasattr(base, "make_decision"))
        inherited = constructor_of(next(bases))
        return inherited._replace(
            own=tuple(p.replace(default=None) if p.default is p.empty else p for p in inherited.own)
        )
    names = [p.name for p in named]
    leading = [p for p in named if p.kind is not p.KEYWORD_ONLY]
    me = "me" if "me" in names else next((p.name for p in leading[:1] if _may_be_a_character(p)), None)
    target = "target" if "target" in names else next((p.name for p in leading[1:2] if _is_the_target(p)), None)
    own = tuple(p for p in named if p.name not in (me, target, *CHILD_PARAMETERS))
    return Constructor(signature, me, target, own)


def _may_be_a_character(parameter: inspect.Parameter) -> bool:
    has_value = parameter.default is not parameter.empty and parameter.default is not None
    return not has_value and _annotation(parameter) not in ("int", "float", "str", "bool")


def _is_the_target(parameter: inspect.Parameter) -> bool:
    is_named_so = parameter.name in TARGET_NAMES or _annotation(parameter) == "Character"
    return is_named_so and _may_be_a_character(parameter)


def _annotation(parameter: inspect.Parameter) -> object:
    annotation = getattr(parameter.annotation, "__forward_arg__", parameter.annotation)
    return getattr(annotation, "__name__", annotation)


def own_parameters(kind: type) -> tuple[inspect.Parameter, ...]:
    """A node's parameters, less the two characters and the children."""
    return constructor_of(kind).own
