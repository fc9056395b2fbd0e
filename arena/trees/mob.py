"""The leaves of a mob's tree. Each is a `ChangeState` with a fixed name, so they serve on the grid too."""

from arena.errors import InputError, unknown
from arena.trees.decisions import AllyIsCloser, AtLastSeen, AtWall, SawRecently
from arena.trees.nodes import NOBODY, ActionNode, DecisionTreeNode
from arena.trees.states import ChangeState, IsState, KeepState
from arena.world import Character

SCENE_STATES = ("stationary", "seek", "flee")


class StationaryDecision(ChangeState):
    """Changes the state to `stationary`."""

    def __init__(self, me: Character = NOBODY) -> None:
        super().__init__(me, "stationary")


class SeekDecision(ChangeState):
    """Changes the state to `seek`."""

    def __init__(self, me: Character = NOBODY) -> None:
        super().__init__(me, "seek")


class FleeDecision(ChangeState):
    """Changes the state to `flee`."""

    def __init__(self, me: Character = NOBODY) -> None:
        super().__init__(me, "flee")


MOB_LEAVES = (StationaryDecision, SeekDecision, FleeDecision)


def check_scene_use(node: DecisionTreeNode) -> None:
    """Refuse a node that means nothing in the mob scene."""
    if isinstance(node, AllyIsCloser | AtLastSeen | AtWall | SawRecently):
        raise InputError(f"{node!r} works on the grid only: the mob scene has no walls, allies or sightings")
    if isinstance(node, ChangeState | IsState):
        if node.name not in SCENE_STATES:
            raise unknown("state", node.name, SCENE_STATES)
    elif isinstance(node, ActionNode) and not isinstance(node, KeepState):
        raise picks_no_state(node)


def picks_no_state(leaf: DecisionTreeNode) -> InputError:
    return InputError(
        f"{leaf!r} is an action for the grid; a mob's tree must end in "
        "StationaryDecision, SeekDecision, FleeDecision, ChangeState or KeepState"
    )
