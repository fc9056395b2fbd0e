"""Entities in continuous space, whose trees pick a state and whose states steer; and a scene made of them."""

from typing import TYPE_CHECKING

from arena.lazy import lazy_exports
from arena.mob.components import DecisionTreeComponent, StateMachineComponent
from arena.mob.entity import Component, Entity
from arena.mob.player import PlayerComponent
from arena.mob.states import FleeState, SeekState, State, StationaryState, SteeringState
from arena.mob.steering import Flee, Seek, Steering
from arena.trees.chance import RandomDecision, RandomMultiDecision
from arena.trees.decisions import DistanceDecision
from arena.trees.mob import FleeDecision, SeekDecision, StationaryDecision
from arena.trees.nodes import ActionNode, DecisionNode, DecisionTreeNode, MultiDecision
from arena.trees.states import ChangeState, IsState, KeepState

if TYPE_CHECKING:
    from arena.mob.scene import Scene as Scene
    from arena.mob.simulation import simulate as simulate

__getattr__, __dir__ = lazy_exports(__name__, {"scene": ["Scene"], "simulation": ["simulate"]})

__all__ = [
    "ActionNode", "ChangeState", "Component", "DecisionNode", "DecisionTreeComponent", "DecisionTreeNode",
    "DistanceDecision", "Entity", "Flee", "FleeDecision", "FleeState", "IsState", "KeepState", "MultiDecision",
    "PlayerComponent", "RandomDecision", "RandomMultiDecision", "Seek", "SeekDecision", "SeekState", "State",
    "StateMachineComponent", "StationaryDecision", "StationaryState", "Steering", "SteeringState",
]  # fmt: skip
