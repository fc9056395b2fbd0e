"""The modules that a Python file imports from beside itself. They are found by reading, and carried as text."""

import ast
import linecache
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from arena.errors import InputError
from arena.files import File, read_file

PACKAGE_FILE = "__init__.py"
Neighbours = dict[str, File]
"""By module name."""


def neighbours_of(files: Iterable[File]) -> Neighbours:
    found: Neighbours = {}
    waiting = [(file, Path(file.path).parent, "") for file in files]
    for file, folder, package in waiting:
        for name in _imported_names(file, package):
            if name not in found and (neighbour := _read(name, folder)):
                found[name] = neighbour
                waiting.append((neighbour, folder, name if _is_package(neighbour) else name.rpartition(".")[0]))
    return found


@contextmanager
def importable(neighbours: Neighbours) -> Iterator[None]:
    """Import these from their text, whatever the disk holds, and forget them afterwards."""
    importer, before = _TextImporter(neighbours), set(sys.modules)
    sys.meta_path.insert(0, importer)
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        for name in neighbours.keys() - before:
            sys.modules.pop(name, None)


def _imported_names(file: File, package: str) -> Iterator[str]:
    """Every dotted name that an import statement may load, parents first. A file that won't parse has none."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError, ImportError):
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(file.text)
        for node in ast.walk(module):
            if isinstance(node, ast.Import | ast.ImportFrom):
                is_from = isinstance(node, ast.ImportFrom)
                parent = resolve_name("." * node.level + (node.module or ""), package) + "." if is_from else ""  # type: ignore[union-attr]
                for alias in node.names:
                    parts = (parent + alias.name).split(".")
                    yield from (".".join(parts[: length + 1]) for length in range(len(parts)))


def _read(name: str, folder: Path) -> File | None:
    base = folder.joinpath(*name.split("."))
    paths = [path for path in (base / PACKAGE_FILE, base.with_suffix(".py")) if os.path.isfile(path)]  # noqa: PTH113
    if not (paths or os.path.isdir(base)) or _is_installed(name.partition(".")[0], folder):  # noqa: PTH112
        return None
    try:
        return read_file(paths[0]) if paths else File(str(base / PACKAGE_FILE), "")
    except InputError:
        return None  # left for the import itself to read, or to report


def _is_installed(name: str, folder: Path) -> bool:
    if name == "arena" or name in sys.stdlib_module_names:
        return True
    elsewhere = [path for path in sys.path if Path(path).resolve() != folder.resolve()]
    spec = PathFinder.find_spec(name, elsewhere)
    return bool(spec and spec.origin)


def _is_package(file: File) -> bool:
    return Path(file.path).name == PACKAGE_FILE


class _TextImporter(MetaPathFinder, Loader):
    def __init__(self, neighbours: Neighbours) -> None:
        self.neighbours = neighbours

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.neighbours:
            return None
        spec, file = ModuleSpec(name, self), self.neighbours[name]
        spec.submodule_search_locations = [str(Path(file.path).parent)] if _is_package(file) else None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        file = self.neighbours[module.__name__]
        module.__file__ = file.path
        remember_text(file)
        exec(compile(file.text, file.path, "exec", dont_inherit=True), vars(module))


def remember_text(file: File) -> None:
    """Tracebacks and the compiler must see this text, whatever the disk holds by now."""
    linecache.cache[file.path] = len(file.text), None, file.text.splitlines(keepends=True), file.path
