"""Entities in continuous space, whose trees pick a state and whose states steer; and a scene made of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arena.mob.components import DecisionTreeComponent, StateMachineComponent
from arena.mob.entity import Component, Entity
from arena.mob.states import FleeState, SeekState, State, StationaryState, SteeringState
from arena.mob.steering import Flee, Seek, Steering
from arena.trees.chance import RandomDecision, RandomMultiDecision
from arena.trees.decisions import DistanceDecision
from arena.trees.mob import FleeDecision, SeekDecision, StationaryDecision
from arena.trees.nodes import MultiDecision

if TYPE_CHECKING:
    from arena.mob.scene import Scene as Scene
    from arena.mob.simulation import simulate as simulate

# Imported on first use, so that a game that only embeds the parts starts quickly.
_LAZY = {"Scene": "arena.mob.scene", "simulate": "arena.mob.simulation"}

__all__ = [
    "Component", "DecisionTreeComponent", "DistanceDecision", "Entity", "Flee", "FleeDecision", "FleeState",
    "MultiDecision", "RandomDecision", "RandomMultiDecision", "Seek", "SeekDecision", "SeekState", "State",
    "StateMachineComponent", "StationaryDecision", "StationaryState", "Steering", "SteeringState",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'arena.mob' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*__all__, *_LAZY})
