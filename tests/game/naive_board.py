"""The naive game's board: the definitions in docs/levels.md, worked out the slow way."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import cache, cached_property

STEPS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}


def moved(cell, letter):
    return cell[0] + STEPS[letter][0], cell[1] + STEPS[letter][1]


class Level:
    def __init__(self, rows, grid):
        self.width, self.height = (len(rows[0]), len(rows)) if rows else (grid, grid)
        self.signs = {(x, y): sign for y, row in enumerate(rows or ()) for x, sign in enumerate(row) if sign != "#"}
        self.is_open_square = not rows or len(self.signs) == self.width**2 == self.height**2
        self.walks_from = cache(self._walks_from)

    @classmethod
    @cache
    def of(cls, rows, grid=None):
        return cls(rows, grid)

    def is_floor(self, cell):
        return min(cell) >= 0 and max(cell) < self.width if self.is_open_square else cell in self.signs

    def open(self, cell):
        return [letter for letter in "NSEW" if self.is_floor(moved(cell, letter))]

    def marked(self, mark):
        return [cell for cell, sign in self.signs.items() if sign == mark]

    def starts(self, role):
        """None where a start is drawn as on an open grid."""
        own, other = ("W", "H") if role == "wumpus" else ("H", "W")
        if self.is_open_square and not (self.marked("W") or self.marked("H")):
            return None
        return self.marked(own) or [cell for cell, sign in self.signs.items() if sign != other]

    def centre(self):
        x, y = self.width // 2, self.height // 2
        return min(self.signs or [(x, y)], key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y))

    def distance(self, a, b):
        return abs(a[0] - b[0]) + abs(a[1] - b[1]) if self.is_open_square else self.walks_from(b)[a]

    def shorter(self, cell, goal):
        return [way for way in self.open(cell) if self.distance(moved(cell, way), goal) < self.distance(cell, goal)]

    def longer(self, cell, goal):
        return [way for way in self.open(cell) if self.distance(moved(cell, way), goal) > self.distance(cell, goal)]

    def in_line(self, a, b):
        return (a[0] == b[0] or a[1] == b[1]) and self.is_clear(a, b)

    def is_clear(self, a, b):
        length = 0 if self.is_open_square else max(abs(a[0] - b[0]), abs(a[1] - b[1]))
        points = [
            [p + Fraction((q - p) * step, length) for p, q in zip(a, b, strict=True)] for step in range(1, length)
        ]
        roundings = (lambda at: math.floor(at + Fraction(1, 2))), (lambda at: math.ceil(at - Fraction(1, 2)))
        return any(all(self.is_floor(tuple(map(rounded, point))) for point in points) for rounded in roundings)

    def in_view(self, a, b, heading, range=math.inf, angle=360):
        turn = math.atan2(b[1] - a[1], b[0] - a[0]) - math.atan2(*STEPS[heading][::-1])
        is_in_cone = abs(math.degrees(math.remainder(turn, math.tau))) <= angle / 2 + 1e-9
        return a == b or (math.dist(a, b) <= range and is_in_cone and self.is_clear(a, b))

    @cached_property
    def passages(self):
        found = defaultdict(str)

        def dig(cell):
            for there, back in "EW", "WE", "SN", "NS":
                if self.is_floor(beside := moved(cell, there)) and beside not in found:
                    found[cell] += there
                    found[beside] += back
                    dig(beside)

        dig(next(iter(self.signs)))
        return found

    def _walks_from(self, goal):
        walks, frontier = {goal: 0}, [goal]
        for cell in frontier:
            for beside in (moved(cell, letter) for letter in self.open(cell)):
                if beside not in walks:
                    walks[beside] = walks[cell] + 1
                    frontier.append(beside)
        return walks
