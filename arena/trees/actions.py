"""The built-in actions."""

from arena import validate
from arena.errors import InputError, brief
from arena.trees.nodes import ActionNode
from arena.trees.ranges import Letters
from arena.trees.steps import ANY_STEP, DIRECTIONS, EAST, GRAB, NORTH, SOUTH, STAY, WEST, toward
from arena.world import Character

ROUTE_LETTERS = {"N": NORTH, "S": SOUTH, "E": EAST, "W": WEST, ".": STAY}


class Search(ActionNode):
    """All four steps."""

    def moves(self) -> int:
        return ANY_STEP

    def get_action(self) -> str:
        return f"{self.me.name} searches."


class MoveToward(ActionNode):
    """The step that closes the longer gap to the target; both if the gaps are equal."""

    def moves(self) -> int:
        return toward(self.target.x - self.me.x, self.target.y - self.me.y)

    def get_action(self) -> str:
        return f"{self.me.name} moves toward {self.target.name}."


class Grab(ActionNode):
    """No step: it catches the target if that is on my cell. For Wumpuses only."""

    def moves(self) -> int:
        return GRAB

    def get_action(self) -> str:
        return f"{self.me.name} grabs {self.target.name}."


class MoveAway(ActionNode):
    """Every step that increases the Manhattan distance to the target."""

    def moves(self) -> int:
        dx, dy = self.dx, self.dy
        return NORTH * (dy >= 0) | SOUTH * (dy <= 0) | EAST * (dx <= 0) | WEST * (dx >= 0)

    def get_action(self) -> str:
        return f"{self.me.name} moves away from {self.target.name}."


class Wait(ActionNode):
    """No step."""

    def moves(self) -> int:
        return STAY

    def get_action(self) -> str:
        return f"{self.me.name} waits."


class Step(ActionNode):
    """One step: `"north"`, `"south"`, `"east"` or `"west"`."""

    ranges = {"direction": list(DIRECTIONS)}

    def __init__(self, me: Character, direction: str) -> None:
        super().__init__(me)
        self.direction = validate.one_of("direction", direction, DIRECTIONS)
        self.step = DIRECTIONS[self.direction]

    def moves(self) -> int:
        return self.step

    def get_action(self) -> str:
        return f"{self.me.name} steps {self.direction}."


class Patrol(ActionNode):
    """One letter of `route` each turn, over and over: `N`, `S`, `E`, `W`, or `.` to wait."""

    ranges = {"route": Letters("NSEW.", longest=32)}

    def __init__(self, me: Character, route: str) -> None:
        super().__init__(me)
        self.route = validate.text("route", route).upper()
        if not set(self.route) <= ROUTE_LETTERS.keys():
            raise InputError(f"route must be made of N, S, E, W and '.', not {brief(route)}")
        self.steps = tuple(ROUTE_LETTERS[letter] for letter in self.route)

    def moves(self) -> int:
        return self.steps[(self.me.turn - 1) % len(self.steps)]

    def get_action(self) -> str:
        return f"{self.me.name} patrols."


class MoveToLastSeen(ActionNode):
    """As `MoveToward`, to my sighting; no step if I have none."""

    def moves(self) -> int:
        sighting = self.me.sighting
        return STAY if sighting is None else toward(sighting.x - self.me.x, sighting.y - self.me.y)

    def get_action(self) -> str:
        return f"{self.me.name} moves to its last sighting."


class MoveToCentre(ActionNode):
    """As `MoveToward`, to the middle of the grid."""

    def moves(self) -> int:
        middle = self.me.grid // 2
        return toward(middle - self.me.x, middle - self.me.y)

    def get_action(self) -> str:
        return f"{self.me.name} moves to the centre."


class CutOff(ActionNode):
    """The step that closes the gap which my ally leaves alone; without one, as `MoveToward`."""

    def moves(self) -> int:
        dx, dy, ally = self.dx, self.dy, self.me.ally
        if ally is None or dx == 0 or dy == 0:
            return toward(dx, dy)
        ally_closes_x = abs(self.target.x - ally.x) >= abs(self.target.y - ally.y)
        return toward(0, dy) if ally_closes_x else toward(dx, 0)

    def get_action(self) -> str:
        return f"{self.me.name} cuts {self.target.name} off."


class Hide(ActionNode):
    """The steps that leave the target's row or column; no step if I am in neither."""

    def moves(self) -> int:
        return (EAST | WEST) * (self.dx == 0) | (NORTH | SOUTH) * (self.dy == 0)

    def get_action(self) -> str:
        return f"{self.me.name} hides from {self.target.name}."


class FollowWall(ActionNode):
    """The step clockwise along the edge of the grid; north until I reach it."""

    def moves(self) -> int:
        x, y, edge = self.me.x, self.me.y, self.me.grid - 1
        if y == 0 and x < edge:
            return EAST
        if x == edge and y < edge:
            return SOUTH
        return WEST if y == edge and x > 0 else NORTH

    def get_action(self) -> str:
        return f"{self.me.name} follows the wall."


class Sweep(ActionNode):
    """The next step of a tour of every cell: down the grid row by row, then back up the west edge."""

    def moves(self) -> int:
        x, y, edge = self.me.x, self.me.y, self.me.grid - 1
        if x == 0:
            return NORTH if y > 0 else EAST
        if edge % 2 == 0 and y >= edge - 1:
            # An odd grid has no closed tour, so it zigzags through its last two rows, and takes the corner by lot.
            if y < edge:
                return SOUTH if x % 2 == 0 else WEST
            return WEST if x % 2 == 0 else NORTH | WEST * (x == 1)
        if y % 2 == 0:
            return EAST if x < edge else SOUTH
        return WEST if x > 1 or y == edge else SOUTH

    def get_action(self) -> str:
        return f"{self.me.name} sweeps the grid."
