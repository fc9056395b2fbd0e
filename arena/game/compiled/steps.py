"""A tree as a table of steps, which the engine takes in order. Each moves on the games that are at one node."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.compiler.program import CompiledNode, Program
from arena.game.compiled.cache import node_loop
from arena.game.matchup import NONE
from arena.game.randomness import DRAW_BITS, cuts, draw_streams
from arena.trees.layout import Way

CALL, DRAW, JUMP = range(3)
BETWEEN_STATES = -3
"""Where in its tree a game is once it has picked a state, until that state's subtree takes it up."""


class Step(NamedTuple):
    kind: int
    node: int
    skip: int = 0
    """How many steps to pass over if no game is at the node: those of its subtree."""
    loop: int = 0
    integers: int = 0
    reals: int = 0
    to: int = 0
    otherwise: int = 0
    cut: int = 0
    upper_stream: int = 0
    lower_stream: int = 0
    in_state: int = NONE
    new_state: int = NONE


STEP = np.dtype([(name, "i8") for name in Step._fields])


class StepTable(NamedTuple):
    steps: NDArray[np.void]
    counted_at: NDArray[np.intp]
    """For each node, the step that counts its visits."""
    reads: frozenset[str]
    can_raise: bool
    parameters: tuple[Any, ...]
    """The arrays that the steps point into."""


@lru_cache(maxsize=1024)
def step_table(program: Program) -> StepTable:
    nodes = program.nodes
    integers = np.array([value for node in nodes for value in node.integers], np.int32)
    reals = np.array([value for node in nodes for value in node.reals], np.float64)
    integers_at, reals_at = integers.ctypes.data, reals.ctypes.data
    steps: list[Step] = []
    starts, ends = [], []
    for number, node in enumerate(nodes):
        if number in program.state_roots:
            steps.append(Step(JUMP, BETWEEN_STATES, to=number, in_state=program.state_roots.index(number)))
        starts.append(len(steps))
        if node.loop:
            steps.append(Step(CALL, number, 0, node_loop(node.loop.source).address, integers_at, reals_at))
        elif node.way is Way.DRAW:
            steps += _draw_steps(number, node)
        else:
            steps.append(
                Step(JUMP, number, to=BETWEEN_STATES, new_state=NONE if node.new_state is None else node.new_state)
            )
        ends.append(len(steps))
        integers_at += len(node.integers) * integers.itemsize
        reals_at += len(node.reals) * reals.itemsize
    for number in reversed(range(len(nodes))):
        if nodes[number].children:
            ends[number] = ends[nodes[number].children[-1]]
    table = np.array(steps, STEP)
    table["skip"][starts] = np.subtract(ends, starts) - 1
    loops = [node.loop for node in nodes if node.loop]
    reads = frozenset().union(*(loop.reads for loop in loops))
    return StepTable(table, np.array(starts), reads, any(loop.can_raise for loop in loops), (integers, reals))


def _draw_steps(number: int, node: CompiledNode) -> list[Step]:
    """One step for each cut. Games that draw above it stay at the node for the next."""
    upper, lower = draw_streams(node.slot)
    steps = [
        Step(DRAW, number, to=child, otherwise=number, cut=cut, upper_stream=upper, lower_stream=lower)
        for child, cut in zip(node.children, cuts(node.odds) or [2**DRAW_BITS], strict=False)
    ]
    return [*steps[:-1], steps[-1]._replace(otherwise=node.children[-1])]
