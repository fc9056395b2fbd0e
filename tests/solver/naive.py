"""The solver's answers the slow way: real nodes asked one position at a time, dense matrices, and every turn worked."""

import itertools
from collections import defaultdict
from functools import cache
from types import SimpleNamespace

import numpy as np

from arena import EAST, GRAB, NORTH, SOUTH, STAY, WEST, Character
from arena.trees.layout import Layout, Way
from arena.world import Hidden

STEPS = {NORTH: (0, -1), SOUTH: (0, 1), EAST: (1, 0), WEST: (-1, 0)}


class Target(Character):
    def __getattribute__(self, name):
        if name in ("x", "y") and not self.known:
            raise Hidden
        return super().__getattribute__(name)


class Side:
    def __init__(self, source, grid, fog):
        self.me, self.target, self.grid, self.fog = Character("me", 0, 0), Target("target", 0, 0), grid, fog
        self.me.grid = self.target.grid = grid
        self.layout = Layout(source.load().build(self.me, self.target))
        self.states = list(self.layout.states) or [None]

    def choices(self, turn, cell, other, state):
        """(chance, leaf, state, moves) for each way through the tree."""
        dx, dy = abs(cell[0] - other[0]), abs(cell[1] - other[1])
        vars(self.me).update(x=cell[0], y=cell[1], turn=turn)
        vars(self.target).update(x=other[0], y=other[1], known=self.fog is None or dx * dy == 0 or dx + dy <= self.fog)
        return list(self.walk(self.layout.root, state, 1))

    def walk(self, place, state, chance):
        node, self.me.state = place.node, state
        if place.way is Way.DRAW:
            for child, odds in zip(place.children, node.odds(), strict=True):
                yield from self.walk(child, state, chance * odds / sum(node.odds()))
        elif place.way is Way.ENTER:
            state = getattr(node, "name", state)
            yield from self.walk(self.layout.states[state], state, chance)
        elif place.way is Way.ACT:
            try:
                moves = node.moves()
            except Hidden:
                moves = STAY
            yield chance, place.number, state, moves
        else:
            branch = node.get_branch()
            yield from self.walk(next(child for child in place.children if child.node is branch), state, chance)

    def destinations(self, cell, moves):
        offered = [(cell[0] + dx, cell[1] + dy) for step, (dx, dy) in STEPS.items() if moves & step]
        return [to for to in offered if min(to) >= 0 and max(to) < self.grid] or [cell]


def solve(duel, period=None):
    """`period` is a promise that both trees repeat after so many turns."""
    settings, grid, max_turns = duel.settings, duel.key.grid, duel.settings.max_turns
    wumpus, hunter = (Side(tree.source, grid, settings.fog) for tree in (duel.wumpus, duel.hunter))
    cells = list(itertools.product(range(grid), repeat=2))
    situations = list(itertools.product(wumpus.states, hunter.states, cells, cells))
    number, count = {situation: n for n, situation in enumerate(situations)}, len(situations)
    together = np.array([w == h for _, _, w, h in situations])
    options = [
        [number[sw, sh, wumpus.destinations(w, step)[0], h] for step in (STAY, *STEPS)] for sw, sh, w, h in situations
    ]

    @cache
    def matrices(turn):
        by_leaf, grabs = defaultdict(lambda: np.zeros((count, count))), np.zeros(count)
        flees = np.zeros((count, count))
        for n, (sw, sh, w, h) in enumerate(situations):
            for chance, leaf, state, moves in wumpus.choices(turn, w, h, sw):
                if moves == GRAB and w == h:
                    grabs[n] += chance
                    continue
                for to in (ends := wumpus.destinations(w, moves)):
                    by_leaf[leaf][n, number[state, sh, to, h]] += chance / len(ends)
            held = [(1, None, sh, STAY)] if w == h and settings.hold else None
            for chance, _, state, moves in held or hunter.choices(turn, h, w, sh):
                for to in (ends := hunter.destinations(h, moves)):
                    flees[n, number[sw, state, w, to]] += chance / len(ends)
        return by_leaf, sum(by_leaf.values()), grabs, flees

    def on(turn):
        return matrices((turn - 1) % period + 1 if period else turn)

    values, best, prices = np.zeros(count), np.zeros(count), {}
    for turn in range(max_turns, 0, -1):
        _, hunts, _, flees = on(turn)
        values, after = 1 + hunts @ (flees @ values), flees @ best
        best = np.where(together, 1, 1 + after[options].min(axis=1))
        prices[turn] = best, after

    odds = np.zeros(count)
    starts = [settings.start] if settings.start else list(itertools.permutations(cells, 2))
    odds[[number[wumpus.states[0], hunter.states[0], *start] for start in starts]] = 1 / len(starts)
    best_mean, captures, by_leaf, lost = odds @ best, [], defaultdict(float), np.zeros(count)
    for turn in range(1, max_turns + 1):
        (leaves, hunts, grabs, flees), (before, after) = on(turn), prices[turn]
        for leaf, matrix in leaves.items():
            cost = odds * (matrix @ (1 + after) - matrix.sum(axis=1) * before)
            by_leaf[leaf] += cost.sum()
            lost += cost
        captures.append(odds @ grabs)
        odds = odds @ hunts @ flees

    shape = -1, *(grid,) * 4
    return SimpleNamespace(
        capture_times=np.array(captures),
        mean_turns=np.arange(1, max_turns + 1) @ captures + max_turns * odds.sum(),
        best_mean_turns=best_mean,
        values=values.reshape(shape)[0],
        best_values=best.reshape(shape)[0],
        lost_by_leaf=by_leaf,
        lost=lost.reshape(shape).sum(axis=0),
    )
