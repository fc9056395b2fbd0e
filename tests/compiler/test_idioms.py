"""Everyday ways to keep and work things out. Each is an `__init__`, and a `moves()`."""

import textwrap

import pytest

from tests.compiler.entries import action
from tests.compiler.interpreted import assert_compiled_alike

TOP = """
import copy, enum, itertools, math
import numpy as np
from collections import Counter, deque
from dataclasses import dataclass
from typing import NamedTuple
DIRS = [NORTH, EAST, SOUTH, WEST]
D = {NORTH: (0, -1), EAST: (1, 0), SOUTH: (0, 1), WEST: (-1, 0)}
N = {'N': NORTH, 'E': EAST, 'S': SOUTH, 'W': WEST}
class M(enum.Enum):
    A = 'a'
    B = 'b'
class Dir(enum.Enum):
    N = (0, -1)
    E = (1, 0)
class Mem:
    last = None
    t = 0
    def reset(self):
        self.t = 0
    def tick(self):
        self.t += 1
MEM = Mem()
class P(NamedTuple):
    x: int
    y: int
@dataclass
class Pos:
    x: int = 0
    y: int = 0
"""
IDIOMS = {
    "text as keys": (
        "pass",
        "return N[random.choice('NESW')]",
    ),
    "an enum drawn from its class": (
        "self.m = M.A",
        """
        self.m = random.choice(list(M))
        return 1 if self.m.value == 'a' else 4
        """,
    ),
    "an enum of pairs": (
        "self.d = Dir.N",
        """
        self.d = Dir.E if self.me.x < 2 else Dir.N
        dx, dy = self.d.value
        print(self.d.name, self.d)
        return toward(dx, dy)
        """,
    ),
    "a shared object with methods": (
        "pass",
        """
        MEM.tick()
        if MEM.t > 3:
            MEM.reset()
        return DIRS[MEM.t]
        """,
    ),
    "a class attribute": (
        "pass",
        """
        Mem.t += 1
        return DIRS[Mem.t % 4]
        """,
    ),
    "a named tuple": (
        "self.p = None",
        """
        self.p = P(self.me.x, self.me.y + 1)
        return toward(self.p.x - 2, self.p.y - 2)
        """,
    ),
    "a cell of its own class": (
        "self.p = Pos()",
        """
        self.p.x = self.me.y
        return self.me.way_to(self.p)
        """,
    ),
    "a copy of the target": (
        "self.p = None",
        """
        if self.target.known:
            self.p = copy.copy(self.target)
        return 15 if self.p is None else toward(self.p.x - self.me.x, self.p.y - self.me.y)
        """,
    ),
    "a list for a cell": (
        "self.p = None",
        """
        if self.target.known:
            self.p = [self.target.x, self.target.y]
        return 15 if not self.p else toward(self.p[0] - self.me.x, self.p[1] - self.me.y)
        """,
    ),
    "a list for a cell, changed in place": (
        "self.p = [0, 0]",
        """
        self.p[0] = self.me.x
        self.p[1] += 1
        return toward(self.p[0] - 2, self.p[1] - 5)
        """,
    ),
    "a list of lists": (
        "self.h = []",
        """
        self.h.append([self.me.x, self.me.y])
        return 15 if self.h.count([self.me.x, self.me.y]) > 1 else 1
        """,
    ),
    "a list cut to length": (
        "self.h = []",
        """
        self.h.append((self.me.x, self.me.y))
        if len(self.h) > 4:
            del self.h[0]
        return 15 if len(set(self.h)) < 3 else 1
        """,
    ),
    "a deque as a set and a list": (
        "self.h = deque([], 5)",
        """
        self.h.append(self.me.x)
        return 15 if len(set(self.h)) == 1 or list(self.h)[-2:] == [1, 1] else 4
        """,
    ),
    "a list of cells that shrinks": (
        "self.u = [(x, y) for x in range(me.grid) for y in range(me.grid)]",
        """
        h = (self.me.x, self.me.y)
        if h in self.u:
            self.u.remove(h)
        g = min(self.u, key=lambda c: abs(c[0] - h[0]) + abs(c[1] - h[1]))
        return self.me.way_to(g)
        """,
    ),
    "a grid that starts afresh": (
        "self.g = [[False] * me.grid for _ in range(me.grid)]",
        """
        for i in range(self.me.grid):
            self.g[self.me.y][i] = True
            self.g[i][self.me.x] = True
        if all((all(r) for r in self.g)):
            self.g = [[False] * self.me.grid for _ in range(self.me.grid)]
        return 15 if self.g[0][0] else 9
        """,
    ),
    "a grid made on first use": (
        "self.g = None",
        """
        if self.g is None:
            self.g = [[0] * self.me.grid for _ in range(self.me.grid)]
        self.g[self.me.y][self.me.x] += 1
        return self.g[self.me.y][self.me.x] % 16
        """,
    ),
    "an array that is cleared": (
        "self.g = np.zeros((me.grid, me.grid))",
        """
        self.g[self.me.y, self.me.x] += 1
        if self.me.turn % 5 == 0:
            self.g[:] = 0
        return int(self.g[self.me.y][self.me.x]) % 16
        """,
    ),
    "a flat grid": (
        "self.g = [0] * me.grid ** 2",
        """
        self.g[self.me.y * self.me.grid + self.me.x] += 1
        i = self.g.index(min(self.g))
        return self.me.way_to(divmod(i, self.me.grid)[::-1])
        """,
    ),
    "a counter": (
        "self.c = Counter()",
        """
        self.c[self.me.x, self.me.y] += 1
        return min(D, key=lambda d: self.c[self.me.x + D[d][0], self.me.y + D[d][1]])
        """,
    ),
    "a cycle": (
        "self.c = itertools.cycle(DIRS)",
        "return next(self.c)",
    ),
    "a product": (
        "pass",
        """
        b = max(itertools.product((-1, 0, 1), repeat=2), key=lambda p: p[0] * self.dx + p[1] * self.dy)
        return toward(*b)
        """,
    ),
    "the best of a dictionary": (
        "pass",
        """
        s = {d: abs(self.dx - a) + abs(self.dy - b) for d, (a, b) in D.items()}
        m = min(s.values())
        return random.choice([d for d, v in s.items() if v == m])
        """,
    ),
    "an angle": (
        "pass",
        """
        a = math.degrees(math.atan2(self.dy, self.dx)) % 360
        return [EAST, SOUTH, WEST, NORTH][int((a + 45) // 90) % 4]
        """,
    ),
    "the nearest in the world": (
        "pass",
        """
        best, bd = (None, float('inf'))
        for c in self.me.world:
            if c is self.me or not c.known or c.name[0] == 'W':
                continue
            d = math.dist((c.x, c.y), (self.me.x, self.me.y))
            if d < bd:
                best, bd = (c, d)
        return self.me.way_to(best) if best else 15
        """,
    ),
    "a character by name": (
        "pass",
        """
        p = self.me.world.get_character('Player')
        return toward(p.x - self.me.x, p.y - self.me.y)
        """,
    ),
    "a huge sentinel": (
        "pass",
        """
        b = 10 ** 18
        for d in DIRS:
            if self.dx * d < b:
                b = self.dx * d
        return b % 16
        """,
    ),
    "prints": (
        "pass",
        """
        print('a' + str(self.dx) + 'b', self.me, self.me.sighting)
        print('{} {}'.format(self.dx, self.dy))
        return 15
        """,
    ),
    "a kept sighting": (
        "self.t = None",
        """
        self.t = self.me.sighting or self.t
        return 15 if self.t is None else self.me.way_to(self.t)
        """,
    ),
    "a kept name": (
        "self.t = None",
        """
        if self.t != self.target.name:
            self.t = self.target.name
            return 0
        return 15
        """,
    ),
    "names as keys": (
        "self.t = {}",
        """
        self.t[self.target.name] = self.me.turn
        return len(self.t)
        """,
    ),
    "waypoints that rotate": (
        "self.w = [(1, 1), (me.grid - 2, 1), (3, 3)]",
        """
        if (self.me.x, self.me.y) == self.w[0]:
            self.w.append(self.w.pop(0))
        return self.me.way_to(self.w[0])
        """,
    ),
    "a difference of sets": (
        "self.s = set()",
        """
        self.s.add((self.me.x, self.me.y))
        n = {(self.me.x + a, self.me.y + b) for a, b in D.values()} - self.s
        return len(n)
        """,
    ),
    "its index from the start": (
        "self.i = me.index",
        "return DIRS[self.i % 4]",
    ),
    "a dictionary that fades": (
        "self.v = {}",
        """
        c = (self.me.x, self.me.y)
        self.v[c] = self.v.get(c, 0) + 1
        for k in list(self.v):
            self.v[k] *= 0.5
            if self.v[k] < 0.2:
                del self.v[k]
        return len(self.v)
        """,
    ),
}


@pytest.mark.parametrize("name", IDIOMS)
def test_is_compiled_and_plays_alike(name):
    init, moves = IDIOMS[name]
    assert_compiled_alike(action(textwrap.dedent(moves).strip(), TOP, init), fog=3)
