"""An entry with its arguments written in as its defaults: as data to edit, or as the text of a file."""

import os

from arena.entries.construction import name_arguments
from arena.entries.resolve import Resolver
from arena.entries.sweeps import build_defaults
from arena.entries.tree import TreeSource
from arena.entries.tree_file import read_tree_file
from arena.entries.tree_spec import TreeSpec
from arena.errors import InputError
from arena.usercode.neighbours import python_syntax


def read_tree(entry: str | os.PathLike[str]) -> TreeSpec:
    """A roster tree or a tree file, such as `"smell(radius=5)"`, in a form that can be edited, played and saved."""
    return spec_of(Resolver().one_tree(entry))


def spec_of(source: TreeSource) -> TreeSpec:
    if source.is_python:
        raise InputError("only a tree file can be edited; this is Python", source.file.path)
    spec = read_tree_file(source.file)
    return spec.with_params(**name_arguments(source.name, list(spec.params), source.arguments)).edit(name=source.name)


def with_defaults(source: TreeSource) -> str | None:
    """None unless it is a tree file, or Python that defines `build` with those defaults. Arguments go by keyword."""
    if not source.is_python:
        return spec_of(source).text
    defaults = build_defaults(python_syntax(source.file.text))
    if not source.origin.path or not defaults or any(name not in defaults for name, _ in source.arguments):
        return None
    lines = source.file.text.encode().splitlines(keepends=True)
    edits = [(defaults[str(name)], repr(value).encode()) for name, value in source.arguments]
    for old, new in sorted(edits, key=lambda edit: (edit[0].lineno, edit[0].col_offset), reverse=True):
        first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
        lines[first : last + 1] = [lines[first][: old.col_offset] + new + lines[last][old.end_col_offset :]]
    return b"".join(lines).decode()
