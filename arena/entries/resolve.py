"""Entries: what a name, a file, a folder, a sweep, a mixed team or a function stands for."""

import inspect
import itertools
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from arena.entries import roster
from arena.entries.folders import SUFFIXES, files_in, names_in
from arena.entries.sweeps import Axis, read_axes, with_arguments
from arena.entries.tree import Build, Tree, TreeSource
from arena.errors import InputError, blame, brief, unknown
from arena.files import File, read_file
from arena.limits import MAX_MATCHUPS, MAX_TEAM
from arena.text import printable
from arena.usercode.neighbours import neighbours_of

EntrySpec = str | os.PathLike[str] | Build
TOO_MANY_MATCHUPS = f"that is more than the limit of {MAX_MATCHUPS:,} matchups"
NO_PYTHON = "Python entries are refused (--no-python); enter a tree file"
LONGEST_FILE_NAME, LONGEST_PATH = 255, 4096
_QUOTED_OR_SIGN = re.compile(r"""(?<=[(\[,= ])(?:"[^"]*"|'[^']*')|[()+]""")


@dataclass(frozen=True, eq=False)
class Entry:
    """One side of a matchup. Its trees are dealt to the side's characters in rotation."""

    name: str
    trees: tuple[TreeSource, ...]
    in_folder: bool = False
    """Whether a tree of it was found in a folder. If it won't load, a tournament goes on without it."""


class Template(NamedTuple):
    source: TreeSource
    axes: tuple[Axis, ...]


@dataclass(frozen=True)
class Sweep:
    """An entry whose lists and ranges are still open."""

    members: tuple[Template, ...]

    @property
    def axes(self) -> list[Axis]:
        return [axis for member in self.members for axis in member.axes if axis.is_swept]

    def entry(self, values: Iterable[object]) -> Entry:
        """The entry that has one of `values` for each of `axes`."""
        given = iter(values)
        team = tuple(
            with_arguments(source, axes, [a.choice(next(given)) if a.is_swept else a.choices()[0] for a in axes])
            for source, axes in self.members
        )
        return Entry("+".join(tree.name for tree in team), team)


@dataclass(frozen=True)
class RefusedSource(TreeSource):
    """A folder's file that can't be read, or may not be run. Loading it says why."""

    refusal: tuple[str, int | None] = field(default=("", None), compare=False)

    @property
    def runs_code(self) -> bool:
        return False

    def load(self) -> Tree:
        raise InputError(self.refusal[0], self.file.path, self.refusal[1])


class Resolver:
    """Finds entries. It reads files, relative to `folder`, but runs none."""

    def __init__(self, node_files: Iterable[File] = (), folder: Path = Path(), allow_python: bool = True) -> None:
        self.node_files, self.folder, self.allow_python = tuple(node_files), folder, allow_python
        self._found_in_folders: set[object] = set()

    def entries(self, spec: EntrySpec) -> list[Entry]:
        members: list[list[TreeSource]] = []
        for templates in self._templates(spec):
            choices = [[axis.choices() for axis in axes] for _, axes in templates]
            count = sum(math.prod(map(len, each)) for each in choices)
            _require_few(count * math.prod(map(len, members)), spec)
            members.append(
                [
                    with_arguments(*template, chosen)
                    for template, each in zip(templates, choices, strict=True)
                    for chosen in itertools.product(*each)
                ]
            )
        in_folder = [any(tree.reading in self._found_in_folders for tree in trees) for trees in members]
        return [
            Entry("+".join(tree.name for tree in team), team, any(in_folder)) for team in itertools.product(*members)
        ]

    def sweep(self, spec: EntrySpec) -> Sweep:
        members = list(self._templates(spec))
        if any(len(templates) != 1 for templates in members):
            raise InputError(f"{brief(spec)} is a folder of several entries; give one")
        return Sweep(tuple(templates[0] for templates in members))

    def _templates(self, spec: EntrySpec) -> Iterator[list[Template]]:
        """For each member of a team, the trees that it may be."""
        if callable(spec):
            return iter([[Template(self._allowed(_function_source(spec)), ())]])
        if not isinstance(spec, str | os.PathLike):
            raise InputError(f"an entry must be a name, a path or a build function, not {brief(spec)}")
        return map(self._member, self._members(os.fspath(spec)))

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
                    if len(members) == MAX_TEAM:
                        raise InputError(
                            f"a mixed team has more trees than the limit of {MAX_TEAM:,} characters a side"
                        )
        return [*members, text[start:].strip()] if members else [text]

    def _starts_with_path(self, text: str, start: int, reaching: int) -> bool:
        ahead = re.finditer(r"[(+]|$", text[reaching : reaching + LONGEST_FILE_NAME])
        return any(self._is_path(text[start : reaching + sign.start()].strip()) for sign in ahead)

    def _member(self, text: str) -> list[Template]:
        if self._is_path(text):
            return [Template(source, ()) for source in self._sources(text)]
        brackets = [index for index, letter in enumerate(text[:LONGEST_PATH]) if letter == "("]
        split = next((index for index in reversed(brackets) if self._is_path(text[:index])), [*brackets, len(text)][0])
        sources = self._sources(text[:split].strip())
        with blame(text[:split]):
            return [Template(source, read_axes(text[split:], source)) for source in sources]

    def _sources(self, name: str) -> list[TreeSource]:
        path = self._path(name)
        built_in = (roster.wumpuses() | roster.hunters()).get(name.lower())
        if built_in and not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
            return [TreeSource(built_in.stem, read_file(built_in, built_in.name))]
        if not self._is_path(name):
            raise self._not_found(name)
        return self._folder_sources(path) if path.is_dir() else [self._file_source(path)]

    def _folder_sources(self, folder: Path) -> list[TreeSource]:
        node_files = {Path(file.path).resolve() for file in self.node_files}
        paths = [path for path in files_in(folder) if path.resolve() not in node_files]
        _require_few(len(paths), str(folder))
        sources = _without_helpers([self._source_or_refusal(path) for path in paths])
        self._found_in_folders.update(source.reading for source in sources)
        names = names_in(folder, [Path(source.file.path) for source in sources])
        return [replace(source, name=printable(name)) for source, name in zip(sources, names, strict=True)]

    def _source_or_refusal(self, path: Path) -> TreeSource:
        try:
            return self._file_source(path)
        except InputError as error:
            return RefusedSource(path.stem, File(str(path), ""), refusal=(error.cause, error.line))

    def _allowed(self, source: TreeSource) -> TreeSource:
        if source.is_python and not self.allow_python:
            raise InputError(NO_PYTHON, source.file.path)
        return source

    def _file_source(self, path: Path) -> TreeSource:
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"an entry's file name must end in {', '.join(SUFFIXES)}", str(path))
        source = self._allowed(TreeSource(printable(path.stem), read_file(path)))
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


def told_apart(entries: list[Entry]) -> list[Entry]:
    """A folder's file that shares its name with another entry is named after its folder too."""
    counts = Counter(entry.name for entry in entries)
    return [_with_folder(entry) if entry.in_folder and counts[entry.name] > 1 else entry for entry in entries]


def _with_folder(entry: Entry) -> Entry:
    folder = printable(Path(entry.trees[0].file.path).absolute().parent.name)
    first, *rest = entry.trees
    return replace(entry, name=f"{folder}/{entry.name}", trees=(replace(first, name=f"{folder}/{first.name}"), *rest))


def require_distinct_names(entries: Iterable[Entry]) -> None:
    entries = list(entries)
    for name, count in Counter(entry.name for entry in entries).items():
        if count > 1:
            paths = ", ".join(entry.trees[0].file.path for entry in entries if entry.name == name)
            raise InputError(f"two entries are named {name!r} ({paths}); rename or drop one")


def _require_few(count: int, spec: object) -> None:
    if count > MAX_MATCHUPS:
        many = f"{count:,}" if count < 10**18 else "countless"
        raise InputError(f"{brief(spec)} stands for {many} entries: {TOO_MANY_MATCHUPS}")


def _without_helpers(sources: list[TreeSource]) -> list[TreeSource]:
    """A module that an entry imports, and that has no `build`, is part of that entry."""
    python = [source.file for source in sources if source.is_python]
    imported = {module for file in python for module in neighbours_of([file]).values() if module != file}
    return [source for source in sources if source.file not in imported or re.search(r"\bbuild\b", source.file.text)]


def _function_source(function: Build) -> TreeSource:
    inner = inspect.unwrap(getattr(function, "func", function))
    name = getattr(function, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    path = inner.__code__.co_filename if inspect.isfunction(inner) else f"<{name}>"
    try:
        text = inspect.getsource(inner)
    except (OSError, TypeError):
        text = ""
    return TreeSource(name, File(path, text), function=function)
