"""An entry's file, with the entry's arguments written in as its defaults."""

import ast

from arena.entries.editable import spec_of
from arena.entries.tree import TreeSource
from arena.usercode.neighbours import python_syntax


def with_defaults(source: TreeSource) -> str | None:
    """None unless it is a tree file, or Python that defines `build` with those defaults. Arguments go by keyword."""
    if not source.is_python:
        return spec_of(source).text
    builds = [each for each in python_syntax(source.file.text).body if getattr(each, "name", "") == "build"]
    if not source.origin.path or not builds or not isinstance(builds[-1], ast.FunctionDef):
        return None
    given = builds[-1].args
    pairs = [
        *zip(given.args[::-1], given.defaults[::-1], strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    defaults = {parameter.arg: default for parameter, default in pairs if default}
    if any(name not in defaults for name, _ in source.arguments):
        return None
    lines = source.file.text.encode().splitlines(keepends=True)
    edits = [(defaults[str(name)], repr(value).encode()) for name, value in source.arguments]
    for old, new in sorted(edits, key=lambda edit: (edit[0].lineno, edit[0].col_offset), reverse=True):
        first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
        lines[first : last + 1] = [lines[first][: old.col_offset] + new + lines[last][old.end_col_offset :]]
    return b"".join(lines).decode()
