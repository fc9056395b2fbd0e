"""One character's tree, and the walk from its root to the steps that it offers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, SupportsIndex

from arena.board.steps import GRAB, LEAVE, STAY
from arena.entries.tree import Tree, TreeSource
from arena.errors import brief
from arena.game.matchup import NONE
from arena.game.plain.visitor import Visitor
from arena.trees.layout import Layout, Place, Way, overrides, way_past
from arena.trees.nodes import ActionNode, DecisionNode, DecisionTreeNode, MultiDecision, checked_branch, required_child
from arena.trees.states import ChangeState
from arena.world import Hidden

if TYPE_CHECKING:
    from arena.game.plain.piece import Piece

TEST, SWITCH, DRAW, ACT, ENTER = Way.TEST, Way.SWITCH, Way.DRAW, Way.ACT, Way.ENTER


@lru_cache(maxsize=256)
def loaded(source: TreeSource, is_hunter: bool) -> Tree:
    """A file that plays both roles is loaded for each, so that the two sides share no variable."""
    return source.load()


class Walker:
    def __init__(self, piece: Piece) -> None:
        game, tree = piece.game, piece.seat.tree
        self.piece, self.contender, self.visitor = piece, game.matchup.contenders[tree], game.visitor
        self.tree = loaded(self.contender.source, piece.is_hunter)
        # Even a tree that compiles may hold something that another tree of the matchup changes.
        self.is_pure = self.contender.blueprint.is_pure and (not self.tree.code or game.is_pure)
        """Whether one tree will do for every game."""
        self.layout: Layout = None  # type: ignore[assignment]
        self._counted: list[Place] = []
        self.place: Place = None  # type: ignore[assignment]
        """The node that raised; or if a visitor is told of each node, the last that was reached."""

    def begin_game(self) -> None:
        if self.layout is None or not self.is_pure:
            self.hand_in_visits()
            self.place = None  # type: ignore[assignment]
            self.layout = Layout(self.tree.build(self.piece.me, self.piece.target), self.tree.path)
            # Numbers refer to the outline, so a tree that has another shape in this game has none.
            shape = [(type(place.node).__name__, place.branch) for place in self.layout.places]
            self.is_numbered = shape == [(node.kind, node.branch) for node in self.contender.blueprint.outline]
            self._root, self._counted = self.layout.root, self.layout.places if self.is_numbered else []
        self.piece.state = next(iter(self.layout.states), None)

    def hand_in_visits(self) -> None:
        """To the game, once the tree is done with."""
        visits = self.piece.game.visits[self.piece.seat.tree]
        for place in self._counted:
            visits[place.number] += place.visits
        self._counted = []

    def decide(self) -> int:
        place = self._root
        while True:
            try:
                while place.yes is not None:  # a short cut for tests, which most nodes are
                    place.visits += 1
                    node = place.node
                    if node.is_true():
                        place = place.yes if node.if_true is place.yes.node else self._find(place, node.if_true)
                    else:
                        place = place.no if node.if_false is place.no.node else self._find(place, node.if_false)
                place.visits += 1
                if place.way is ACT:
                    moves = place.node.moves()
                    return moves if type(moves) is int and moves >= 0 and moves < GRAB else self.checked(moves)
                place = self._go_on(place)
            except BaseException as error:
                place = self._past(error, place)
                if place is None:
                    return STAY

    def _past(self, error: BaseException, place: Place) -> Any:
        """A node that fog has cut short takes its last child, if it has one. Any other error ends the walk."""
        self.place = place
        if not isinstance(error, Hidden):
            raise error
        if self.is_numbered and place.number != NONE:
            self.piece.game.fogged[self.piece.seat.tree][place.number] += 1
        if self.visitor:
            self.visitor.fogged(self.piece, place)
        return place.children[-1] if place.children else None

    def _go_on(self, place: Place) -> Place:
        node, way = place.node, place.way
        if way is TEST:
            branch = 0 if node.is_true() else 1
        elif way is SWITCH:
            branch = checked_branch(node, node.branch_index())
        elif way is DRAW:
            branch = self.piece.game.luck.child(self.piece.game.turn, self.piece.seat, place.slot, tuple(node.odds()))
        elif way is ENTER:
            return self._enter(place)
        elif overrides(node, DecisionNode if isinstance(node, DecisionNode) else MultiDecision, "make_decision"):
            return self._find_leaf(place, node.make_decision())
        else:
            return self._find(place, node.get_branch())
        child = (node.if_true, node.if_false)[branch] if isinstance(node, DecisionNode) else node.children[branch]
        unchanged = branch < len(place.children) and place.children[branch].node is child
        return place.children[branch] if unchanged else self._find(place, child)

    def _enter(self, place: Place) -> Place:
        self.layout.check_state_use(place)
        if isinstance(place.node, ChangeState):
            self.piece.change_state(place.node.name)
        return self.layout.states[self.piece.state or ""]

    def _find(self, parent: Place, child: object) -> Place:
        """The place of a child that a user's node picked itself. One made during the game has no number."""
        for place in parent.children:
            if place.node is child:
                return place
        grafted = Layout(required_child(parent.node, child, "chosen"))
        for place in grafted.places:
            place.number, place.slot = NONE, place.slot + parent.slot + 1
        return grafted.root

    def _find_leaf(self, top: Place, leaf: DecisionTreeNode) -> Place:
        if not isinstance(leaf, ActionNode):
            raise TypeError(f"make_decision() returned {brief(leaf)}, not an action")
        path = _path_to(top, lambda place: place.node is leaf)
        for place in path[1:-1]:
            place.visits += 1
            if self.visitor:
                self.visitor.visit(self.piece, place)
        if len(path) > 1 and path[-1].way is not Way.CUSTOM:
            return path[-1]
        if path:
            path[-1].visits += len(path) > 1
        return Place(
            leaf, ENTER if way_past(leaf) is ENTER else ACT, path[-1].number if path else NONE, top, "", top.slot
        )

    def checked(self, moves: SupportsIndex) -> int:
        offered = operator.index(moves) if hasattr(moves, "__index__") else NONE
        if offered == (GRAB if self.piece.is_hunter else LEAVE):
            raise ValueError("a hunter can't grab; only a Wumpus may" if offered == GRAB else "only a hunter can leave")
        if not (0 <= offered <= GRAB or offered == LEAVE):
            raise ValueError(
                f"moves() returned {brief(moves)}; it must return steps such as NORTH | EAST, STAY or GRAB"
            )
        return offered


class WatchedWalker(Walker):
    visitor: Visitor

    def __init__(self, piece: Piece) -> None:
        super().__init__(piece)
        # A visitor that times whole decisions must not pay for a call at each node.
        self._walk = self._visit_each if overrides(self.visitor, Visitor, "visit") else super().decide

    def decide(self) -> int:
        self.visitor.deciding(self.piece)
        try:
            return self._walk()
        finally:
            self.visitor.decided(self.piece)

    def _visit_each(self) -> int:
        place = self._root
        while place is not None:
            place.visits += 1
            self.place = place
            self.visitor.visit(self.piece, place)
            try:
                if place.way is ACT:
                    return self.checked(place.node.moves())
                place = self._go_on(place)
            except BaseException as error:
                place = self._past(error, place)
        return STAY


def _path_to(top: Place, is_goal: Callable[[Place], bool]) -> list[Place]:
    if is_goal(top):
        return [top]
    return next(([top, *path] for child in top.children if (path := _path_to(child, is_goal))), [])
