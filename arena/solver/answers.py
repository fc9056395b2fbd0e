"""What a node answers, in many situations at once. The code that runs is the compiled engine's own loop for it."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.board.board import Board
from arena.compiler.program import CompiledNode, Program
from arena.entries.blueprint import Blueprint
from arena.game.compiled.cache import node_loop
from arena.game.compiled.engine import new_tile, prepare
from arena.game.compiled.map_tables import tables
from arena.game.compiled.memory import GameMemory
from arena.game.compiled.tile import CHARACTER, LANES, allocate
from arena.game.needs import Needs
from arena.game.rules import Rules
from arena.solver.positions import Cells
from arena.trees.layout import Way

TURN, STATE = "tile.clock", "me.state"
CELLS = [f"{who}.{column}" for who in ("me", "target") for column in ("x", "y", "word")]
SIGHTS = {"tile.known", "tile.in_view"}
"""The engine's own loops work these out from the cells."""
SUPPLIED = {TURN, STATE, *CELLS, *SIGHTS, "me.index", "target.index"}
"""The columns that a position settles. A duel has no ally."""

_TURN_LOOP = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)
_NODE_LOOP = ctypes.CFUNCTYPE(ctypes.c_int16, *[ctypes.c_void_p] * 5, ctypes.c_int16)


class NodeEvaluator:
    """Puts one character of a duel on the engine's tile, with one situation to a lane."""

    def __init__(self, blueprint: Blueprint, board: Board, rules: Rules, me: Cells, target: Cells) -> None:
        needs = Needs(blueprint.reads, blueprint.eyes, board.has_walls, has_fog=rules.fog is not None)
        self._tables = tables(board, needs.tables)
        self._records = {"tile": new_tile(board, rules, **self._tables), "me": allocate(CHARACTER, 1)}
        self._records["target"] = allocate(CHARACTER, 1)
        self._records["tile"]["in_use"], self._records["tile"]["stop"] = LANES, 1
        prepare(self._records["me"][0], needs)
        self._addresses = [record.ctypes.data for record in self._records.values()]
        self._before_walk = [_TURN_LOOP(loop) for loop in self._records["me"]["before_walk"][0].tolist() if loop]
        self._cells: dict[str, ArrayLike] = {}
        for who, cells in ("me", me), ("target", target):
            words = self._tables["cells"][cells.y, cells.x] if board.has_walls else 0
            self._cells |= {f"{who}.x": cells.x, f"{who}.y": cells.y, f"{who}.word": words}

    def ask(self, node: CompiledNode, turn: ArrayLike, state: ArrayLike) -> NDArray[np.int16]:
        """An action's moves, or the number of a decision's child, or RAISED, in every position.

        `turn` and `state` may be arrays with axes of their own before the position's. The result has length one along
        whatever the node does not read.
        """
        assert node.loop
        reads = node.loop.reads | {*CELLS} if node.loop.reads & SIGHTS else node.loop.reads
        known = self._cells | {TURN: np.subtract(turn, 1), STATE: state}
        shape = np.broadcast_shapes((1,) * 4, *(np.shape(known[name]) for name in reads & known.keys()))
        inputs = [(self._column(name), np.broadcast_to(known[name], shape).ravel()) for name in reads & known.keys()]
        loop, at, moves = _NODE_LOOP(node_loop(node.loop.source).address), *map(self._column, ("tile.at", "tile.moves"))
        parameters = np.array(node.integers, np.int32), np.array(node.reals, np.float64)
        memory = GameMemory([Program((node,), ())], [None])
        memory.give_to(self._records["tile"][0], self._records["me"])
        answers = np.empty(np.prod(shape), np.int16)
        for first in range(0, len(answers), LANES):
            count = min(LANES, len(answers) - first)
            for column, values in inputs:
                column[:count] = values[first : first + count]
            for turn_loop in self._before_walk:
                turn_loop(*self._addresses)
            loop(*self._addresses, *(array.ctypes.data for array in parameters), 0)
            answers[first : first + count] = (np.where(at < 0, at, moves) if node.way is Way.ACT else at)[:count]
        return answers.reshape(shape)

    def _column(self, name: str) -> NDArray[np.integer]:
        record, column = name.split(".")
        return self._records[record][column][0]  # type: ignore[no-any-return]
