"""`chaser` as a table over all the positions of a grid, indexed in the ways that people index one."""

FILE = """
import itertools
import numpy as np
from arena import *

N = {grid}
POSITIONS = list(itertools.product(range(N), repeat=4))
FLAT = [toward(to_x - x, to_y - y) or GRAB for x, y, to_x, to_y in POSITIONS]
TABLE = {table}

class Learned(ActionNode):
    def moves(self):
        x, y, to_x, to_y, n = self.me.x, self.me.y, self.target.x, self.target.y, self.me.grid
        return TABLE{index}

def build(me, target):
    return Learned(me, target)
"""
STYLES = {
    "a list": ("FLAT", "[((x * n + y) * n + to_x) * n + to_y]"),
    "nested lists": ("np.reshape(FLAT, (N,) * 4).tolist()", "[x][y][to_x][to_y]"),
    "an array": ("np.reshape(FLAT, (N,) * 4)", "[x, y, to_x, to_y]"),
    "a dictionary": ("dict(zip(POSITIONS, FLAT))", "[x, y, to_x, to_y]"),
}


def policy(style, grid):
    table, index = STYLES[style]
    return FILE.format(grid=grid, table=table, index=index)
