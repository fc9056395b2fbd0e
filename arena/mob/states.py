"""States: what an entity does on each update, until its state is changed."""

from arena.mob.entity import Entity
from arena.mob.steering import ENEMY_SPEED, Flee, Seek, Steering
from arena.spellings import Ported
from arena.world import Character


class State(Ported):
    """Write `execute`, and `enter` and `exit` if you need them."""

    colour: str | None = None
    """The colour that an entity takes on entering."""

    def enter(self, entity: Entity) -> None:
        pass

    def execute(self, entity: Entity, dt: float) -> None:
        raise NotImplementedError(f"{type(self).__name__} needs an execute(entity, dt) method")

    def exit(self, entity: Entity) -> None:
        pass


class StationaryState(State):
    """Stands still."""

    colour = "blue"

    def execute(self, entity: Entity, dt: float) -> None:
        pass


class SteeringState(State):
    """Moves as its steering says."""

    def __init__(self, steering: Steering) -> None:
        self.steering = steering

    def execute(self, entity: Entity, dt: float) -> None:
        east, south = self.steering.get_steering()
        entity.x += east * dt
        entity.y += south * dt


class SeekState(SteeringState):
    """Moves toward the target."""

    colour = "green"

    def __init__(self, me: Character, target: Character, max_speed: float = ENEMY_SPEED) -> None:
        super().__init__(Seek(me, target, max_speed))


class FleeState(SteeringState):
    """Moves away from the target."""

    colour = "yellow"

    def __init__(self, me: Character, target: Character, max_speed: float = ENEMY_SPEED) -> None:
        super().__init__(Flee(me, target, max_speed))
