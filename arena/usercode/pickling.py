"""A user's build function as bytes that another process or machine can load, and as a hash of what it does."""

import dis
import hashlib
import io
import itertools
import linecache
import marshal
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import cloudpickle

from arena.errors import InputError
from arena.files import File
from arena.usercode.neighbours import remember_text
from arena.usercode.ownership import code_objects, file_of, is_users
from arena.usercode.patches import BOOKKEEPING


class PickledFunction(NamedTuple):
    pickle: bytes
    fingerprint: str
    """Unlike the pickle, it is the same in every process that defines the same code and data."""
    python: str = sys.implementation.cache_tag
    """The only kind of interpreter that can run its bytecode."""
    cells: tuple[File, ...] = ()
    """The source of the code that is in no file, as in a notebook."""

    def load(self, name: str) -> object:
        if self.python != sys.implementation.cache_tag:
            raise InputError(f"{name} was stored by {self.python}, and no other Python can run it")
        for cell in self.cells:
            remember_text(cell)
        return pickle.loads(self.pickle)


def pickle_function(function: object, name: str) -> PickledFunction:
    try:
        with _users_modules_by_value():
            return _pickled(function)
    except Exception:
        # One of them holds something like a lock. A worker that can import it has no need of a copy.
        try:
            return _pickled(function)
        except Exception as error:
            raise InputError(f"{name} can't be sent to a worker process: {error}") from None


def _pickled(function: object) -> PickledFunction:
    pickled, described = io.BytesIO(), io.BytesIO()
    _Pickler(pickled).dump(function)
    fingerprinter = _Fingerprinter(described)
    fingerprinter.dump(function)
    cells = [File(path, "".join(linecache.getlines(path))) for path in fingerprinter.paths if not Path(path).exists()]
    return PickledFunction(pickled.getvalue(), hashlib.sha256(described.getvalue()).hexdigest(), cells=tuple(cells))


@contextmanager
def _users_modules_by_value() -> Iterator[None]:
    registered = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            if _is_users_file(module) and module.__name__ == name and name not in registered:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _is_users_file(module: object) -> bool:
    return (file_of(module) or "").endswith(".py") and is_users(module)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # cloudpickle drops the file's name, by which the compiler finds the source, and a fault its line.
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        try:
            return super().reducer_override(value)
        except NameError:  # from Python 3.14: an annotation names what is only imported under TYPE_CHECKING
            annotations = import_module("annotationlib")
            value.__annotations__ = annotations.get_annotations(value, format=annotations.Format.STRING)
            return super().reducer_override(value)


class _Fingerprinter(_Pickler):
    """Pickles users' code without what varies between processes: file names, lines, identities and sets' order."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.paths: dict[str, None] = {}
        self._seen: set[int] = set()

    def persistent_id(self, value: object) -> object:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, CodeType):
            self.paths[value.co_filename] = None
            return _code_parts(value)
        if _is_users_file(value):
            return [Path(str(file_of(value))).read_bytes()]
        if not isinstance(value, FunctionType | type) or not self._is_users_code(value):
            return None
        if id(value) in self._seen:
            return [value.__qualname__]
        self._seen.add(id(value))
        return _class_parts(value) if isinstance(value, type) else _function_parts(value)

    def _is_users_code(self, code: FunctionType | type) -> bool:
        return _is_users_file(sys.modules.get(code.__module__)) or self.reducer_override(code) is not NotImplemented


def _code_parts(code: CodeType) -> list[object]:
    if "__firstlineno__" not in code.co_names:
        return [code.co_code, code.co_consts, code.co_names]
    # From Python 3.13, a class's body stores the number of its line.
    steps = itertools.pairwise(step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    return [(step.opname, step.argval) for step, after in steps if after.argval != "__firstlineno__"]


def _class_parts(kind: type) -> list[object]:
    members = [
        (name, member)
        for name, member in vars(kind).items()
        if name not in BOOKKEEPING and (isinstance(member, FunctionType) or not name.startswith(("__", "_abc_")))
    ]
    return [kind.__qualname__, kind.__bases__, members]


def _function_parts(function: FunctionType) -> list[object]:
    names = {name for code in code_objects(function.__code__) for name in code.co_names}
    used = [(name, function.__globals__[name]) for name in sorted(names & function.__globals__.keys())]
    return [
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        function.__closure__,
        vars(function),
        used,
    ]
