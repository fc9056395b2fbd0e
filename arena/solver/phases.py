"""How a tree depends on the turn number. Turns on which each of its nodes answers alike are one phase."""

from collections.abc import Hashable, Iterable
from hashlib import sha256

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.compiler.program import CompiledNode, Program
from arena.solver.answers import TURN, NodeEvaluator

BATCH = 1 << 16


def nodes_that_read_the_turn(program: Program) -> list[int]:
    return [number for number, node in enumerate(program.nodes) if node.loop and TURN in node.loop.reads]


class Phases:
    """No period is assumed: every turn is asked about, as far as the solver has to look."""

    def __init__(self, program: Program, evaluator: NodeEvaluator, states: int) -> None:
        self._nodes = list(dict.fromkeys(program.nodes[number] for number in nodes_that_read_the_turn(program)))
        self._evaluator, self._states = evaluator, np.arange(states).reshape(-1, 1, 1, 1, 1)
        self._answers: dict[Hashable, int] = {}
        self._numbers: list[dict[Hashable, int]] = [{} for _ in self._nodes]
        self._by_turn: NDArray[np.integer] = np.zeros(1, np.uint8)
        self._first_turns: dict[int, int] = {}

    @property
    def vary(self) -> bool:
        return bool(self._nodes)

    def cover(self, horizon: int) -> None:
        """Find the phase of each turn up to this one."""
        if self.vary:
            firsts = range(len(self._by_turn), horizon + 1, BATCH)
            batches = (self._classify(np.arange(first, min(first + BATCH, horizon + 1))) for first in firsts)
            self._by_turn = np.concatenate([self._by_turn, *batches])

    def of(self, turn: int) -> int:
        """A phase is known by its first turn."""
        return self._first_turns[self._by_turn.item(turn)] if self._nodes else 1

    def repeating(self, turns: range, lag: int) -> int:
        """How many of these turns, in a row, have the phase of the turn that is `lag` steps before them."""
        if not self.vary:
            return len(turns)
        phases = self._by_turn[turns.start - lag * turns.step :: turns.step][: lag + len(turns)]
        for first in range(0, len(turns), BATCH):
            part = phases[first : first + BATCH + lag]
            if (differs := part[lag:] != part[:-lag]).any():
                return first + int(differs.argmax())
        return len(turns)

    def _classify(self, turns: NDArray[np.int64]) -> NDArray[np.integer]:
        phases = np.zeros(len(turns), np.int64)
        for node, numbers in zip(self._nodes, self._numbers, strict=True):
            codes, distinct = pd.factorize((phases << 32) + self._fingerprints(node, turns))
            phases = _numbered(distinct.tolist(), numbers)[codes]
        for index, phase in pd.Series(phases).drop_duplicates().items():
            self._first_turns.setdefault(phase, int(turns[index]))
        return phases.astype(np.min_scalar_type(len(self._first_turns)))

    def _fingerprints(self, node: CompiledNode, turns: NDArray[np.int64]) -> NDArray[np.integer]:
        """For each turn, a number that stands for all of the node's answers on it."""
        if self._evaluator.ask(node, 1, self._states).size == 1:
            return self._evaluator.ask(node, turns.reshape(-1, 1, 1, 1, 1), 0).ravel()
        digests = (sha256(self._evaluator.ask(node, turn, self._states).data).digest() for turn in turns)
        return _numbered(digests, self._answers)


def _numbered(keys: Iterable[Hashable], numbers: dict[Hashable, int]) -> NDArray[np.int64]:
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
