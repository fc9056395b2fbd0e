"""The built-in decisions that depend on the situation."""

from typing import Unpack

from arena import validate
from arena.board.steps import ANY_STEP
from arena.trees.nodes import Branches, DecisionNode, MultiDecision
from arena.world import Character


class IsVisible(DecisionNode):
    """The target is in view, and no more than `sight` steps away."""

    ranges = {"sight": [*range(1, 13), None]}

    def __init__(
        self, me: Character, target: Character, sight: float | None = None, **branches: Unpack[Branches]
    ) -> None:
        super().__init__(me, target, **branches)
        self.sight = None if sight is None else validate.number("sight", sight, 0)

    def is_true(self) -> bool:
        return self.me.sees(self.target) and (self.sight is None or self.me.distance_to(self.target) <= self.sight)


class IsColocated(DecisionNode):
    """The target is on my cell."""

    def is_true(self) -> bool:
        return self.me.x == self.target.x and self.me.y == self.target.y


class IsWithin(DecisionNode):
    """The walk to the target is at most `radius` steps."""

    ranges = {"radius": range(1, 17)}

    def __init__(self, me: Character, target: Character, radius: float, **branches: Unpack[Branches]) -> None:
        super().__init__(me, target, **branches)
        self.radius = validate.number("radius", radius, 0)

    def is_true(self) -> bool:
        return self.me.distance_to(self.target) <= self.radius


class DistanceDecision(DecisionNode):
    """The straight-line distance to the target is less than `distance`."""

    ranges = {"distance": [1.2, 1.5, 2.1, 2.5, 3, 3.5, *range(4, 13)]}

    def __init__(self, me: Character, target: Character, distance: float, **branches: Unpack[Branches]) -> None:
        super().__init__(me, target, **branches)
        self.distance = validate.number("distance", distance, 0)

    def is_true(self) -> bool:
        dx, dy = self.target.x - self.me.x, self.target.y - self.me.y
        return dx * dx + dy * dy < self.distance * self.distance


class Every(DecisionNode):
    """The turn number is a multiple of `turns`."""

    ranges = {"turns": range(2, 13)}

    def __init__(self, me: Character, turns: int, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.turns = validate.whole("turns", turns, 1)

    def is_true(self) -> bool:
        return self.me.turn % self.turns == 0


class SawRecently(DecisionNode):
    """My sighting was made in the last `turns` turns, this one included."""

    ranges = {"turns": [*range(1, 13), 14, 16, 20, 24, 32, 48, 64]}

    def __init__(self, me: Character, turns: int, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.turns = validate.whole("turns", turns, 1)

    def is_true(self) -> bool:
        sighting = self.me.sighting
        return sighting is not None and self.me.turn - sighting.turn < self.turns


class AtLastSeen(DecisionNode):
    """I am on the cell of my sighting."""

    def __init__(self, me: Character, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)

    def is_true(self) -> bool:
        sighting = self.me.sighting
        return sighting is not None and sighting.x == self.me.x and sighting.y == self.me.y


class IsKnown(DecisionNode):
    """The fog does not hide the target."""

    def is_true(self) -> bool:
        return self.target.known


class AllyIsCloser(DecisionNode):
    """I have an ally, who is strictly nearer to the target than I am."""

    def is_true(self) -> bool:
        ally = self.me.ally
        return ally is not None and ally.distance_to(self.target) < self.me.distance_to(self.target)


class AtWall(DecisionNode):
    """At least one of my four steps is blocked."""

    def __init__(self, me: Character, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)

    def is_true(self) -> bool:
        return self.me.open_steps != ANY_STEP


class Bearing(MultiDecision):
    """By where the target lies along the longer gap (x on a tie): north, south, east, west, here."""

    case_names = ("north", "south", "east", "west", "here")

    def branch_index(self) -> int:
        north, south, east, west, here = 0, 1, 2, 3, 4
        dx, dy = self.dx, self.dy
        if abs(dy) > abs(dx):
            return south if dy > 0 else north
        return east if dx > 0 else west if dx < 0 else here
