"""Users' Python, run from its text: never from a cache, and never shared between two entries."""

import itertools
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from arena.errors import InputError
from arena.files import File
from arena.usercode.generators import seeded_generators
from arena.usercode.neighbours import remember_text

_MODULE_NUMBERS = itertools.count()


def run_module(file: File) -> ModuleType:
    module = ModuleType(f"arena_entry_{next(_MODULE_NUMBERS)}")
    module.__file__ = file.path
    remember_text(file)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up here
    with user_errors(file.path), seeded_generators(), _neighbours_importable(Path(file.path).resolve().parent):
        exec(compile(file.text, file.path, "exec", dont_inherit=True), vars(module))
    return module


@contextmanager
def user_errors(path: str) -> Iterator[None]:
    """Report whatever users' code raises as a mistake at its line."""
    try:
        yield
    except SyntaxError as error:
        raise InputError(f"{type(error).__name__}: {error.msg}", error.filename or path, error.lineno) from None
    except InputError as error:
        if error.path is None:
            error.path, error.line = path, last_line_in(path, error)
        raise
    except (Exception, SystemExit) as error:
        raise InputError(in_words(error, path), path, last_line_in(path, error)) from None


def in_words(error: BaseException, path: str) -> str:
    """An exception from the code in the file at `path`."""
    words = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, ModuleNotFoundError) and (Path(path).parent / f"{error.name}.py").is_file():
        return f"{words}; import a file that lies beside this one at the top, not inside a function"
    return words


def last_line_in(path: str, error: BaseException) -> int | None:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    return lines[-1] if lines else None


@contextmanager
def _neighbours_importable(folder: Path) -> Iterator[None]:
    """Let a file import the modules beside it, then forget them: another entry may have its own of that name."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.path_importer_cache.pop(str(folder), None)
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.pop()
        for name in sys.modules.keys() - before:
            origin = Path(getattr(sys.modules[name], "__file__", None) or "")
            if origin == folder / f"{name}.py" or origin.is_relative_to(folder / name.partition(".")[0]):
                del sys.modules[name]
