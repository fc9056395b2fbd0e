"""From an entry to the tree as data."""

import os

from arena.entries.construction import name_arguments
from arena.entries.resolve import Resolver
from arena.entries.tree import TreeSource
from arena.entries.tree_file import read_tree_file
from arena.entries.tree_spec import TreeSpec
from arena.errors import InputError


def read_tree(entry: str | os.PathLike[str]) -> TreeSpec:
    """A roster tree or a tree file, such as `"smell(radius=5)"`, in a form that can be edited, played and saved."""
    return spec_of(Resolver().one_tree(entry))


def spec_of(source: TreeSource) -> TreeSpec:
    """The entry's arguments become the tree's defaults."""
    if source.is_python:
        raise InputError("only a tree file can be edited; this is Python", source.file.path)
    spec = read_tree_file(source.file)
    return spec.with_params(**name_arguments(source.name, list(spec.params), source.arguments)).edit(name=source.name)
