"""Which code is a user's: whatever is not the arena's, Python's or an installed library's."""

import inspect
import os
import site
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

_LIBRARY_FOLDERS = (Path(__file__).parents[1], Path(os.__file__).parent, *site.getsitepackages(), site.USER_SITE)
_LIBRARIES = ("<frozen", *(f"{folder}{os.sep}" for folder in _LIBRARY_FOLDERS))


def is_users(value: object) -> bool:
    """A function or a module is known by its file, and anything else by its class's module."""
    if isinstance(value, FunctionType):
        return not value.__code__.co_filename.startswith(_LIBRARIES)
    name = module_name(value)
    module = value if isinstance(value, ModuleType) else sys.modules.get(name)
    if module is None or name == "__main__":
        return True  # an entry's neighbours are forgotten once imported, and a notebook has no file
    return not (file_of(module) or "<frozen").startswith(_LIBRARIES)


def file_of(module: object) -> str | None:
    """Reads nothing through the module, since a lazy one would load."""
    path = inspect.getattr_static(module, "__file__", None) if isinstance(module, ModuleType) else None
    return path if isinstance(path, str) else None


def module_name(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    return str((value if isinstance(value, type | FunctionType) else type(value)).__module__)


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)
