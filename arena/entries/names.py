"""What entries are called."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.entries.tree import Entry, Origin, TreeSource
from arena.errors import InputError
from arena.text import printable


def shown(file_name: str) -> str:
    """Accents are composed, as a keyboard types them; macOS stores them apart."""
    return printable(unicodedata.normalize("NFC", file_name))


def longer_names(name: str, folder: Path) -> tuple[str, ...]:
    """The name, and then with more and more of the folders above it."""
    above = [shown(part).removesuffix(".zip") for part in folder.parts[bool(folder.anchor) :]]
    return tuple("/".join([*above[start:], name]) for start in range(len(above), -1, -1))


def told_apart(entries: Sequence[Entry]) -> list[Entry]:
    """Namesakes take as much more of their paths as tells them apart. One from a folder gives way first."""
    levels: dict[Origin, int] = defaultdict(int)
    while True:
        by_name = defaultdict(list)
        for entry in entries:
            by_name[entry.name].append(entry)
        if not (clashes := [namesakes for namesakes in by_name.values() if len(namesakes) > 1]):
            return list(entries)
        yielding = {origin for namesakes in clashes for origin in _yielding(namesakes, levels)}
        if not yielding:
            paths = ", ".join(entry.trees[0].file.path for entry in clashes[0])
            raise InputError(f"two entries are named {clashes[0][0].name!r} ({paths}); rename or drop one")
        renamed = {origin: origin.names[levels[origin] :][:2] for origin in yielding}
        entries = [Entry.of([_renamed(tree, renamed) for tree in entry.trees]) for entry in entries]
        for origin in yielding:
            levels[origin] += 1


def _yielding(namesakes: list[Entry], levels: dict[Origin, int]) -> set[Origin]:
    """The files that differ between the namesakes, and that have a longer name left."""
    found = set()
    for trees in zip(*(entry.trees for entry in namesakes), strict=False):
        if len(origins := {tree.origin for tree in trees}) > 1:
            found |= {origin for origin in origins if levels[origin] + 1 < len(origin.names)}
    has_folder_left = {origin for origin in found if levels[origin] + 2 < len(origin.names)}
    return {origin for origin in found if origin.in_folder} or has_folder_left or found


def _renamed(tree: TreeSource, renamed: dict[Origin, tuple[str, ...]]) -> TreeSource:
    if tree.origin not in renamed:
        return tree
    old, new = renamed[tree.origin]
    return replace(tree, name=new + tree.name.removeprefix(old))
