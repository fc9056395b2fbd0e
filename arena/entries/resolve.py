"""Entries: what a name, a file, a folder, a sweep, a mixed team or a function stands for."""

import inspect
import itertools
import math
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.entries import roster
from arena.entries.folders import SUFFIXES
from arena.entries.names import longer_names, shown
from arena.entries.submissions import sources_in
from arena.entries.sweeps import OpenEntry, Template, read_axes
from arena.entries.tree import Build, Entry, Origin, TreeSource
from arena.entries.tree_spec import TreeSpec
from arena.errors import InputError, blame, brief, unknown
from arena.files import File, read_file, split_suffix, typed_path
from arena.limits import MAX_MATCHUPS, MAX_TEAM
from arena.zips import is_zip, on_disk

EntrySpec = str | os.PathLike[str] | Build | TreeSpec
TOO_MANY_MATCHUPS = f"that is more than the limit of {MAX_MATCHUPS:,} matchups"
LONGEST_FILE_NAME, LONGEST_PATH = 255, 4096
_QUOTED_OR_SIGN = re.compile(r"""(?<=[(\[,= ])(?:"[^"]*"|'[^']*')|[()+]""")


@dataclass(frozen=True)
class Resolver:
    """Finds entries. It reads files, relative to `folder`, but runs none."""

    node_files: tuple[File, ...] = ()
    folder: Path = Path()
    no_python: str | None = None
    """The setting that refuses Python entries, if one does."""

    def entries(self, spec: EntrySpec) -> list[Entry]:
        members: list[list[TreeSource]] = []
        for templates in self._templates(spec):
            count = sum(template.size for template in templates) * math.prod(map(len, members))
            if count > MAX_MATCHUPS:
                many = f"{count:,}" if count < 10**18 else "countless"
                raise InputError(f"{brief(spec)} stands for {many} entries: {TOO_MANY_MATCHUPS}")
            members.append([source for template in templates for source in template.variants()])
        return list(map(Entry.of, itertools.product(*members)))

    def sweep(self, spec: EntrySpec) -> OpenEntry:
        members = list(self._templates(spec))
        if any(len(templates) != 1 for templates in members):
            raise InputError(f"{brief(spec)} is a folder of several entries; give one")
        return OpenEntry(tuple(templates[0] for templates in members))

    def _templates(self, spec: EntrySpec) -> Iterator[list[Template]]:
        """For each member of a team, the trees that it may be."""
        if isinstance(spec, TreeSpec):
            yield [Template(self._admitted(TreeSource(spec.name, File(f"{spec.name}.yaml", spec.text))))]
        elif callable(spec):
            yield [Template(self._admitted(_function_source(spec)))]
        elif isinstance(spec, str | os.PathLike):
            yield from map(self._member, self._members(os.fspath(spec)))
        else:
            raise InputError(f"an entry must be a name, a path or a build function, not {brief(spec)}")

    def one_tree(self, spec: EntrySpec) -> TreeSource:
        trees = [tree for entry in self.entries(spec) for tree in entry.trees]
        if len(trees) != 1:
            raise InputError(f"{brief(spec)} stands for {len(trees)} trees; give one")
        return trees[0]

    def _members(self, text: str) -> list[str]:
        """Split a mixed team at its plus signs, other than those in arguments or in an existing path."""
        members, start, depth = [], 0, 0
        if not self._existing(text):
            for sign in _QUOTED_OR_SIGN.finditer(text):
                depth += {"(": 1, ")": -1}.get(sign[0], 0)
                if sign[0] == "+" and depth == 0 and not self._starts_with_path(text, start, sign.end()):
                    members.append(text[start : sign.start()].strip())
                    start = sign.end()
                if len(members) == MAX_TEAM:
                    raise InputError(f"a mixed team has more trees than the limit of {MAX_TEAM:,} characters a side")
        return [*members, text[start:].strip()] if members else [text]

    def _starts_with_path(self, text: str, start: int, reaching: int) -> bool:
        ahead = re.finditer(r"[(+]|$", text[reaching : reaching + LONGEST_FILE_NAME])
        return any(self._existing(text[start : reaching + sign.start()].strip()) for sign in ahead)

    def _member(self, text: str) -> list[Template]:
        if self._existing(text):
            return [Template(source) for source in self._sources(text)]
        brackets = [index for index, letter in enumerate(text[:LONGEST_PATH]) if letter == "("]
        split = next((index for index in reversed(brackets) if self._existing(text[:index])), [*brackets, len(text)][0])
        sources = self._sources(text[:split].strip())
        with blame(text[:split]):
            return [Template(source, read_axes(text[split:], source)) for source in sources]

    def _sources(self, name: str) -> list[TreeSource]:
        path = self._existing(name)
        built_in = (roster.wumpuses() | roster.hunters()).get(name.lower())
        if built_in and not (path and on_disk(path).is_file()):
            return [TreeSource(built_in.stem, read_file(built_in, built_in.name))]
        if not path:
            raise self._not_found(name)
        if on_disk(path).is_dir() or is_zip(path):
            return list(map(self._admitted, sources_in(path, self.node_files)))
        stem, suffix = split_suffix(file_name := shown(path.name))
        if suffix not in SUFFIXES:
            raise InputError(f"an entry's file name must end in {', '.join(SUFFIXES)}", str(path))
        names = *longer_names(stem, path.parent), longer_names(file_name, path.parent)[-1]
        return [self._admitted(TreeSource(stem, read_file(path), origin=Origin(names, shown(path.as_posix()), stem)))]

    def _admitted(self, source: TreeSource) -> TreeSource:
        if not source.is_python:
            return source if source.refusal else replace(source, node_files=self.node_files)
        if not self.no_python:
            return source
        cause = f"Python entries are refused by {self.no_python}; enter a tree file"
        if not source.origin.in_folder:
            raise InputError(cause, source.file.path)
        return replace(source, refusal=(cause, None))

    def _existing(self, text: str) -> Path | None:
        """Accents match however they are stored."""
        spellings = text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)
        for spelling in dict.fromkeys((*spellings, os.path.expanduser(os.path.expandvars(text)))) if text else ():  # noqa: PTH111
            if os.path.exists(on_disk(path := self.folder / spelling)):  # noqa: PTH110  (Path.exists raises on a long name)
                return path
        return None

    def _not_found(self, name: str) -> InputError:
        beside = on_disk(typed_path(name, self.folder)).parent
        neighbours = sorted(beside.iterdir()) if os.path.isdir(beside) else []  # noqa: PTH112
        suffixes = *SUFFIXES, ".zip"
        files = [str(Path(name).parent / path.name) for path in neighbours if split_suffix(path.name)[1] in suffixes]
        if split_suffix(name)[1] in suffixes or len(Path(name).parts) > 1:
            return InputError(f"no such file or folder: {unknown('entry', name, files) if files else name}")
        return unknown("entry", name, [*roster.wumpuses(), *roster.hunters(), *files])


def _function_source(function: Build) -> TreeSource:
    inner = inspect.unwrap(getattr(function, "func", function))
    name = getattr(function, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    path = inner.__code__.co_filename if inspect.isfunction(inner) else f"<{name}>"
    try:
        text = inspect.getsource(inner)
    except (OSError, TypeError):
        text = ""
    return TreeSource(name, File(path, text), function=function)
