"""One side of a duel: the odds of each leaf and of each move, in every position."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from arena.compiler.program import RAISED
from arena.game.matchup import Contender
from arena.settings.values import Settings
from arena.solver.answers import NodeEvaluator
from arena.solver.phases import Phases
from arena.solver.positions import MOVE_ODDS, MOVES, Board, Floats
from arena.solver.refusals import CACHE_BYTES, Unsolvable, count_states, program_of
from arena.solver.stencil import Link, Stencil
from arena.trees.layout import Way
from arena.trees.steps import GRAB


class Arrival(NamedTuple):
    """A way of getting to a leaf. Its arrays broadcast over the positions."""

    leaf: int
    state: int
    """The state that the character is in by then."""
    chance: Any
    offered: Any


class Move(NamedTuple):
    stencil: Stencil
    grabs: Floats
    """By state and by shared cell, the chance of a capture. The stencil holds the rest."""


class Policy:
    def __init__(self, contender: Contender, board: Board, settings: Settings, is_hunter: bool) -> None:
        self.name, self.outline = contender.source.name, contender.blueprint.outline
        self.program, self.board = program_of(contender), board
        self.states = count_states(self.program)
        self._me, target = (board.hunter, board.wumpus) if is_hunter else (board.wumpus, board.hunter)
        self._held = board.together if is_hunter and settings.hold else np.False_
        self._evaluator = NodeEvaluator(self._me, target, settings.fog)
        self.phases = Phases(self.program, self._evaluator, self.states)
        self._moves: dict[tuple[int, bool], Move] = {}

    def move(self, turn: int, forward: bool) -> Move:
        """Forward, it carries the odds of positions on. Backward, it takes the mean of values."""
        key = self.phases.of(turn), forward
        if key not in self._moves:
            if sum(move.stencil.nbytes for move in self._moves.values()) > CACHE_BYTES:
                self._moves.clear()
            self._moves[key] = self._build(*key)
        return self._moves[key]

    def arrivals(self, turn: int, state: int) -> Iterator[Arrival]:
        entries: dict[int, Any] = defaultdict(float)
        for arrival in self._descend(0, turn, state, ~self._held, 1.0):
            if arrival.offered is None:
                entries[arrival.state] = entries[arrival.state] + arrival.chance
            else:
                yield arrival
        for entered, chance in entries.items():
            yield from self._descend(self.program.state_roots[entered], turn, entered, chance > 0, chance)

    def move_odds(self, arrival: Arrival) -> Iterator[Floats]:
        """For each of MOVES, the chance of getting to the leaf and making that move. A capture is none of them."""
        steps = arrival.offered & self.board.steps_inside(self._me)
        chance = arrival.chance * ~self._captures(arrival)
        return (chance * odds[steps] for odds in MOVE_ODDS)

    def _captures(self, arrival: Arrival) -> Any:
        grabs = arrival.offered == GRAB
        return grabs & self.board.together if grabs.any() else np.False_

    def _descend(self, number: int, turn: int, state: int, here: Any, chance: Any) -> Iterator[Arrival]:
        """`here` marks the positions that lead to this node. A leaf that picks a state offers None."""
        node = self.program.nodes[number]
        if not (here.any() and np.any(chance)):
            return
        if node.way is Way.ENTER:
            yield Arrival(number, state if node.new_state is None else node.new_state, here * chance, None)
        elif node.way is Way.DRAW:
            for child, odds in zip(node.children, np.divide(node.odds, sum(node.odds)), strict=True):
                yield from self._descend(child, turn, state, here, chance * odds)
        else:
            answers = self._evaluator.ask(node, turn, state)
            self._refuse_if_raised(number, turn, here & (answers == RAISED))
            if node.way is Way.ACT:
                yield Arrival(number, state, here * chance, answers)
            for child in node.children:
                yield from self._descend(child, turn, state, here & (answers == child), chance)

    def _refuse_if_raised(self, number: int, turn: int, raised: Any) -> None:
        if raised.any():
            cells = np.unravel_index(np.broadcast_to(raised, self.board.shape).argmax(), self.board.shape)
            where = "the Wumpus at {},{} and the hunter at {},{}".format(*cells)
            when = f" on turn {turn:,}" if self.phases.vary else ""
            raise Unsolvable(f"{self.name}: {self.outline[number].kind} raises an error{when} with {where}")

    def _build(self, turn: int, forward: bool) -> Move:
        board, links = self.board, []
        grabs = np.zeros((self.states, 1, board.grid**2))
        for state in range(self.states):
            odds: dict[int, Floats] = defaultdict(lambda: board.blank(len(MOVES)))
            board.positions(odds[state])[0] = self._held
            for arrival in self.arrivals(turn, state):
                for total, part in zip(board.positions(odds[arrival.state]), self.move_odds(arrival), strict=True):
                    total += part
                grabs[state] += np.broadcast_to(arrival.chance * self._captures(arrival), board.shape)[board.together]
            links += [self._link(state, entered, planes, forward) for entered, planes in odds.items()]
        return Move(Stencil(board, links), grabs)

    def _link(self, state: int, entered: int, odds: Floats, forward: bool) -> Link:
        """Forward, a position needs the odds of the moves that lead to it, rather than from it."""
        offsets, margin, span = self._me.offsets, self.board.margin, self.board.span
        if not forward:
            return Link(entered, state, odds[:, margin : margin + span], offsets)
        incoming = [plane[margin - offset :][:span] for plane, offset in zip(odds, offsets, strict=True)]
        return Link(state, entered, np.array(incoming), -offsets)
