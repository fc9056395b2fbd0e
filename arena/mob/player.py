"""The player's component, and the pilots that can drive it."""

import itertools
import math
from collections.abc import Callable, Iterator

from arena.mob.entity import Component, Entity
from arena.mob.screen import FRAME_RATE, HEIGHT, WIDTH
from arena.mob.steering import at_speed

PLAYER_SPEED = 100
CIRCLE_RADIUS = 150
WANDER_TURN = 0.1
"""The standard deviation of a wanderer's turn in one frame, in radians."""
WANDER_MARGIN = 20

Directions = Iterator[tuple[float, float]]
Pilot = Callable[[Entity], Directions]
"""Gives the player a direction for each frame; (0, 0) stands still."""


class PlayerComponent(Component):
    """Moves at full speed in each of the given directions, but never off the screen."""

    def __init__(self, directions: Directions) -> None:
        self.directions = directions

    def update(self, dt: float) -> None:
        east, south = at_speed(*next(self.directions), PLAYER_SPEED)
        player = self.entity
        player.x = min(max(player.x + east * dt, 0.0), float(WIDTH))
        player.y = min(max(player.y + south * dt, 0.0), float(HEIGHT))


def still(player: Entity) -> Directions:
    return itertools.repeat((0, 0))


def circle(player: Entity) -> Directions:
    """Clockwise, from the top of the circle."""
    for heading in itertools.count(0, PLAYER_SPEED / CIRCLE_RADIUS / FRAME_RATE):
        yield math.cos(heading), math.sin(heading)


def wander(player: Entity) -> Directions:
    """A heading that drifts, and bounces off the edges."""
    heading = player.rng.uniform(0, math.tau)
    while True:
        heading += player.rng.gauss(0, WANDER_TURN)
        east, south = _inward(math.cos(heading), player.x, WIDTH), _inward(math.sin(heading), player.y, HEIGHT)
        heading = math.atan2(south, east)
        yield east, south


def _inward(velocity: float, position: float, size: int) -> float:
    if position < WANDER_MARGIN:
        return abs(velocity)
    return -abs(velocity) if position > size - WANDER_MARGIN else velocity


PILOTS: dict[str, Pilot] = {"still": still, "circle": circle, "wander": wander}
