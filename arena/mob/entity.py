"""An entity, and the components that give it behaviour."""

from __future__ import annotations

import math
import numbers
from typing import TypeVar

from arena.errors import InputError, brief
from arena.spellings import Ported
from arena.world import Character

C = TypeVar("C", bound="Component")
_PLURALS = ("get_components", "getComponents", "GetCompatibleComponent")


class Entity(Character, fields=["position"], renamed=dict.fromkeys(_PLURALS, "get_component")):
    """A character at any real position, on the screen or off it. Its `turn` is the number of its next update."""

    __setattr__ = object.__setattr__  # type: ignore[assignment]  # a grid character refuses negative coordinates

    def __init__(self, name: str, x: float = 0.0, y: float = 0.0, colour: str = "grey") -> None:
        if not all(isinstance(value, numbers.Real) and math.isfinite(value) for value in (x, y)):
            raise InputError(f"an entity's x and y must be finite numbers, not {brief(x)} and {brief(y)}")
        super().__init__(name, float(x), float(y))
        self.colour = colour
        self.components: list[Component] = []
        self.state, self.turn = None, 1

    @property
    def position(self) -> tuple[float, float]:
        return self.x, self.y

    @position.setter
    def position(self, position: tuple[float, float]) -> None:
        self.x, self.y = position

    def add_component(self, component: C) -> C:
        if not isinstance(component, Component):
            raise InputError(f"add_component takes an instance of Component, not {brief(component)}")
        if (owner := getattr(component, "entity", self)) is not self:
            raise InputError(f"this {type(component).__name__} belongs to {owner.name}; make one for each entity")
        component.entity = self
        self.components.append(component)
        return component

    def get_component(self, kind: type[C]) -> C:
        """The first component of that class."""
        for component in self.components:
            if isinstance(component, kind):
                return component
        raise InputError(f"{self.name} has no {kind.__name__}")

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass for each component, in the order added."""
        for component in self.components:
            component.update(dt)
        self.turn += 1


class Component(Ported, renamed={"_parent": "entity"}):
    """One part of an entity's behaviour. Write `update`."""

    entity: Entity
    """Set by `Entity.add_component`."""

    def update(self, dt: float) -> None:
        raise NotImplementedError(f"{type(self).__name__} needs an update(dt) method")
