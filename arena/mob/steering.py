"""Steering: the velocity that a character wants."""

from math import hypot

from arena import validate
from arena.spellings import Ported
from arena.world import Character

Velocity = tuple[float, float]
ENEMY_SPEED = 50


def at_speed(dx: float, dy: float, speed: float) -> Velocity:
    """That direction at that speed; nothing if there is no direction."""
    length = hypot(dx, dy)
    return (dx / length * speed, dy / length * speed) if length else (0.0, 0.0)


class Steering(Ported):
    """A way to move with regard to a target. Write `get_steering`."""

    def __init__(self, me: Character, target: Character, max_speed: float = ENEMY_SPEED) -> None:
        self.me, self.target = me, target
        self.max_speed = float(validate.number("max_speed", max_speed, 0))

    def get_steering(self) -> Velocity:
        """In pixels a second."""
        raise NotImplementedError(f"{type(self).__name__} needs a get_steering() method")


class Seek(Steering):
    """Full speed, straight toward the target."""

    def get_steering(self) -> Velocity:
        me, target = self.me, self.target
        return at_speed(target.x - me.x, target.y - me.y, self.max_speed)


class Flee(Steering):
    """Full speed, straight away from the target."""

    def get_steering(self) -> Velocity:
        me, target = self.me, self.target
        return at_speed(me.x - target.x, me.y - target.y, self.max_speed)
