"""A tree as a table of calls, which the engine makes in order. Each moves on the games that are at one node."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.compiler.program import CompiledNode, Program
from arena.game.compiled import branching
from arena.game.compiled.cache import Loop, engine_loop, node_loop
from arena.game.matchup import NONE
from arena.game.randomness import DRAW_BITS, cuts, draw_streams
from arena.trees.layout import Way

BETWEEN_STATES = -3
"""Where in its tree a game is once it has picked a state, until that state's subtree takes it up."""
_FIELDS = "loop", "node", "integers", "reals", "skip", "was_idle", "visits", "fogged", "timed", "ticks"
CALL = np.dtype([(name, "i8") for name in _FIELDS])
"""`skip` is how many calls to pass over if no game is at the node: those of its subtree. A call that `was_idle` last
time is made only once a quick look has found a game there.

The last two are kept only if the tile `is_timed`: how often the call was made, and how long that took.
"""


class Call(NamedTuple):
    loop: Loop
    node: int
    integers: tuple[int, ...]
    reals: tuple[float, ...] = ()


class CallTable(NamedTuple):
    calls: NDArray[np.void]
    counted_at: NDArray[np.intp]
    """For each node, the call that counts its visits."""
    parameters: tuple[NDArray[np.generic], ...]
    """The arrays that the calls point into."""
    has_regions: bool


@lru_cache(maxsize=1024)
def call_table(program: Program, keeps_state_since: bool) -> CallTable:
    nodes, calls, starts, ends = program.nodes, list[Call](), [], []

    def jump(node: int, to: int, in_state: int | None, new_state: int | None) -> Call:
        states = (NONE if state is None else state for state in (in_state, new_state))
        return Call(engine_loop(branching.jump, KEEPS_STATE_SINCE=keeps_state_since), node, (to, *states))

    for number, node in enumerate(nodes):
        if number in program.state_roots:
            calls.append(jump(BETWEEN_STATES, number, program.state_roots.index(number), None))
        starts.append(len(calls))
        if node.loop:
            calls.append(Call(node_loop(node.loop.source), number, node.integers, node.reals))
        elif node.way is Way.DRAW:
            calls += _draws(number, node)
        else:
            calls.append(jump(number, BETWEEN_STATES, None, node.new_state))
        ends.append(len(calls))
    for number in reversed(range(len(nodes))):
        if nodes[number].children:
            ends[number] = ends[nodes[number].children[-1]]

    integers = np.array([value for call in calls for value in call.integers], np.int32)
    reals = np.array([value for call in calls for value in call.reals], np.float64)
    rows, integers_at, reals_at = [], integers.ctypes.data, reals.ctypes.data
    for call in calls:
        rows.append((call.loop.address, call.node, integers_at, reals_at, 0, 0, 0, 0, 0, 0))
        integers_at += len(call.integers) * integers.itemsize
        reals_at += len(call.reals) * reals.itemsize
    table = np.array(rows, CALL)
    table["skip"][starts] = np.subtract(ends, starts) - 1
    return CallTable(table, np.array(starts), (integers, reals), any(node.regions for node in program.parts))


def _draws(number: int, node: CompiledNode) -> list[Call]:
    """One call for each cut. Games that draw above it stay at the node for the next."""
    loop, (upper, lower) = engine_loop(branching.draw), draw_streams(node.slot)
    found = cuts(node.odds) or (2**DRAW_BITS,)
    otherwise = [*[number] * (len(found) - 1), node.children[-1]]
    return [
        Call(loop, number, (child, other, upper, cut >> 16, lower, cut & 0xFFFF))
        for child, other, cut in zip(node.children, otherwise, found, strict=False)
    ]
