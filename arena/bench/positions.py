"""An untimed look at a matchup's first games: where its Wumpuses had to decide, and how many nodes that took."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bench.python_decisions import Decide, watch
from arena.bench.timer import SECOND, Clock
from arena.game.matchup import NONE, Fault, Matchup
from arena.game.plain.piece import Piece
from arena.trees.outline import state_names

DECISIONS = 1 << 14
LONGEST = 2 * SECOND

CHARACTER = np.dtype([("index", "i2"), ("x", "i2"), ("y", "i2")])
SIGHTING = np.dtype([("x", "i2"), ("y", "i2"), ("turn", "i4")])
POSITION = np.dtype(
    [(name, "i4") for name in ("tree", "turn", "state", "known")]
    + [("me", CHARACTER), ("target", CHARACTER), ("ally", CHARACTER), ("sighting", SIGHTING)]
)
"""All that a compiled node can read. No ally has the index NONE, and no sighting has the turn 0."""


class Survey(NamedTuple):
    positions: NDArray[np.void]
    visits: NDArray[np.int64]
    """For each node of each Wumpus tree."""
    nodes_per_decision: float
    faults: tuple[Fault, ...]


def survey(matchup: Matchup, clock: Clock) -> Survey:
    """Every machine surveys the same games, unless a tree is too slow to finish them."""
    rows: list[tuple[Any, ...]] = []
    sizes = [len(tree.blueprint.outline) for tree in matchup.wumpus_trees]
    visits, faults = np.zeros(sum(sizes), np.int64), list[Fault]()

    def watcher(piece: Piece) -> Decide:
        decide, states = piece.walker.decide, state_names(piece.walker.contender.blueprint.outline)

        def noted_decision() -> int:
            rows.append(_position(piece, states))
            return decide()

        return noted_decision

    games, deadline = range(1), clock() + LONGEST
    while True:
        results = watch(matchup, games, watcher)
        visits += results.visits[: len(visits)]
        faults += results.faults
        if max(len(rows), games.stop) >= DECISIONS or clock() > deadline:
            break
        games = range(games.stop, games.stop * 3 // 2 + 1)
    counted = visits[np.cumsum([0, *sizes[:-1]])].sum()
    return Survey(np.array(rows, POSITION), visits, visits.sum() / counted if counted else math.nan, tuple(faults))


def _position(piece: Piece, states: tuple[str, ...]) -> tuple[Any, ...]:
    me, target, ally = piece.me, piece.opponent, piece.me.ally
    return (
        piece.seat.tree,
        me.turn,
        states.index(me.state) if me.state in states else 0,
        piece.target.known,
        (me.index, me.x, me.y),
        (target.agent, target.x, target.y),
        (ally.index, ally.x, ally.y) if ally else (NONE, 0, 0),
        tuple(me.sighting or (0, 0, 0)),
    )
