"""Entries: what a name, a file, a folder, a sweep, a mixed team or a function stands for."""

import inspect
import itertools
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.entries import roster
from arena.entries.calls import evaluate, split_call
from arena.entries.files import File, read_file
from arena.entries.tree import Build, TreeSource
from arena.errors import InputError, brief, unknown
from arena.limits import MAX_MATCHUPS

EntrySpec = str | os.PathLike[str] | Build
SUFFIXES = (".yaml", ".yml", ".json", ".py")
TOO_MANY_MATCHUPS = f"that is more than the limit of {MAX_MATCHUPS:,} matchups"
_QUOTED_OR_SIGN = re.compile(r"""(?<=[(\[,= ])(?:"[^"]*"|'[^']*')|[()+]""")


@dataclass(frozen=True, eq=False)
class Entry:
    """One side of a matchup. Its trees are dealt to the side's characters in rotation."""

    name: str
    trees: tuple[TreeSource, ...]


class Resolver:
    """Finds entries. It reads files, relative to `folder`, but runs none."""

    def __init__(self, node_files: Iterable[File] = (), folder: Path = Path()) -> None:
        self.node_files, self.folder = tuple(node_files), folder

    def entries(self, spec: EntrySpec) -> list[Entry]:
        if callable(spec):
            members = [[_function_source(spec)]]
        elif isinstance(spec, str | os.PathLike):
            members = [self._variants(part) for part in self._members(os.fspath(spec))]
        else:
            raise InputError(f"an entry must be a name, a path or a build function, not {brief(spec)}")
        _require_few(math.prod(map(len, members)), spec)
        return [Entry("+".join(tree.name for tree in team), team) for team in itertools.product(*members)]

    def one_tree(self, spec: EntrySpec) -> TreeSource:
        trees = [tree for entry in self.entries(spec) for tree in entry.trees]
        if len(trees) != 1:
            raise InputError(f"{brief(spec)} stands for {len(trees)} trees; give one")
        return trees[0]

    def _members(self, text: str) -> list[str]:
        """Split a mixed team at its plus signs, other than those in arguments or in an existing path."""
        members, start, depth = [], 0, 0
        if not self._is_path(text):
            for sign in _QUOTED_OR_SIGN.finditer(text):
                depth += {"(": 1, ")": -1}.get(sign[0], 0)
                if sign[0] == "+" and depth == 0 and not self._starts_with_path(text, start, sign.end()):
                    members.append(text[start : sign.start()].strip())
                    start = sign.end()
        return [*members, text[start:].strip()] if members else [text]

    def _starts_with_path(self, text: str, start: int, reaching: int) -> bool:
        ends = (sign.start() for sign in re.finditer(r"[(+]|$", text) if sign.start() >= reaching)
        return any(self._is_path(text[start:end].strip()) for end in ends)

    def _variants(self, text: str) -> list[TreeSource]:
        if self._is_path(text):
            return self._sources(text)
        brackets = [index for index, letter in enumerate(text) if letter == "("]
        split = next((index for index in reversed(brackets) if self._is_path(text[:index])), [*brackets, len(text)][0])
        sources = self._sources(text[:split].strip())
        try:
            choices = [
                list(_choices(keyword, evaluate(syntax, str), syntax, text[split:]))
                for keyword, syntax in split_call(text[split:])[1]
            ]
        except InputError as error:
            raise InputError(f"{text[:split]}: {error}") from None
        if not choices:
            return sources
        _require_few(len(sources) * math.prod(map(len, choices)), text)
        return [
            replace(
                source,
                name=f"{source.name}({', '.join(shown for shown, _ in chosen)})",
                arguments=tuple(argument for _, argument in chosen),
            )
            for source in sources
            for chosen in itertools.product(*choices)
        ]

    def _sources(self, name: str) -> list[TreeSource]:
        path = self._path(name)
        built_in = (roster.wumpuses() | roster.hunters()).get(name.lower())
        if built_in and not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
            return [TreeSource(built_in.stem, read_file(built_in, built_in.name))]
        if not self._is_path(name):
            raise self._not_found(name)
        return [self._file_source(file) for file in _files_in(path)] if path.is_dir() else [self._file_source(path)]

    def _file_source(self, path: Path) -> TreeSource:
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"an entry's file name must end in {', '.join(SUFFIXES)}", str(path))
        source = TreeSource(path.stem, read_file(path))
        return source if source.is_python else replace(source, node_files=self.node_files)

    def _path(self, text: str) -> Path:
        return self.folder / os.path.expanduser(text)  # noqa: PTH111  (Path.expanduser raises on an unknown user)

    def _is_path(self, text: str) -> bool:
        return bool(text) and os.path.exists(self._path(text))  # noqa: PTH110

    def _not_found(self, name: str) -> InputError:
        beside = self._path(name).parent
        neighbours = sorted(beside.iterdir()) if os.path.isdir(beside) else []  # noqa: PTH112
        files = [str(Path(name).parent / path.name) for path in neighbours if path.suffix.lower() in SUFFIXES]
        if Path(name).suffix.lower() in SUFFIXES or len(Path(name).parts) > 1:
            return InputError(f"no such file or folder: {unknown('entry', name, files) if files else name}")
        return unknown("entry", name, [*roster.wumpuses(), *roster.hunters(), *files])


def require_distinct_names(entries: Iterable[Entry]) -> None:
    entries = list(entries)
    for name, count in Counter(entry.name for entry in entries).items():
        if count > 1:
            paths = ", ".join(entry.trees[0].file.path for entry in entries if entry.name == name)
            raise InputError(f"two entries are named {name!r} ({paths}); rename or drop one")


def _choices(keyword: str | None, value: Any, syntax: Any, text: str) -> Iterator[tuple[str, tuple[str | None, Any]]]:
    """Each value of an argument, with the words that stand for it in the entry's name. A list is a sweep."""
    if value == []:
        raise InputError(f"the sweep of {keyword or 'an argument'} has no values")
    lines = f"f{text}".encode().splitlines()
    for each, part in zip(value, syntax.elts, strict=True) if isinstance(value, list) else [(value, syntax)]:
        typed = lines[part.lineno - 1][part.col_offset : part.end_col_offset].decode(errors="replace")
        yield f"{keyword}={typed}" if keyword else typed, (keyword, each)


def _require_few(count: int, spec: object) -> None:
    if count > MAX_MATCHUPS:
        raise InputError(f"{brief(spec)} stands for {count:,} entries: {TOO_MANY_MATCHUPS}")


def _files_in(folder: Path) -> list[Path]:
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise InputError(f"the folder holds no {', '.join(SUFFIXES)} file", str(folder))
    return found


def _function_source(function: Build) -> TreeSource:
    inner = inspect.unwrap(getattr(function, "func", function))
    name = getattr(function, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    path = inner.__code__.co_filename if inspect.isfunction(inner) else f"<{name}>"
    try:
        text = inspect.getsource(inner)
    except (OSError, TypeError):
        text = ""
    return TreeSource(name, File(path, text), function=function)
