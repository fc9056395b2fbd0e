"""The random decisions. They only declare their odds: in a game, the engine makes the draw."""

import math
from collections.abc import Iterable, Sequence
from typing import Unpack

from arena import validate
from arena.errors import InputError, brief
from arena.trees.nodes import Branches, DecisionNode, DecisionTreeNode, MultiDecision
from arena.trees.ranges import Between
from arena.world import Character


class RandomDecision(DecisionNode):
    """With probability `p`."""

    ranges = {"p": Between(0, 1)}

    def __init__(self, me: Character, p: float = 0.5, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.p = validate.number("p", p, 0, 1)

    def odds(self) -> tuple[float, ...]:
        return self.p, 1 - self.p

    def is_true(self) -> bool:
        return self.me.rng.random() < self.p


class RandomMultiDecision(MultiDecision):
    """One child at random: uniformly, or by `weights`."""

    def __init__(
        self, me: Character, weights: Sequence[float] | None = None, *, children: Iterable[DecisionTreeNode] = ()
    ) -> None:
        super().__init__(me, children=children)
        self.weights = None if weights is None else _checked_weights(weights)
        if self.children:
            self.odds()

    def odds(self) -> tuple[float, ...]:
        if self.weights is None:
            return (1,) * len(self.children)
        if len(self.weights) != len(self.children):
            raise InputError(
                f"weights {brief(self.weights)} must have one number for each of {len(self.children)} children"
            )
        return tuple(self.weights)

    def branch_index(self) -> int:
        return self.me.rng.choices(range(len(self.children)), self.odds())[0]


def _checked_weights(weights: object) -> list[float]:
    if isinstance(weights, str) or not isinstance(weights, Iterable):
        raise InputError(f"weights must be a list of numbers, not {brief(weights)}")
    checked = [validate.number("each of weights", weight, 0) for weight in weights]
    if not 0 < sum(checked) < math.inf:
        raise InputError(f"weights must be finite, and not all zero: {brief(checked)}")
    return checked
