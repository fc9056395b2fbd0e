"""A built tree, checked and numbered in preorder. A subtree that is used twice has two sets of places."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from arena.board.board import Board
from arena.errors import InputError, blame, brief, unknown
from arena.limits import MAX_LEVELS, MAX_NODES
from arena.trees.chance import RandomDecision, RandomMultiDecision
from arena.trees.constructors import per_class
from arena.trees.mob import MOB_LEAVES, check_scene_use
from arena.trees.nodes import (
    ActionNode,
    DecisionNode,
    DecisionTreeNode,
    Holder,
    MultiDecision,
    missing_moves,
    required_child,
)
from arena.trees.places import WithPlaces
from arena.trees.states import ChangeState, IsState, KeepState, StateMachine

TOO_MANY_NODES = f"the tree has more than the limit of {MAX_NODES:,} nodes"
TOO_MANY_LEVELS = f"the tree is deeper than the limit of {MAX_LEVELS} levels"


class Way(StrEnum):
    """How an engine gets past a node."""

    TEST = "test"  # ask is_true()
    SWITCH = "switch"  # ask branch_index()
    DRAW = "draw"  # draw by odds()
    ACT = "act"  # ask moves()
    ENTER = "enter"  # go on in a state's subtree
    CUSTOM = "custom"  # it overrides get_branch() or make_decision(), so ask those


QUESTIONS = (Way.TEST, DecisionNode, "is_true"), (Way.SWITCH, MultiDecision, "branch_index")


@dataclass(slots=True, eq=False)
class Place:
    """A node at one position in a tree."""

    node: Any
    way: Way
    number: int
    parent: Place | None
    branch: str
    """The answer that leads here from the parent; for a root, the name of its state, if any."""
    slot: int
    """Which of the turn's draws a random node here would use: no two on one path share a slot."""
    children: list[Place] = field(default_factory=list)
    yes: Any = None
    no: Any = None
    """The children again, if it is a test."""
    visits: int = 0
    """In the Python engine."""

    @property
    def line(self) -> int | None:
        return getattr(self.node, "_line_in_file", None)


class Layout:
    """The places of a tree: first those of the tree proper, then those of each state."""

    def __init__(self, root: object, path: str | None = None) -> None:
        if not isinstance(root, DecisionTreeNode):
            raise InputError(f"build() must return the tree's root node, not {brief(root)}", path)
        while isinstance(root, Holder) and not overrides(root, Holder, "make_decision"):
            root = root.root
        if isinstance(root, StateMachine) and overrides(root, StateMachine, "make_decision"):
            raise InputError(
                f"{type(root).__name__} can't have its own make_decision(), since the game keeps the state; "
                "pick states with ChangeState in its tree",
                path,
            )
        self.path = path
        self.places: list[Place] = []
        tree, states = (root.tree, root.states) if isinstance(root, StateMachine) else (root, {})
        self.root = self._add(required_child(root, tree, "tree"), None, "", 0, ())
        self.first_in_a_state = len(self.places)
        self.states = {
            name: self._add(required_child(root, subtree, name), None, name, MAX_LEVELS, ())
            for name, subtree in states.items()
        }

    @cached_property
    def is_for_the_scene(self) -> bool:
        """Whether it picks among the mob scene's states, having none of its own."""
        return not self.states and any(
            isinstance(place.node, MOB_LEAVES) or _changes_state_itself(place) for place in self.places
        )

    def check_playable(self, in_scene: bool = False) -> None:
        """Refuse what may stand in a tree that only speaks, but not in one that plays."""
        for place in self.places:
            with blame(self.path, place.line):
                if not in_scene:
                    self.check_state_use(place)
                elif not _changes_state_itself(place):
                    check_scene_use(place.node)
                if place.way is Way.ACT and not overrides(place.node, ActionNode, "moves"):
                    raise InputError(missing_moves(place.node))
                for way, base, method in QUESTIONS:
                    if place.way is way and not overrides(place.node, base, method):
                        raise InputError(f"{type(place.node).__name__} can't be played: add the method {method}()")

    def check_state_use(self, place: Place) -> None:
        node = place.node
        if _changes_state_itself(place) and self.is_for_the_scene:
            raise InputError(f"{node!r} changes a state machine's state, so this tree is for `arena mob --tree`")
        if not isinstance(node, ChangeState | KeepState | IsState):
            return
        if not self.states:
            hint = " to play on the grid; this tree is for `arena mob --tree`" if self.is_for_the_scene else ""
            raise InputError(f"{node!r} needs a tree with states{hint}")
        if place.way is Way.ENTER and place.number >= self.first_in_a_state:
            raise InputError(f"{node!r} can't be used inside a state; a state's subtree must pick an action")
        if not isinstance(node, KeepState) and node.name not in self.states:
            raise unknown("state", node.name, self.states)

    def _add(
        self, node: DecisionTreeNode, parent: Place | None, branch: str, slot: int, above: tuple[int, ...]
    ) -> Place:
        place = Place(node, way_past(node), len(self.places), parent, branch, slot)
        self.places.append(place)
        try:
            if id(node) in above:
                raise InputError(f"the tree has a cycle: {type(node).__name__} is below itself")
            if len(above) >= MAX_LEVELS:
                raise InputError(TOO_MANY_LEVELS)
            if len(self.places) > MAX_NODES:
                raise InputError(TOO_MANY_NODES)
            branches = _branches(place)
        except InputError as error:
            raise InputError(error.cause, self.path, place.line) from None
        for answer, child in branches:
            place.children.append(self._add(child, place, answer, slot + (place.way is Way.DRAW), (*above, id(node))))
        if place.way is Way.TEST:
            place.yes, place.no = place.children
        return place


def check_marks_and_cells(places: Iterable[Place], board: Board, path: str | None = None) -> None:
    """Refuse a node that names a mark or a cell which the board lacks."""
    for place in places:
        if isinstance(place.node, WithPlaces):
            with blame(path, place.line):
                place.node.check_places(board)


def _changes_state_itself(place: Place) -> bool:
    """As a leaf of the C++ lab does."""
    code = getattr(place.node.make_decision, "__code__", None) if place.way is Way.CUSTOM else None
    return code is not None and {"get_component", "change_state"} <= set(code.co_names)


def overrides(node: object, base: type, method: str) -> bool:
    return method in vars(node) or getattr(type(node), method) is not getattr(base, method)


def way_past(node: object) -> Way:
    way, own = _way_past_class(type(node)), vars(node)
    if "make_decision" in own or ("get_branch" in own and not isinstance(node, ActionNode)):
        return Way.CUSTOM
    if way is Way.DRAW and ("is_true" in own or "branch_index" in own):
        return Way.TEST if isinstance(node, DecisionNode) else Way.SWITCH
    return way


@per_class
def _way_past_class(kind: type) -> Way:
    def inherits(base: type, *methods: str) -> bool:
        return issubclass(kind, base) and all(getattr(kind, name) is getattr(base, name) for name in methods)

    if inherits(DecisionNode, "get_branch", "make_decision"):
        return Way.DRAW if inherits(RandomDecision, "is_true") else Way.TEST
    if inherits(MultiDecision, "get_branch", "make_decision"):
        return Way.DRAW if inherits(RandomMultiDecision, "branch_index") else Way.SWITCH
    if inherits(ActionNode, "make_decision"):
        return Way.ENTER if issubclass(kind, ChangeState | KeepState) else Way.ACT
    return Way.CUSTOM


def _branches(place: Place) -> list[tuple[str, DecisionTreeNode]]:
    node, name = place.node, type(place.node).__name__
    if isinstance(node, StateMachine):
        raise InputError("a StateMachine must be the root of its tree")
    if isinstance(node, DecisionNode):
        branches = [("yes", "true", node.if_true), ("no", "false", node.if_false)]
    elif isinstance(node, MultiDecision):
        children = getattr(node, "children", [])
        if place.way is not Way.CUSTOM and not children:
            raise InputError(f"{name} has no children")
        if node.case_names and len(children) != len(node.case_names):
            cases = ", ".join(node.case_names)
            raise InputError(f"{name} needs {len(node.case_names)} cases ({cases}), not {len(children)}")
        answers = node.case_names or [str(index) for index in range(len(children))]
        branches = [(answer, answer, child) for answer, child in zip(answers, children, strict=True)]
    else:
        return []
    if place.way is Way.DRAW:
        node.odds()
    return [
        (answer, required_child(node, child, formal))
        for answer, formal, child in branches
        if child is not None or place.way is not Way.CUSTOM
    ]
