"""The kinds of node. A new node subclasses one of them and writes one method."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from reprlib import recursive_repr
from typing import Any, TypedDict

from arena.errors import InputError, brief
from arena.spellings import Ported
from arena.trees.constructors import own_parameters
from arena.world import Character, Hidden

NOBODY: Any = None


class derived:
    """A read-only property that gives way if a subclass uses the name for an attribute of its own."""

    def __init__(self, fget: Callable[[Any], float]) -> None:
        self.fget, self.__doc__ = fget, fget.__doc__

    def __get__(self, node: object, kind: type) -> float:
        return self if node is None else self.fget(node)  # type: ignore[return-value]


class DecisionTreeNode(Ported):
    """Any node. `me` is the character that decides, and `target` is its opponent."""

    def __init__(self, me: Character = NOBODY, target: Character = NOBODY) -> None:
        if isinstance(me, DecisionTreeNode):
            raise InputError("a node's first argument is its character; give children as if_true= and if_false=")
        self.me = me
        self.target = target

    def make_decision(self) -> ActionNode:
        """Walk down from here, and return the leaf reached."""
        raise NotImplementedError

    @derived
    def dx(self) -> float:
        """How far east of me the target is."""
        return self.target.x - self.me.x

    @derived
    def dy(self) -> float:
        """How far south of me the target is."""
        return self.target.y - self.me.y

    @recursive_repr()
    def __repr__(self) -> str:
        """The node as a tree file writes it."""
        given, shown = vars(self).get("_arguments_in_file", {}), list[str]()
        for position, parameter in enumerate(own_parameters(type(self))):
            if (value := given.get(parameter.name, getattr(self, parameter.name, None))) is not None:
                keyword = f"{parameter.name}=" * (len(shown) < position)
                shown.append(keyword + (f'"{value}"' if isinstance(value, str) else brief(value)))
        return f"{type(self).__name__}({', '.join(shown)})" if shown else type(self).__name__


class Holder(DecisionTreeNode):
    """Holds a whole tree. Where it is a root itself, a game plays that tree."""

    root: DecisionTreeNode

    def make_decision(self) -> ActionNode:
        return self._take_turn()

    def _take_turn(self) -> ActionNode:
        """Decide, and do what a game would do around that."""
        return self.root.make_decision()


class Branches(TypedDict, total=False):
    if_true: DecisionTreeNode | None
    if_false: DecisionTreeNode | None


class DecisionNode(DecisionTreeNode, renamed={"_trueNode": "if_true", "_falseNode": "if_false"}):
    """A question with two answers. Write `is_true`."""

    if_true: DecisionTreeNode | None = None
    if_false: DecisionTreeNode | None = None

    def __init__(
        self,
        me: Character = NOBODY,
        target: Character = NOBODY,
        if_true: DecisionTreeNode | None = None,
        if_false: DecisionTreeNode | None = None,
    ) -> None:
        super().__init__(me, target)
        self.if_true = if_true
        self.if_false = if_false

    def is_true(self) -> bool:
        raise NotImplementedError(f"{type(self).__name__} needs an is_true() method")

    def set_true(self, node: DecisionTreeNode) -> None:
        self.if_true = node

    def set_false(self, node: DecisionTreeNode) -> None:
        self.if_false = node

    def get_branch(self) -> DecisionTreeNode:
        try:
            if self.is_true():
                return required_child(self, self.if_true, "true")
        except Hidden:
            pass
        return required_child(self, self.if_false, "false")

    def make_decision(self) -> ActionNode:
        return self.get_branch().make_decision()


class MultiDecision(DecisionTreeNode):
    """A question with many answers. Write `branch_index`."""

    children: list[DecisionTreeNode]
    case_names: tuple[str, ...] = ()
    """What each child stands for, if the number of children is fixed."""

    def __init__(
        self, me: Character = NOBODY, target: Character = NOBODY, children: Iterable[DecisionTreeNode] = ()
    ) -> None:
        super().__init__(me, target)
        self.children = list(children)

    def branch_index(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} needs a branch_index() method")

    def get_branch(self) -> DecisionTreeNode:
        try:
            return self.children[checked_branch(self, self.branch_index())]
        except Hidden:
            return self.children[-1]

    def make_decision(self) -> ActionNode:
        return self.get_branch().make_decision()


class ActionNode(DecisionTreeNode):
    """A leaf. Write `moves` to play with it, and `get_action` to give it words."""

    def moves(self) -> int:
        """What it offers: steps such as `NORTH | EAST`, or `STAY`, or `GRAB`."""
        raise NotImplementedError(missing_moves(self))

    def get_action(self) -> str:
        return f"{self.me.name} does {self!r}."

    def make_decision(self) -> ActionNode:
        return self


def missing_moves(action: ActionNode) -> str:
    return (
        f"{type(action).__name__} can't be played: add a moves() method "
        "that returns steps such as NORTH | EAST, or STAY, or GRAB"
    )


def required_child(parent: DecisionTreeNode, child: object, branch: str) -> DecisionTreeNode:
    if child is None:
        raise InputError(f"{type(parent).__name__} has no {branch} branch")
    if not isinstance(child, DecisionTreeNode):
        raise InputError(f"the {branch} branch of {type(parent).__name__} is {brief(child)}, which is not a node")
    return child


def checked_branch(node: MultiDecision, answer: Any) -> int:
    index = operator.index(answer)
    if not 0 <= index < len(node.children):
        raise IndexError(f"{type(node).__name__} chose child {index}, but has {len(node.children)} children")
    return index
