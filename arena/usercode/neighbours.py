"""The modules that a Python file imports from beside itself. They are found by reading, and carried as text."""

import ast
import linecache
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from arena.errors import InputError
from arena.files import File, read_file
from arena.zips import on_disk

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


class NeighbourImporter(MetaPathFinder, Loader):
    """While it is entered, files can import their neighbours. Then it forgets them: another entry may have its own."""

    def __init__(self, files: Iterable[File], carried: Neighbours) -> None:
        self._folders, self._carried = dict.fromkeys(Path(file.path).parent for file in files), carried
        self._imported: set[str] = set()

    def __enter__(self) -> None:
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        for name in list(sys.modules) if self._imported else ():
            if name.partition(".")[0] in self._imported:
                del sys.modules[name]

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        for folder in self._folders:
            if file := self._carried.get(name) or _read(name, folder):
                spec: ModuleSpec | None = self._spec(name, file)
            else:  # a compiled extension, or a file that is too large to carry
                spec = None if path else PathFinder.find_spec(name, [str(on_disk(folder / name).parent.absolute())])
            if spec and (file or not _is_installed(name, folder)):
                self._imported.add(name)
                return spec
        return None

    def _spec(self, name: str, file: File) -> ModuleSpec:
        spec = ModuleSpec(name, self, loader_state=file)
        spec.submodule_search_locations = [str(Path(file.path).parent)] if _is_package(file) else None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        execute(module.__spec__.loader_state, module)  # type: ignore[union-attr]


def execute(file: File, module: ModuleType) -> None:
    module.__file__ = str(on_disk(Path(file.path)))
    remember_text(file)
    exec(compile(file.text, file.path, "exec", dont_inherit=True), vars(module))


def python_syntax(text: str) -> ast.Module:
    """Text that won't parse is an empty module."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _imported_names(file: File, package: str) -> Iterator[str]:
    """Every dotted name that an import statement may load, parents first."""
    with suppress(ImportError):
        for node in ast.walk(python_syntax(file.text)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                is_from = isinstance(node, ast.ImportFrom)
                parent = resolve_name("." * node.level + (node.module or ""), package) + "." if is_from else ""  # type: ignore[union-attr]
                for alias in node.names:
                    parts = (parent + alias.name).split(".")
                    yield from (".".join(parts[: length + 1]) for length in range(len(parts)))


def _read(name: str, folder: Path) -> File | None:
    base = folder.joinpath(*name.split("."))
    paths = [path for path in (base / PACKAGE_FILE, base.with_suffix(".py")) if os.path.isfile(on_disk(path))]  # noqa: PTH113
    if (paths or os.path.isdir(on_disk(base))) and not _is_installed(name.partition(".")[0], folder):  # noqa: PTH112
        with suppress(InputError):
            return read_file(paths[0]) if paths else File(str(base / PACKAGE_FILE), "")
    return None


def _is_installed(name: str, folder: Path) -> bool:
    if name == "arena" or name in sys.stdlib_module_names:
        return True
    elsewhere = [path for path in sys.path if Path(path).resolve() != folder.resolve()]
    spec = PathFinder.find_spec(name, elsewhere)
    return bool(spec and spec.origin)


def _is_package(file: File) -> bool:
    return Path(file.path).name == PACKAGE_FILE


def remember_text(file: File) -> None:
    """Tracebacks and the compiler must see this text, whatever the disk holds by now."""
    linecache.cache[file.path] = len(file.text), None, file.text.splitlines(keepends=True), file.path
