"""Asks one node about situations at the limits of the grid and of the clock, in Python and as generated code."""

from typing import NamedTuple

import numpy as np

from arena.board.board import Board
from arena.compiler.program import RAISED, UNSURE
from arena.entries.blueprint import examine
from arena.game.compiled.engine import new_tile
from arena.game.compiled.memory import GameMemory
from arena.game.compiled.tile import CHARACTER, allocate
from arena.game.plain.engine import Match, Recorder
from arena.game.rules import is_known
from arena.limits import MAX_GRID, MAX_TURNS
from tests.compiler.interpreted import as_python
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


class Root:
    """The root node of a Wumpus's tree. Either answer is its leaf's number, the steps that it offers, or RAISED."""

    def __init__(self, source, fog=None):
        self.fog, self.blueprint = fog, examine(source, "wumpus", fog is not None, Board.open(MAX_GRID))
        if self.blueprint.program:
            self.node = self.blueprint.program.nodes[0]
            self.loop, self.matchup = as_python(self.node.loop.source, 1), matchup(source, teams=(2, 1), fog=fog)
            self.memory, self.pair = GameMemory([self.blueprint.program], [None]), allocate(CHARACTER, 2)
            self.parameters = np.array(self.node.integers, np.int32), np.array(self.node.reals, np.float64)

    def compiled_answer(self, at):
        board = Board.open(at.grid)
        tiles, (me, target) = new_tile(board, self.matchup.rules), self.pair
        tile = tiles[0]
        self.memory.give_to(tile, self.pair[:1])
        for character, cell in (me, at.me), (target, at.target), (tile["ally"], at.ally or (0, 0)):
            character["x"], character["y"] = cell
        tile["ally"]["index"], tile["phase"] = 1 if at.ally else -1, (at.turn - 1) % 4
        tile["clock"], tile["known"] = (at.turn - 1) // 4 * 4, is_known(board, self.fog, *at.me, *at.target)
        me["seen_x"], me["seen_y"], me["seen_turn"] = at.sighting or (0, 0, 0)
        self.loop(*(array.ctypes.data for array in (tiles, self.pair, self.pair[1:], *self.parameters)), 0)
        return tile["at"][0] or tile["moves"][0]

    def python_answer(self, game, at):
        me, ally, target = game.pieces
        game.board, game.turn = Board.open(at.grid), at.turn
        for piece, cell in (me, at.me), (ally, at.ally or (0, 0)), (target, at.target):
            piece.enter(*cell)
            piece.public["board"] = game.board
        me.sighting, game.wumpuses[:] = at.sighting, [me, ally] if at.ally else [me]
        try:
            moves = me.walker.decide()
        except Exception:
            return RAISED
        return me.walker.place.number or moves

    def assert_faithful(self, situations):
        """Returns the answers that were given: UNSURE where one that is no error was left to the Python engine."""
        answers = set()
        with Match(self.matchup, range(1), Recorder()).started(0) as game:
            for at in situations:
                expected, answer = self.python_answer(game, at), self.compiled_answer(at)
                assert answer in (expected, UNSURE), at
                answers.add(RAISED if expected == RAISED else answer)
        return answers
