"""Users' Python, run from its text: never from a cache, and never shared between two entries."""

import itertools
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from arena.errors import InputError
from arena.files import File
from arena.spellings import CLASSES, advice
from arena.trees.catalog import BUILT_IN
from arena.usercode.generators import seeded_generators
from arena.usercode.neighbours import NeighbourImporter, Neighbours, execute

_MODULE_NUMBERS = itertools.count()


def run_modules(files: Sequence[File], neighbours: Neighbours | None = None) -> tuple[ModuleType, ...]:
    """Each may import the modules beside it. Those among `neighbours` are taken from there, and not from the disk."""
    with NeighbourImporter(files, neighbours or {}):
        return tuple(map(_run_module, files))


def _run_module(file: File) -> ModuleType:
    module = ModuleType(f"arena_entry_{next(_MODULE_NUMBERS)}")
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up here
    with user_errors(file.path), seeded_generators():
        execute(file, module)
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
    if isinstance(error, NameError) and error.name in CLASSES:
        return f"NameError: {advice(error.name, CLASSES[error.name])}"
    if (crowded := re.match(r"TypeError: (\w+)\.__init__\(\) takes .* positional", words)) and crowded[1] in BUILT_IN:
        return f"{words}; give `me` first, and any children by keyword, such as if_true= and if_false="
    return words


def last_line_in(path: str, error: BaseException) -> int | None:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    return lines[-1] if lines else None
