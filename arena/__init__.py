"""Wumpus Arena: seeded tournaments that say which decision tree hunts better, and why."""

from typing import TYPE_CHECKING

from arena.board.board import Cell
from arena.board.steps import ANY_STEP, EAST, GRAB, LEAVE, NORTH, SOUTH, STAY, WEST, toward
from arena.errors import InputError
from arena.lazy import lazy_exports
from arena.trees.actions import *  # noqa: F403
from arena.trees.catalog import BUILT_IN
from arena.trees.chance import *  # noqa: F403
from arena.trees.decisions import *  # noqa: F403
from arena.trees.mob import *  # noqa: F403
from arena.trees.nodes import ActionNode, DecisionNode, DecisionTreeNode, MultiDecision
from arena.trees.places import *  # noqa: F403
from arena.trees.ranges import Between, Letters, Named
from arena.trees.states import *  # noqa: F403
from arena.trees.states import StateMachine
from arena.version import VERSION as __version__
from arena.world import Character, Sighting, WorldState

if TYPE_CHECKING:
    from arena.api.bench import benchmark as benchmark
    from arena.api.bench import profile as profile
    from arena.api.evolve import evolve as evolve
    from arena.api.run import Run as Run
    from arena.api.run import load as load
    from arena.api.solve import solve as solve
    from arena.api.tournament import evaluate as evaluate
    from arena.api.tournament import tournament as tournament
    from arena.api.tune import tune as tune
    from arena.entries.editable import read_tree as read_tree
    from arena.entries.tree_spec import NodeSpec as NodeSpec
    from arena.entries.tree_spec import TreeSpec as TreeSpec
    from arena.wumpus_dt import WumpusDT

_LAZY = {
    "api.bench": ["benchmark", "profile"],
    "api.evolve": ["evolve"],
    "api.run": ["Run", "load"],
    "api.solve": ["solve"],
    "api.tournament": ["evaluate", "tournament"],
    "api.tune": ["tune"],
    "entries.editable": ["read_tree"],
    "entries.tree_spec": ["NodeSpec", "TreeSpec"],
    "mob": ["mob"],
    "wumpus_dt": ["WumpusDT"],
}
__getattr__, __dir__ = lazy_exports(__name__, _LAZY)

__all__ = [
    "ANY_STEP", "EAST", "GRAB", "LEAVE", "NORTH", "SOUTH", "STAY", "WEST",
    "ActionNode", "Between", "Cell", "Character", "DecisionNode", "DecisionTreeNode", "InputError", "Letters",
    "MultiDecision", "Named", "Sighting", "StateMachine", "WorldState", "WumpusDT", "__version__", "toward",
]  # fmt: skip
__all__ += list(BUILT_IN)


def _draw(node: DecisionTreeNode) -> str | None:
    from arena.views.pages.tree import notebook_svg

    return notebook_svg(node)


# A notebook displays a node as the tree below it. That is set up here, so that the trees know nothing of the views.
DecisionTreeNode._repr_svg_ = _draw  # type: ignore[attr-defined]
