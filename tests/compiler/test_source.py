"""What is compiled is the code that Python runs now, wherever its text is and however that has changed."""

import ast
import linecache
import runpy
from pathlib import Path

import pytest

from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver
from tests.compiler.entries import SITUATIONS, entry
from tests.compiler.stand_ins import Root
from tests.game.harness import assert_engines_agree, matchup


def function_source(build):
    return Resolver().entries(build)[0].trees[0]


def test_a_node_in_a_notebook_is_compiled(monkeypatch):
    """A cell's text is only in linecache, and each of its statements is compiled by itself."""
    cell, names = entry("math.sqrt(abs(self.dx)) > 1").file.text, {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, "<cell 1>", (len(cell), None, cell.splitlines(keepends=True), "<cell 1>"))
    for statement in ast.parse(cell).body:
        exec(compile(ast.Module([statement], []), "<cell 1>", "exec"), names)
    assert Root(function_source(names["build"])).assert_faithful(SITUATIONS) == {1, 2}


def test_a_global_is_read_anew_for_each_tournament():
    Path("tuned.py").write_text(entry("self.me.x > LIMIT").file.text)
    build = runpy.run_path("tuned.py")["build"]
    for limit, answers in (-1, {1}), (10_000, {2}):
        build.__globals__["LIMIT"] = limit
        assert Root(function_source(build)).assert_faithful(SITUATIONS) == answers


@pytest.mark.parametrize("edit", ["self.me.x < 1", "self.me.y > 1", "self.me.x > 1.0", "self.me.x >"])
def test_a_file_edited_after_its_import_is_never_compiled_from_the_new_text(edit):
    Path("edited.py").write_text(entry("self.me.x > 1").file.text)
    build = runpy.run_path("edited.py")["build"]
    Path("edited.py").write_text(entry(edit).file.text)
    linecache.clearcache()
    (hindrance,) = examine(function_source(build), "wumpus").hindrances
    assert "the source of is_true() is not available" in hindrance.reason


def test_an_edited_entry_is_never_served_from_a_cache():
    for test, visits in ("self.me.x >= 0", [5, 5, 0]), ("self.me.x <= -1", [5, 0, 5]):
        results = assert_engines_agree(matchup(entry(test), max_turns=5), range(1))
        assert results.visits[:3].tolist() == visits
