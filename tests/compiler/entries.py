"""Entries made from a few lines of a user's code, and situations to ask them about."""

import random
import textwrap

from tests.compiler.stand_ins import random_situation
from tests.game.harness import source

SITUATIONS = [random_situation(random.Random(seed)) for seed in range(150)]
HEADER = """\
import enum, functools, math, random, typing
import numpy as np
from dataclasses import dataclass
from arena import *
"""
BUILD = """
def build(me, target):
    node = {make}
    node.if_true, node.if_false = MoveToward(me, target), Search(me)
    return node
"""


def entry(code, make="Node(me, target)"):
    """`code` is a whole class named Node, or the body of its is_true(), or what that returns."""
    code = textwrap.dedent(code).strip()
    if "class " not in code:
        body = code if "return" in code else f"return {code}"
        code = f"class Node(DecisionNode):\n    def is_true(self):\n{textwrap.indent(body, ' ' * 8)}"
    return source(HEADER + code + BUILD.format(make=make) * ("def build" not in code), "entry.py")


def action(body, top="", init="pass", name="entry"):
    """An entry of one action, from its moves(), the top of its file and its __init__."""
    indented = "\n        ".join(body.splitlines())
    return source(
        f"""import random\nfrom arena import *\n{top}
class Node(ActionNode):
    def __init__(self, me, target):
        super().__init__(me, target)
        {init}
    def moves(self):
        {indented}
def build(me, target):
    return Node(me, target)
""",
        f"{name}.py",
    )
