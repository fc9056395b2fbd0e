"""Runs a node's generated loop in Python, where it needs no compiling, and every cast checks that its value fits."""

import math
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from arena.compiler.program import RAISED
from arena.entries.blueprint import examine
from arena.game.plain.engine import Game
from arena.game.rules import shows_through_fog
from arena.limits import MAX_GRID, MAX_TURNS
from tests.game.harness import matchup


class Situation(NamedTuple):
    grid: int
    turn: int
    me: tuple
    target: tuple
    ally: tuple | None
    sighting: tuple | None


def random_situation(rng):
    grid = rng.choice([2, 3, 5, 8, 16, MAX_GRID])
    turn = rng.choice([1, rng.randint(1, 20), rng.randint(1, MAX_TURNS), MAX_TURNS])

    def cell():
        return tuple(rng.choice([0, grid - 1, rng.randrange(grid), rng.randrange(grid)]) for _ in "xy")

    return Situation(
        grid, turn, cell(), cell(), rng.choice([None, cell()]), rng.choice([None, (*cell(), rng.randint(1, turn))])
    )


def _whole(bits):
    def cast(value):
        assert value == int(value) and -(2 ** (bits - 1)) <= value < 2 ** (bits - 1), f"{value} is no int{bits}"
        return int(value)

    return cast


def _power(base, exponent):
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return math.inf


class Checked(tuple):
    def __getitem__(self, index):
        assert index >= 0
        return super().__getitem__(index)


GLOBALS = {
    **{f"int{bits}": _whole(bits) for bits in (16, 32, 64)},
    "boolean": bool,
    "float32": np.float32,
    "float64": float,
    "inf": math.inf,
    "nan": math.nan,
    "floor": np.floor,
    "sqrt": math.sqrt,
    "opaque": lambda value: value,
    "power": _power,
    "lanes": lambda tile: [0],
    "select": lambda condition, yes, no: yes if condition else no,
}


class Root:
    """The root node of a Wumpus's tree. Either answer is its leaf's number, the steps that it offers, or RAISED."""

    def __init__(self, source, fog=None):
        self.fog, self.blueprint = fog, examine(source, "wumpus", fog is not None)
        if self.blueprint.program:
            self.node = self.blueprint.program.nodes[0]
            names = dict(GLOBALS)
            exec(self.node.loop.source, names)
            self.loop = names["loop"]
            self.matchup = matchup(source, teams=(2, 1), fog=fog)
            self.game = Game(self.matchup, range(1), record=False)
            self.game._set_up()
            self.game._build_trees()

    def compiled_answer(self, at):
        def character(cell, index):
            return SimpleNamespace(x=[cell[0]], y=[cell[1]], index=[index], state=[0])

        me, target = character(at.me, 0), character(at.target, 0)
        me.seen_x, me.seen_y, me.seen_turn = ([part] for part in at.sighting or (0, 0, 0))
        known = shows_through_fog(at.target[0] - at.me[0], at.target[1] - at.me[1], self.fog or 0)
        tile = SimpleNamespace(at=[0], moves=[0], known=[known], grid=at.grid, phase=(at.turn - 1) % 4)
        tile.clock, tile.ally = [at.turn - 1 - tile.phase], character(at.ally or (0, 0), 1 if at.ally else -1)
        self.loop(tile, me, target, Checked(self.node.integers), self.node.reals, 0)
        return tile.at[0] or tile.moves[0]

    def python_answer(self, at):
        game, (me, ally, target) = self.game, self.game.pieces
        vars(game.matchup)["grid"], game.turn, me.sighting = at.grid, at.turn, at.sighting
        (me.x, me.y), (ally.x, ally.y), (target.x, target.y) = at.me, at.ally or (0, 0), at.target
        game.wumpuses[:] = [me, ally] if at.ally else [me]
        try:
            moves = me.walker.decide()
        except Exception:
            return RAISED
        return me.walker.place.number or moves

    def assert_faithful(self, situations):
        """Returns the answers that were given."""
        answers = [self.python_answer(at) for at in situations]
        for at, answer in zip(situations, answers, strict=True):
            assert self.compiled_answer(at) == answer, at
        return set(answers)
