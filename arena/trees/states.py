"""Memory for a tree: it picks a state, and the state's subtree picks the action."""

from collections.abc import Mapping
from typing import Unpack

from arena import validate
from arena.errors import InputError, unknown
from arena.trees.nodes import ActionNode, Branches, DecisionNode, DecisionTreeNode
from arena.trees.ranges import Named
from arena.world import Character


class KeepState(ActionNode):
    """Stays in the present state, whose subtree then picks the action."""

    def get_action(self) -> str:
        return f"{self.me.name} keeps its state."


class ChangeState(ActionNode):
    """Switches to the state `name`, whose subtree then picks the action."""

    ranges = {"name": Named.STATE}

    def __init__(self, me: Character, name: str) -> None:
        super().__init__(me)
        self.name = validate.text("name", name)

    def get_action(self) -> str:
        return f"{self.me.name} changes to {self.name}."


class IsState(DecisionNode):
    """I am in the state `name`."""

    ranges = {"name": Named.STATE}

    def __init__(self, me: Character, name: str, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.name = validate.text("name", name)

    def is_true(self) -> bool:
        return self.me.state == self.name


class InStateFor(DecisionNode):
    """At least `turns` turns have passed since the one on which my state last changed."""

    ranges = {"turns": range(1, 33)}

    def __init__(self, me: Character, turns: int, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.turns = validate.whole("turns", turns, 0)

    def is_true(self) -> bool:
        return self.me.turn - self.me.state_since >= self.turns


class StateMachine(DecisionTreeNode):
    """The root of a tree with states. A character starts in the first of them."""

    def __init__(self, me: Character, tree: DecisionTreeNode, states: Mapping[str, DecisionTreeNode]) -> None:
        super().__init__(me)
        self.tree, self.states = tree, dict(states)
        if not self.states:
            raise InputError("states must name at least one state")

    def make_decision(self) -> ActionNode:
        state = self.me.state = self.me.state if self.me.state in self.states else next(iter(self.states))
        leaf = self.tree.make_decision()
        if isinstance(leaf, ChangeState):
            if leaf.name not in self.states:
                raise unknown("state", leaf.name, self.states)
            if leaf.name != state:
                state, self.me.state, self.me.state_since = leaf.name, leaf.name, self.me.turn
        elif not isinstance(leaf, KeepState):
            return leaf
        return self.states[state].make_decision()
