"""One side of a duel: the odds of each leaf and of each move, in every position."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.board.steps import ANY_STEP
from arena.compiler.program import RAISED, UNSURE
from arena.game.matchup import Contender
from arena.game.rules import Rules, catches, is_held, leaves
from arena.solver.answers import NodeEvaluator
from arena.solver.phases import Phases
from arena.solver.positions import MOVE_ODDS, MOVES, Floats, Mask, Positions
from arena.solver.refusals import CACHE_BYTES, Unsolvable, count_states, program_of
from arena.solver.stencil import Link, Stencil
from arena.trees.layout import Way

FAILURES = {RAISED: "raises an error", UNSURE: "raises an error, or outgrows compiled code,"}
NO_STEPS = np.zeros(1, np.int16)


class Arrival(NamedTuple):
    """A way of getting to a leaf. Its arrays broadcast over the positions."""

    leaf: int
    state: int
    """The state that the character is in by then."""
    chance: Floats
    offered: NDArray[np.int16]


class Transition(NamedTuple):
    stencil: Stencil
    grabs: Floats
    """By state and by shared cell, the chance of a capture."""
    exits: Floats | None
    """By state, a plane with the chance of leaving. The stencil holds the rest."""


class Policy:
    def __init__(self, contender: Contender, positions: Positions, rules: Rules, is_hunter: bool) -> None:
        self.name, self.outline = contender.source.name, contender.blueprint.outline
        self.program, self.positions = program_of(contender), positions
        self.states = count_states(self.program)
        self._me, target = (positions.hunter, positions.wumpus) if is_hunter else (positions.wumpus, positions.hunter)
        self._held = is_held(is_hunter, rules.hold, positions.together) & positions.on_floor
        self._evaluator = NodeEvaluator(contender.blueprint, positions.board, rules, self._me, target)
        self.may_leave = is_hunter and bool(contender.blueprint.grabbing_nodes) and self._me.is_exit.any()
        self.phases = Phases(self.program, self._evaluator, self.states)
        self._moves: dict[tuple[int, bool], Transition] = {}

    def move(self, turn: int, forward: bool) -> Transition:
        """Forward, it carries the odds of positions on. Backward, it takes the mean of values."""
        key = self.phases.of(turn), forward
        if key not in self._moves:
            if sum(move.stencil.nbytes for move in self._moves.values()) > CACHE_BYTES:
                self._moves.clear()
            self._moves[key] = self._build(*key)
        return self._moves[key]

    def arrivals(self, turn: int, state: int) -> Iterator[Arrival]:
        entries: dict[int, Floats] = {}
        for arrival in self._descend(0, turn, state, ~self._held & self.positions.on_floor, np.ones(1)):
            if self.program.nodes[arrival.leaf].way is Way.ENTER:
                entries[arrival.state] = entries.get(arrival.state, 0) + arrival.chance
            else:
                yield arrival
        for entered, chance in entries.items():
            yield from self._descend(self.program.state_roots[entered], turn, entered, chance > 0, chance)

    def move_odds(self, arrival: Arrival) -> Iterator[Floats]:
        """For each of MOVES, the chance of getting to the leaf and making that move, with the game going on."""
        steps = arrival.offered & self._me.open_steps
        chance = arrival.chance * ~self._ends(arrival)
        return (chance * odds[steps] for odds in MOVE_ODDS)

    def _ends(self, arrival: Arrival) -> Mask:
        if (arrival.offered <= ANY_STEP).all():
            return np.zeros(1, bool)
        # The rules are typed for one position, and work on arrays too.
        grabs = catches(arrival.offered, self.positions.together)  # type: ignore[arg-type]
        return np.asarray(grabs | leaves(arrival.offered, self._me.is_exit))  # type: ignore[arg-type]

    def _descend(self, number: int, turn: int, state: int, here: Mask, chance: Floats) -> Iterator[Arrival]:
        """`here` marks the positions that lead to this node."""
        node = self.program.nodes[number]
        if not (here.any() and chance.any()):
            return
        if node.way is Way.ENTER:
            yield Arrival(number, state if node.new_state is None else node.new_state, here * chance, NO_STEPS)
        elif node.way is Way.DRAW:
            for child, odds in zip(node.children, np.divide(node.odds, sum(node.odds)), strict=True):
                yield from self._descend(child, turn, state, here, chance * odds)
        else:
            answers = self._evaluator.ask(node, turn, state)
            for failure, what in FAILURES.items():
                self._refuse_if_failed(number, turn, here & (answers == failure), what)
            if node.way is Way.ACT:
                yield Arrival(number, state, here * chance, answers)
            for child in node.children:
                yield from self._descend(child, turn, state, here & (answers == child), chance)

    def _refuse_if_failed(self, number: int, turn: int, raised: Mask, what: str) -> None:
        if raised.any():
            cells = np.unravel_index(np.broadcast_to(raised, self.positions.shape).argmax(), self.positions.shape)
            where = "the Wumpus at {},{} and the hunter at {},{}".format(*cells)
            when = f" on turn {turn:,}" if self.phases.vary else ""
            raise Unsolvable(f"{self.name}: {self.outline[number].kind} {what}{when} with {where}")

    def _build(self, turn: int, forward: bool) -> Transition:
        positions, links = self.positions, []
        grabs = np.zeros((self.states, 1, positions.cells))
        exits = positions.blank(self.states) if self.may_leave else None
        for state in range(self.states):
            odds: dict[int, Floats] = defaultdict(lambda: positions.blank(len(MOVES)))
            positions.by_coordinate(odds[state])[0] = self._held
            for arrival in self.arrivals(turn, state):
                for total, part in zip(
                    positions.by_coordinate(odds[arrival.state]), self.move_odds(arrival), strict=True
                ):
                    total += part
                ending = np.broadcast_to(arrival.chance * self._ends(arrival), positions.shape)
                if exits is None:
                    grabs[state] += ending[positions.together]
                else:
                    positions.by_coordinate(exits[state])[:] += ending
            links += [self._link(state, entered, planes, forward) for entered, planes in odds.items()]
        return Transition(Stencil(positions, links), grabs, exits)

    def _link(self, state: int, entered: int, odds: Floats, forward: bool) -> Link:
        """Forward, a position needs the odds of the moves that lead to it, rather than from it."""
        offsets, margin, span = self._me.offsets, self.positions.margin, self.positions.span
        if not forward:
            return Link(entered, state, odds[:, margin : margin + span], offsets)
        incoming = [plane[margin - offset :][:span] for plane, offset in zip(odds, offsets, strict=True)]
        return Link(state, entered, np.array(incoming), -offsets)
