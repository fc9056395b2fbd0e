"""Random nodes, as users' files."""

import textwrap

FILE = """
import math
from arena import *

TABLE = (3, -7, 0, 12, 1)
PAIRS = {{(0, 1): 4, (1, 0): -2, (0, 0): 9}}

class Node({base}):
    SCALE = 3

    def __init__(self, me, target):
        super().__init__(me, target)
        self.small, self.negative, self.zero, self.large = 5, -3, 0, 2_000_000_011
        self.real, self.huge, self.flag = 2.5, 1e200, True
        self.short, self.long = [1, -2, 3], tuple(range(-8, 12))

    def helper(self, a, b=2):
        if a > b:
            return a - b
        return b // (a + 1)

    def {method}(self):
        a, b, c = 0, self.me.x, -1
{body}

def build(me, target):
    node = Node(me, target)
    {children}
    return node
"""
KINDS = {
    "DecisionNode": ("is_true", "node.if_true, node.if_false = Wait(me), Wait(me)", "{}"),
    "MultiDecision": ("branch_index", "node.children = [Wait(me) for _ in range(7)]", "({}) % 8"),
    "ActionNode": ("moves", "", "({}) % 18"),
}
WHOLE_ATOMS = [
    *("self.me.x", "self.me.y", "self.target.x", "self.target.y", "self.dx", "self.dy", "self.me.turn", "self.me.grid"),
    *("self.small", "self.negative", "self.zero", "self.large", "self.flag", "self.SCALE", "self.target.known"),
    *("self.me.ally.x", "self.me.sighting.turn", "self.me.distance_to(self.target)", "(self.me.ally is None)"),
    *("a", "b", "c", "a", "b", "c", "0", "1", "2", "3", "(-1)", "(-4)", "7", "8", "32767", "(-32768)", "True", "False"),
]
REAL_ATOMS = ["self.real", "self.huge", "0.5", "0.0", "(-1.5)", "math.inf", "math.hypot(self.dx, self.dy)"]
SHARED_FORMS = [
    *(f"(X {symbol} X)" for symbol in ("+", "-", "*", "and", "or")),
    *("(-X)", "(+X)", "abs(X)", "min(X, X)", "max(X, X, X)", "(X if R else X)", "(X ** 2)", "(X ** 3)"),
    "min((X, X), key=lambda v: abs(v - W))",
]
WHOLE_FORMS = [
    *(f"(W {symbol} W)" for symbol in ("//", "%", "//", "%", "&", "|", "^")),
    *(f"(R {symbol} R)" for symbol in ("<", "<=", "==", "!=", ">", ">=")),
    *("(W >> 1)", "(W << 3)", "(~(W + 0))", "(not R)", "(R < R <= R)", "int(W)", "bool(R)", "(W in (1, W, -4))"),
    *("TABLE[W]", "self.short[W]", "self.long[W]", "self.long[W % 20]", "(W, W)[W]", "self.helper(W)"),
    *("self.helper(b=W, a=W)", "toward(R, R)", "((W, W) == (W, 0))", "PAIRS[W, W]", "PAIRS.get((W, W), W)"),
    *("any(v > R for v in (W, W))", "all(W // v for v in (W, W) if v != R)", "sum(v * W for v in TABLE if v < W)"),
    "(self.me.sighting is not None and self.me.sighting.x > W)",
]
REAL_FORMS = ["(R / R)", "math.sqrt(R)", "float(R)", "(abs(W) ** 0.5)"]


def expression(rng, depth, whole):
    if depth <= 0 or rng.random() < 0.15:
        return rng.choice(WHOLE_ATOMS if whole or rng.random() < 0.7 else REAL_ATOMS)
    form = rng.choice(SHARED_FORMS + WHOLE_FORMS if whole or rng.random() < 0.4 else SHARED_FORMS + REAL_FORMS * 2)
    names = {"TABLE": "\0", "PAIRS": "\1"}
    for name, mark in names.items():
        form = form.replace(name, mark)
    wholeness = {"W": True, "R": False, "X": whole}
    text = "".join(expression(rng, depth - 1, wholeness[part]) if part in wholeness else part for part in form)
    return text.translate({ord(mark): name for name, mark in names.items()})


def statements(rng, depth, result, in_loop=False):
    def value(whole=True):
        return expression(rng, rng.randint(0, 2), whole)

    def block(in_loop=in_loop):
        return textwrap.indent(statements(rng, depth - 1, result, in_loop), "    ")

    simple = [
        lambda: f"{rng.choice('abc')} {rng.choice(['=', '=', '+=', '-='])} {value()}",
        lambda: f"a, b = b, {value()}",
        lambda: f"if {value(False)}: return {result.format(value())}",
        lambda: f"if {value(False)}: {rng.choice(['break', 'continue']) if in_loop else 'c = 2'}",
    ]
    compound = [
        lambda: f"if {value(False)}:\n{block()}\nelse:\n{block()}",
        lambda: f"if (c := {value()}) > 1:\n{block()}",
        lambda: f"for c in {rng.choice(['range(3)', 'self.short', '(a, b)'])}:\n{block(in_loop=True)}",
        lambda: f"match {value()}:\n case 0 | 1:\n{block()}\n case 2 if {value()}:\n{block()}\n case _:\n{block()}",
        lambda: rng.choice([f"assert {value(False)}", f"if {value(False)}: raise ValueError('no')"]),
    ]
    return "\n".join(rng.choice(simple + compound * (depth > 0))() for _ in range(rng.randint(1, 2)))


def random_node(rng):
    base = rng.choice(list(KINDS))
    method, children, result = KINDS[base]
    body = statements(rng, 2, result) + "\n" if rng.random() < 0.6 else ""
    body += f"return {result.format(expression(rng, rng.randint(1, 3), base != 'DecisionNode'))}"
    return FILE.format(base=base, method=method, children=children, body=textwrap.indent(body, " " * 8))
