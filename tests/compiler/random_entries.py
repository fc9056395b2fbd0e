"""Random entries that remember, keep containers, draw, look up tables and loop, as users' files.

A form's capitals are filled in at random: W is a whole number, S a small one, R a real, C a cell, T a truth, L a
list of whole numbers and G a generator. Names that must stay are in lower case.
"""

import textwrap

FILE = """
import collections, enum, math, random
import numpy as np
from arena import *

class mode(enum.Enum):
    calm, wary, wild = 0, 1, 2

shared, heard, pack, dice = 0, None, [], random.Random()
board = {{"turn": 0}}
long = [n * 7 % 23 - 5 for n in range(300)]
rows = [[(x * y) % 5 for x in range(6)] for y in range(6)]
cube = (np.arange(216).reshape(6, 6, 6) * 5 % 127).astype(np.int8)
reals = np.linspace(-2, 2, 24, dtype=np.float32).reshape(6, 4)
policy = {{(x, y): [1, 2, None, 8][(x + y) % 4] for x in range(-3, 6) for y in range(6)}}
cells = {{(x, x * x % 6) for x in range(40)}}

class notes:
    def __init__(self):
        self.count, self.cell = 0, (0, 0)

class remembering:
    timer, tally = 2, 0

    def __init__(self, me, target, common):
        self.me, self.target, self.common = me, target, common
        self.last, self.mood, self.word, self.heat, self.flag = None, mode.calm, "a", 0, False
        self.path, self.ring, self.seen, self.counts = [1], collections.deque(maxlen=3), set(), {{}}
        self.tallies, self.trail = collections.defaultdict(int), []
        self.grid = [[0] * me.grid for _ in range(me.grid)]
        self.array, self.dice = np.zeros((me.grid, 2), np.int16), random.Random(7)
        {init}

    def around(self, reach):
        for step in range(reach):
            if step != self.me.x:
                yield step

class ask(remembering, DecisionNode):
    def is_true(self):
{ask}

class act(remembering, ActionNode):
    def moves(self):
{act}

def build(me, target):
    common = notes()
    root, leaf = ask(me, target, common), act(me, target, common)
    root.if_true, root.if_false = leaf, RandomDecision(me, if_true=leaf, if_false=Search(me))
    return root
"""
BASICS = {
    "W": [
        *("a", "b", "0", "1", "3", "(-2)", "self.me.x", "self.me.y", "self.me.turn", "self.me.index", "S"),
        *("(W + W)", "(W - W)", "(W * S)", "(W % 5)", "(W // 3)", "(W if T else W)", "min(W, W)", "abs(W)", "C[1]"),
    ],
    "S": ["self.me.x", "self.me.y", "(W % 4)", "1", "(self.me.turn % 3)"],
    "R": ["W", "(W / 4)", "0.5", "(R * 0.5)", "(R - R)"],
    "C": ["(self.me.x, self.me.y)", "(S, S)", "(1, 2)", "(C if T else C)"],
    "T": ["(W > W)", "(R < R)", "(C == C)", "(not T)", "(T and T)", "(T or T)", "self.target.known", "(self.dx > 0)"],
    "L": ["[W, W]", "[3, 1, 2]", "[S, 2, S]"],
    "G": ["random"],
    "": ["a = W", "b += S", "a, b = b, W", "if T: return @"],
}
KINDS = {
    "memory": {
        "W": ["self.timer", "self.common.count", "shared", "self.mood.value", "board['turn']", "board.get('x', 0)"],
        "R": ["self.heat"],
        "C": ["(self.last or C)", "self.common.cell", "(C if heard is None else heard)", "getattr(self, 'late', C)"],
        "T": ["self.flag", "(self.last == C)", "(self.mood is mode.wild)", "(self.word in 'ab')", "('x' in board)"],
        "": [
            *("self.timer = W", "self.timer -= 1", "self.common.count += S", "shared = W", "self.flag = T"),
            *("self.last = C if T else None", "heard = C", "self.common.cell = C", "self.heat = R", "self.late = C"),
            *("self.mood = mode(W % 3)", "self.word = 'abc'[S % 3]", "board['turn'] += 1", "board['x'] = W"),
            *(
                "self.last = (self.target.x, self.target.y)",
                "remembering.tally += 1; a = self.tally",
                "a, b = self.last",
            ),
            *("self.timer = self.timer * 3000 + 7", "self.last = self.me.sighting and self.me.sighting[:2]"),
        ],
    },
    "containers": {
        "W": [
            *("len(self.seen)", "self.counts.get(C, W)", "self.tallies[S]", "self.grid[S][S]", "sum(L)", "len(L)"),
            *("int(self.array[S, 1])", "self.path[-1]", "L.count(W)", "max(self.counts.values(), default=0)"),
            *("sum(self.grid[S])", "len(self.ring)", "sum(k * v for k, v in self.tallies.items())"),
        ],
        "C": ["(self.ring[0] if self.ring else C)", "min(self.counts, key=self.counts.get, default=C)"],
        "T": ["(C in self.seen)", "(C in self.ring)", "(W in L)", "(L == L)", "(C not in self.counts)", "bool(L)"],
        "L": ["self.path", "pack", "self.path[-2:]", "L[::-1]", "(L + L)", "L[S:W]"],
        "": [
            *(
                "self.seen.add(C)",
                "self.seen.discard(C)",
                "self.seen.clear()",
                "self.seen = {C, C}",
                "self.counts[C] = W",
            ),
            *("self.counts.pop(C, 0)", "self.tallies[S] += 1", "self.grid[S][S] += 1", "self.array[S][0] = W"),
            *("self.array[S, 1] += 9000", "self.ring.append(C)", "self.ring.appendleft(C)", "self.ring.rotate(W)"),
            *("if self.ring: a, b = self.ring.popleft()", "self.path.append(W)", "pack.insert(W, W)", "self.path += L"),
            *("self.path = self.path[-3:] + [W]", "if len(pack) > 2: a = pack.pop(S % 3)", "self.path.sort()"),
            *(
                "self.path[S] = W",
                "self.grid = [[W] * self.me.grid for _ in range(self.me.grid)]",
                "self.array[:] = S",
                "self.seen |= {C}",
                "self.seen = self.seen - {C}",
                "self.tallies[len(self.target.name)] += 1",
                "self.trail.append([S, S]); b = self.trail.count([1, 1])",
                "self.path.reverse()",
                "if a in pack: pack.remove(a)",
                "self.counts.setdefault(C, 1)",
            ),
        ],
    },
    "chance": {
        "W": ["G.randint(-1, S)", "G.randrange(S + 1)", "G.randrange(9, W, -2)", "G.choice(L)", "G.randrange(10**6)"],
        "R": ["G.random()", "G.uniform(W, R)"],
        "C": ["G.choice([C, C, C])"],
        "L": ["G.sample(range(9), S)", "G.choices([W, W], weights=[S + 1, 1.5], k=2)", "G.choices(long, k=S)"],
        "G": ["self.me.rng", "self.me.rng", "self.dice", "dice"],
        "": ["order = [W, 1, 2]; G.shuffle(order); a = order[0]", "b = G.randrange(3)"],
    },
    "tables": {
        "W": [
            *("long[W]", "rows[S][W]", "int(cube[S, S, W % 6])", "int(cube[S][1][S] + W)", "(policy.get(C) or 0)"),
            *("int(np.argmax(reals[S]))", "max(rows[S])", "long[(W * 6 + W) * 6 * self.me.grid**2 % 300]"),
        ],
        "R": ["float(reals[S, 1] * R)", "float(cube[S, 0, S] / W)"],
        "T": ["(C in cells)", "(policy[C] is None)", "(reals[S][2] > R)", "(W in long)"],
    },
    "everyday": {
        "W": [
            *("round(R)", "int(R)", "math.floor(R)", "math.ceil(R)", "max(L + [0], key=lambda v: v % 3)", "(2**S)"),
            *("divmod(W, 3)[1]", "sum(c.x for c in self.me.world if c.known)", "(W >> S)", "(1 << S)"),
            *("sum(i * v for i, v in enumerate(L))", "next((v for v in L if v > a), W)", "(lambda v, w=2: v * w)(W)"),
            "min(self.me.distance_to(c) for c in self.me.world if c.name.startswith('Player'))",
            "len([c for c in self.me.world if c is not self.me and c.name != self.target.name])",
        ],
        "R": [
            "math.atan2(W, W)",
            "math.sin(R)",
            "round(R / 5, 1)",
            "(R % 1.5)",
            "(R // -0.7)",
            "math.hypot(S, S / 2)",
            "math.log(S + 1)",
        ],
        "C": ["sorted([C, C, C])[1]", "min(C, C)", "max(zip(L + [0], range(4)))"],
        "L": [
            *("[v + 1 for v in L if v > W]", "sorted(L, key=lambda v: v % 3, reverse=T)", "list(self.around(S))"),
            *("list(range(S, W % 7))", "list(reversed(L))", "[v * w for v in L for w in (1, S)]", "list(map(abs, L))"),
        ],
        "": ['print(f"{(W)} {(R):.1f}", C, L)', "print(self.target)", "print('at %d' % W)"],
    },
}
BLOCKS = ["if T:\n{}", "if T:\n{}\nelse:\n{}", "for a in L[:5]:\n{}", "for b in range(S):\n{}\n    if T: break"]
WHILE = "n# = 0\nwhile n# < S and T:\n    n# += 1\n{}"
STARTS = ["pass", "self.last = me.x, me.y + 1", "self.timer = random.randint(1, 4) * me.rng.choice([1, 2])"]


class Writer:
    def __init__(self, rng, kinds):
        self.rng, self.kinds = rng, kinds

    def pick(self, sort, depth):
        special = [form for kind in self.kinds for form in KINDS[kind].get(sort, ())]
        forms = special if special and self.rng.random() < (0.45 if sort else 0.75) else BASICS[sort]
        if depth <= 0:
            forms = [form for form in (*forms, *BASICS[sort]) if not _gaps(form)] or BASICS[sort]
        return self.filled(self.rng.choice(forms), depth - 1)

    def filled(self, form, depth):
        gaps = _gaps(form)
        return "".join(self.pick(part, depth) if place in gaps else part for place, part in enumerate(form))

    def block(self, depth, answer, count):
        def statement():
            if depth and self.rng.random() < 0.3:
                form = self.filled(
                    self.rng.choice(BLOCKS + [WHILE] * ("everyday" in self.kinds)).replace("#", str(depth)), 1
                )
                return form.format(*(self.block(depth - 1, answer, 1) for _ in range(form.count("{}"))))
            return self.pick("", 2).replace("@", self.filled(answer, 1))

        return textwrap.indent("\n".join(statement() for _ in range(count)), "    ")

    def method(self, answer):
        start = "    global shared, heard\n    a, b = 0, 1\n"
        body = self.block(2, answer, self.rng.randint(1, 4))
        return textwrap.indent(f"{start}{body}\n    return {self.filled(answer, 2)}", "    ")


def _gaps(form):
    """Where the form has a capital that stands alone."""
    around = f" {form} "
    return {
        place
        for place, letter in enumerate(form)
        if letter in "WSRCTLG" and not around[place].isalnum() and not around[place + 2].isalnum()
    }


def random_entry(rng, kinds):
    writer = Writer(rng, kinds)
    init = rng.choice(STARTS) if "memory" in kinds else "pass"
    return FILE.format(ask=writer.method("T"), act=writer.method("(a + W) % 16"), init=init)
