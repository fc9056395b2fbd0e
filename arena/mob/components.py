"""The components that drive an enemy: a tree that picks a state, and a machine that runs it."""

from arena import validate
from arena.errors import InputError, brief, unknown
from arena.mob.entity import Component
from arena.mob.states import State
from arena.trees.mob import picks_no_state
from arena.trees.nodes import NOBODY, ActionNode, DecisionTreeNode
from arena.trees.states import ChangeState, KeepState


class StateMachineComponent(Component, fields=["current_state"]):
    """Executes the present state on each update. It starts in none."""

    def __init__(self) -> None:
        self.states: dict[str, State] = {}
        self.current_state: str | None = None
        self._state: State | None = None

    def add_state(self, name: str, state: State) -> None:
        if validate.text("a state's name", name) in self.states:
            raise InputError(f"there is already a state named {name!r}")
        if not isinstance(state, State):
            raise InputError(f"add_state takes an instance of State, not {brief(state)}")
        self.states[name] = state

    def get_state(self, name: str) -> State:
        if name not in self.states:
            raise unknown("state", str(name), self.states)
        return self.states[name]

    def change_state(self, name: str) -> None:
        """Changing to the present state does nothing."""
        if self._state is not None and name == self.current_state:
            return
        state = self.get_state(name)
        try:
            entity = self.entity
        except AttributeError:
            raise InputError("add the state machine to an entity before changing its state") from None
        if self._state is not None:
            self._state.exit(entity)
        self._state = state
        self.current_state = entity.state = name
        entity.state_since = entity.turn
        entity.colour = state.colour or entity.colour
        state.enter(entity)

    def update(self, dt: float) -> None:
        if self._state is not None:
            self._state.execute(self.entity, dt)


class DecisionTreeComponent(Component):
    """Asks its tree on each update, and carries out the leaf on the entity's state machine.

    A leaf may instead change the state itself. A node that was made for no character has this entity as its `me`.
    """

    def __init__(self, tree: DecisionTreeNode) -> None:
        if not isinstance(tree, DecisionTreeNode):
            raise InputError(f"DecisionTreeComponent takes the root node of a tree, not {brief(tree)}")
        self.tree = tree
        self._machine: StateMachineComponent | None = None
        self._ownerless = _ownerless(tree)

    def update(self, dt: float) -> None:
        leaf = self._decide_as_owner() if self._ownerless else self.tree.make_decision()
        if isinstance(leaf, ChangeState):
            if self._machine is None:
                self._machine = self.entity.get_component(StateMachineComponent)
            self._machine.change_state(leaf.name)
        elif isinstance(leaf, ActionNode) and not isinstance(leaf, KeepState):
            raise picks_no_state(leaf)

    def _decide_as_owner(self) -> ActionNode:
        """Only for this decision, since entities may share the tree."""
        try:
            for node in self._ownerless:
                node.me = self.entity
            return self.tree.make_decision()
        finally:
            for node in self._ownerless:
                node.me = NOBODY


def _ownerless(root: DecisionTreeNode) -> list[DecisionTreeNode]:
    """A user's node may keep its children under any names."""
    nodes, seen = [root], {id(root)}
    for node in nodes:
        for value in vars(node).values():
            for child in value if type(value) in (list, tuple) else (value,):
                if isinstance(child, DecisionTreeNode) and id(child) not in seen:
                    seen.add(id(child))
                    nodes.append(child)
    return [node for node in nodes if getattr(node, "me", NOBODY) is NOBODY and not isinstance(node, ChangeState)]
