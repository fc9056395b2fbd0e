"""From Python 3.14, an annotation is code that runs when it is read; from 3.13, a class knows its first line."""

import sys

import pytest

from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver
from arena.files import File
from arena.usercode.pickling import pickle_function
from tests.game.harness import source

TYPED = """
from dataclasses import dataclass
from typing import TYPE_CHECKING
from arena import DecisionNode, Search, Wait
if TYPE_CHECKING:
    from arena import Character, DecisionTreeNode
class Near(DecisionNode):
    them: Character
    def __init__(self, me: Character, them: Character, **branches: DecisionTreeNode) -> None:
        super().__init__(me, them, **branches)
    def is_true(self) -> bool:
        return self.target.x < 3
def build(me: Character, target: Character) -> DecisionTreeNode:
    return Near(me, target, if_true=Wait(me), if_false=Search(me))
"""
NESTED = """
from arena import ActionNode
class Outer(ActionNode):
    steps: int = 1
def build(me, target):
    class Inner(Outer):
        limit: int = {}
        def moves(self): return self.steps
    return Inner(me)
"""


def function_of(text):
    exec(compile(text, "<cell>", "exec"), names := {"__name__": "__main__"})
    return names["build"]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="earlier Pythons need `from __future__ import annotations`")
def test_an_annotation_may_name_what_only_a_type_checker_imports(write):
    file = write("near.yaml", "tree: {if: Near, then: Wait, else: Search}")
    in_a_file = Resolver((File("nodes.py", TYPED),)).one_tree(file)
    for tree in source(TYPED, "near.py"), in_a_file, Resolver().one_tree(function_of(TYPED)).packed():
        assert [node.label for node in examine(tree, "wumpus").outline] == ["Near", "Wait", "Search"]


def test_a_comment_changes_no_fingerprint_but_a_number_does():
    plain, moved, far, changed = (
        pickle_function(function_of("# a note\n" * comments + NESTED.format(limit)), "build").fingerprint
        for comments, limit in ((0, 6), (1, 6), (300, 6), (0, 7))
    )
    assert plain == moved == far != changed
