"""A class's submissions: which files are entries, whose they are, and who has none."""

import os
import re
import symtable
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from arena import zips
from arena.entries.folders import SUFFIXES, Found, files_in
from arena.entries.names import longer_names, shown
from arena.entries.tree import Origin, TreeSource
from arena.errors import InputError
from arena.files import File, read_file
from arena.limits import MAX_MATCHUPS
from arena.text import counted
from arena.usercode.neighbours import neighbours_of

MOST_FILES_NAMED = 5


def sources_in(root: Path, node_files: Collection[File] = ()) -> list[TreeSource]:
    """Every entry, and a source that says what was found for each submitter who has none."""
    everything = _without_wrapper(root, files_in(root))
    if sum(found.may_be_entry for found in everything) > MAX_MATCHUPS:
        raise InputError(f"it holds more entries than the limit of {MAX_MATCHUPS:,} matchups", str(root))
    shared = {Path(file.path).resolve() for file in (*node_files, *neighbours_of(node_files).values())}
    everything = [found for found in everything if not (shared and found.path.resolve() in shared)]
    sources = {found: _source(found) for found in everything if found.may_be_entry or found.problem}
    if not sources:
        raise InputError(f"it holds no {', '.join(SUFFIXES)} file", str(root))
    parts = _parts_of_entries(everything, sources)
    rows = {found: source for found, source in sources.items() if found not in parts}
    rows |= _nothing_playable([found for found in everything if found not in parts], {found.owner for found in rows})
    counts = Counter("/".join(found.names) for found in rows)
    return [_named(rows[found], found, counts) for found in sorted(rows, key=lambda found: found.parts)]


def _without_wrapper(root: Path, everything: list[Found]) -> list[Found]:
    """Zipping a folder puts the folder itself in the zip. One that holds a single entry is taken for a submitter's."""
    work = [found for found in everything if not found.is_paperwork]
    tops = {found.parts[0] for found in work}
    if not zips.is_zip(root) or len(tops) != 1 or any(len(found.parts) == 1 for found in work):
        return everything
    inner = [found._replace(parts=found.parts[1:]) for found in work]
    owners = {found.owner for found in inner if len(found.parts) > 1 or _is_plainly_entry(found, _source(found))}
    return inner if tops == {shown(root.stem)} or len(owners) > 1 else everything


def _source(found: Found) -> TreeSource:
    try:
        if found.problem:
            raise found.problem
        return TreeSource("", read_file(found.path))
    except InputError as error:
        return TreeSource("", File(str(found.path), ""), refusal=(error.cause, error.line))


def _is_plainly_entry(found: Found, source: TreeSource) -> bool:
    """Whether it defines `build`, or has a tree."""
    text = source.file.text
    if not source.is_python:
        return found.may_be_entry and bool(re.search(r"""\b(tree|if|switch|choose)["']?\s*:""", text))
    try:
        with warnings.catch_warnings(action="ignore"):
            return "build" in text and symtable.symtable(text, "", "exec").lookup("build").is_local()
    except (KeyError, SyntaxError, ValueError, RecursionError, MemoryError):
        return bool(re.search(r"^def +build\b", text, re.MULTILINE))


def _parts_of_entries(everything: list[Found], sources: dict[Found, TreeSource]) -> set[Found]:
    """Helper modules and data: what an entry imports or names, and its owner's other .py and .json files."""
    entries = {found for found, source in sources.items() if _is_plainly_entry(found, source)}
    owners = {found.owner for found in entries}
    imports = {
        found: {*neighbours_of([each.file]).values()} - {each.file} for found, each in sources.items() if each.is_python
    }
    imported = {module for modules in imports.values() for module in modules}
    # A module that nothing imports was meant as an entry, even if it has no `build`.
    programs = [found for found in imports if found in entries or sources[found].file not in imported]
    helpers = {Path(module.path) for found in programs for module in imports[found]}
    named = {
        (found.path.parent, name)
        for found in programs
        for module in (sources[found].file, *imports[found])
        for name in re.findall(r"""["'/]([^"'/\n]+)(?=["'])""", module.text)
        if name != found.path.name
    }

    def is_part(found: Found) -> bool:
        if found.path in helpers or any((folder, found.path.name) in named for folder in found.path.parents):
            return found.is_file
        is_spare = found in sources and found.path.suffix in (".py", ".json") and not sources[found].refusal
        return is_spare and found.owner in owners

    return {found for found in everything if found not in entries and is_part(found)}


def _nothing_playable(everything: list[Found], with_rows: set[str]) -> dict[Found, TreeSource]:
    by_owner = defaultdict(list)
    for found in everything:
        if found.owner not in with_rows and not found.is_paperwork:
            by_owner[found.owner].append(found)
    rows = {}
    for held in by_owner.values():
        top = first = held[0]
        if len(first.parts) > 1:
            top = Found(first.path.parents[len(first.parts) - 2], first.parts[:1], is_file=False)
        files = ["/".join(found.parts[1:] or found.parts) for found in held if found.is_file]
        more = [f"and {counted(len(files) - MOST_FILES_NAMED, 'other file')}"] if files[MOST_FILES_NAMED:] else []
        listed = ", ".join(files[:MOST_FILES_NAMED] + more) or "no files"
        cause = f"nothing to play: found {listed}; an entry's name ends in {', '.join(SUFFIXES)}"
        rows[top] = TreeSource("", File(str(top.path), ""), refusal=(cause, None))
    return rows


def _named(source: TreeSource, found: Found, counts: Counter[str]) -> TreeSource:
    """Files that differ only in their suffixes keep them."""
    path, name = "/".join(found.parts), "/".join(found.names)
    name = path if counts[name] > 1 else name
    root = Path(os.path.abspath(found.path.parents[len(found.parts) - 1]))  # noqa: PTH100  (a link keeps its name)
    return replace(source, name=name, origin=Origin(longer_names(name, root), path, found.names[0], in_folder=True))
