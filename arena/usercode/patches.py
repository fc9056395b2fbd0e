"""Users' code may not change the arena's classes or modules: that would reach its opponent, and only in Python."""

import operator
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType

from arena.errors import InputError
from arena.usercode.ownership import is_users

BOOKKEEPING = {"__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__", "__warningregistry__"}
"""What Python itself adds to a class or a module as it is used."""
_ABSENT = object()


class Originals:
    """What the arena's modules and classes hold now."""

    def __init__(self) -> None:
        self._members = [(owner, dict(vars(owner))) for owner in _modules_and_classes()]

    def restore(self) -> InputError | None:
        """Undoes any patches, and gives the error for them."""
        error = None
        for owner, then in self._members:
            now = vars(owner)
            if len(now) == len(then) and all(map(operator.is_, now.values(), then.values())):
                continue
            # A module gains its submodules as they are imported, while a class's new member hides an inherited one.
            for name in now.keys() | then.keys() if isinstance(owner, type) else then:
                patch = now.get(name, _ABSENT)
                if patch is not then.get(name, _ABSENT) and name not in BOOKKEEPING:
                    setattr(owner, name, then[name]) if name in then else delattr(owner, name)
                    error = error or _refusal(owner, name, patch)
        return error


@contextmanager
def patches_refused() -> Iterator[None]:
    originals = Originals()
    try:
        yield
    finally:
        error = originals.restore()
    if error:
        raise error


def refuse_earlier_patches() -> None:
    """Those of the calling program would be compiled here, but would not reach the workers."""
    for owner in _modules_and_classes():
        if isinstance(owner, type) and owner.__module__.startswith(("arena.trees.", "arena.world")):
            for name, member in vars(owner).items():
                if isinstance(member, FunctionType) and not name.startswith("__") and is_users(member):
                    raise _refusal(owner, name, member)


def _modules_and_classes() -> Iterator[ModuleType | type]:
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "arena" and not getattr(vars(module).get("__spec__"), "_initializing", False):
            yield module
            yield from (kind for kind in vars(module).values() if isinstance(kind, type) and kind.__module__ == name)


def _refusal(owner: ModuleType | type, name: str, patch: object) -> InputError:
    cause = f"it changes {owner.__name__}.{name}, which is the arena's"
    cause += "; write a subclass, or a function of your own"
    if isinstance(patch, FunctionType) and is_users(patch):
        return InputError(cause, patch.__code__.co_filename, patch.__code__.co_firstlineno)
    return InputError(cause)
