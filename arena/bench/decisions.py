"""The time that decisions take within real games, so that a node may keep state or read anything."""

from array import array
from functools import partial

import numpy as np

from arena.bench.games import Games
from arena.bench.timer import Clock, Timer, Timing
from arena.game.matchup import NONE, Matchup, Results
from arena.game.plain.engine import Match
from arena.game.plain.piece import Piece
from arena.game.plain.visitor import Visitor
from arena.trees.layout import Place

EMPTY_LAPS = 1000
TOTALS_PER_NODE = 32
"""A node's time is summed in several parts, so that a repeat can make up for an interruption in one of them."""


class DecisionTimer(Visitor):
    """A lap is one decision of a Wumpus."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self.began, self.laps = clock, 0, array("q")

    def deciding(self, piece: Piece | None) -> None:
        self.began = self.clock()

    def decided(self, piece: Piece | None) -> None:
        ended = self.clock()
        if not (piece and piece.is_hunter):
            self.laps.append(ended - self.began)


class NodeTimer(Visitor):
    """A lap is one visit to a node of one tree. The last node stands for all those that have no number."""

    def __init__(self, clock: Clock, tree: int, nodes: int) -> None:
        self.clock, self.tree, self.began, self.decisions = clock, tree, 0, 0
        self.node: int | None = None
        self.visits, self.times = [0] * (nodes + 1), [[0] * (nodes + 1) for _ in range(TOTALS_PER_NODE)]

    def visit(self, piece: Piece, place: Place) -> None:
        ended = self.clock()
        if piece.seat.tree == self.tree:
            node = place.number if piece.walker.is_numbered else NONE
            self.visits[node] += node == NONE or node != self.node  # a leaf with its own make_decision() comes twice
            self._add(piece, ended)
            self.node = node
            self.began = self.clock()

    def decided(self, piece: Piece) -> None:
        self._add(piece, self.clock())
        self.decisions += self.node is not None
        self.node = None

    def _add(self, piece: Piece, ended: int) -> None:
        if self.node is not None:
            self.times[piece.game.turn % TOTALS_PER_NODE][self.node] += ended - self.began


def empty_laps(timer: Timer, _round: int) -> Timing:
    """What a visitor's reading of the clock adds to each lap."""
    visitor = DecisionTimer(timer.clock)
    for _ in range(EMPTY_LAPS):
        visitor.deciding(None)
        visitor.decided(None)
    return Timing(EMPTY_LAPS, np.array(visitor.laps))


def python_decisions(games: Games, timer: Timer, round_: int) -> Timing:
    visitor = DecisionTimer(timer.clock)
    games.counted(games.to_watch(round_), partial(_watched, visitor))
    return Timing(len(visitor.laps), np.array(visitor.laps))


def python_nodes(games: Games, timer: Timer, tree: int, round_: int) -> Timing:
    visitor = NodeTimer(timer.clock, tree, len(games.matchup.contenders[tree].blueprint.outline))
    games.counted(games.to_watch(round_), partial(_watched, visitor))
    return Timing(visitor.decisions, np.array(visitor.times), np.array(visitor.visits))


def compiled_nodes(games: Games, trees: range, round_: int) -> Timing:
    """A lap is all the time that the engine spent on one node of these trees."""
    from arena.game.compiled.cache import NotCompiled  # Numba is slow to import
    from arena.game.compiled.timing import time_nodes

    try:
        results, times = time_nodes(games.matchup, games.of_round(round_))
    except NotCompiled:
        results = Results.blank(games.matchup, 0)
        times = np.full(len(results.visits), np.nan)
    roots = games.roots
    nodes = slice(roots[trees.start], roots[trees.stop])
    return Timing(int(results.visits[roots[trees.start : trees.stop]].sum()), times[nodes], results.visits[nodes])


def _watched(visitor: Visitor, matchup: Matchup, games: range) -> Results:
    return Match(matchup, games, visitor).play()
