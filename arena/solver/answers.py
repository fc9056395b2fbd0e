"""What a node answers, in many situations at once. The code that runs is the compiled engine's own loop for it."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiler.program import RAISED, CompiledNode
from arena.compiler.situation import COLUMNS
from arena.game.compiled.cache import node_loop
from arena.game.compiled.tile import CHARACTER, LANES, TILE, allocate
from arena.game.matchup import NONE
from arena.game.rules import shows_through_fog
from arena.solver.positions import Place
from arena.trees.layout import Way

_LOOP = ctypes.CFUNCTYPE(ctypes.c_int16, *[ctypes.c_void_p] * 5, ctypes.c_int16)


class NodeEvaluator:
    """Puts one character of a duel on the engine's tile, with one situation to a lane."""

    def __init__(self, me: Place, target: Place, fog: int | None) -> None:
        self._tile, self._me, self._target = allocate(TILE, 1), allocate(CHARACTER, 1), allocate(CHARACTER, 1)
        grid = me.x.size
        self._tile["grid"], self._tile["width"], self._tile["ally"]["index"] = grid, LANES, NONE
        self._cells = [
            (COLUMNS[role, axis][0], record[axis][0], getattr(place, axis))
            for role, record, place in (("me", self._me, me), ("target", self._target, target))
            for axis in "xy"
        ]
        if fog is not None:
            known = shows_through_fog(target.x - me.x, target.y - me.y, min(fog, 2 * grid))  # type: ignore[arg-type]
            self._cells.append(("tile.known", self._tile["known"][0], known))

    def ask(self, node: CompiledNode, turn: Any, state: Any) -> NDArray[np.int16]:
        """An action's moves, or the number of a decision's child, or RAISED, in every position.

        `turn` and `state` may be arrays with axes of their own before the position's. The result has length one along
        whatever the node does not read.
        """
        assert node.loop
        inputs = [(column, values) for name, column, values in self._cells if name in node.loop.source]
        if "turn" in node.loop.reads:
            inputs.append((self._tile["clock"][0], turn - 1))
        if "state" in node.loop.reads:
            inputs.append((self._me["state"][0], state))
        shape = np.broadcast_shapes((1,) * 4, *(np.shape(values) for _, values in inputs))
        flat = [(column, np.broadcast_to(values, shape).ravel()) for column, values in inputs]
        answers = np.empty(shape, np.int16)
        self._run(node, node.loop.source, flat, answers.reshape(-1))
        return answers

    def _run(self, node: CompiledNode, source: str, inputs: list[tuple[Any, Any]], answers: NDArray[np.int16]) -> None:
        loop = _LOOP(node_loop(source).address)
        parameters = np.array(node.integers, np.int32), np.array(node.reals, np.float64)
        addresses = [array.ctypes.data for array in (self._tile, self._me, self._target, *parameters)]
        at, moves = self._tile["at"][0], self._tile["moves"][0]
        for first in range(0, len(answers), LANES):
            count = min(LANES, len(answers) - first)
            for column, values in inputs:
                column[:count] = values[first : first + count]
            at.fill(0)
            loop(*addresses, 0)
            answers[first : first + count] = (np.where(at == RAISED, at, moves) if node.way is Way.ACT else at)[:count]
