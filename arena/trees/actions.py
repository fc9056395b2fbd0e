"""The built-in actions."""

from arena import validate
from arena.board.steps import ANY_STEP, DIRECTIONS, EAST, GRAB, NORTH, SOUTH, STAY, WEST, left_of, opposite, shift
from arena.errors import InputError, brief
from arena.trees.nodes import ActionNode
from arena.trees.ranges import Letters
from arena.world import Character

ROUTE_LETTERS = {"N": NORTH, "S": SOUTH, "E": EAST, "W": WEST, ".": STAY}


class Search(ActionNode):
    """All four steps."""

    def moves(self) -> int:
        return ANY_STEP

    def get_action(self) -> str:
        return f"{self.me.name} searches."


class Roam(ActionNode):
    """Any step but straight back, unless that is the only one."""

    def moves(self) -> int:
        return self.me.open_steps & ~opposite(self.me.heading) or ANY_STEP

    def get_action(self) -> str:
        return f"{self.me.name} roams."


class MoveToward(ActionNode):
    """The way to the target: in the open, the step that closes the longer gap, or both if they are equal."""

    def moves(self) -> int:
        return self.me.way_to(self.target)

    def get_action(self) -> str:
        return f"{self.me.name} moves toward {self.target.name}."


class Grab(ActionNode):
    """No step: it catches the target if that is on my cell. For Wumpuses only."""

    def moves(self) -> int:
        return GRAB

    def get_action(self) -> str:
        return f"{self.me.name} grabs {self.target.name}."


class MoveAway(ActionNode):
    """Every step that lengthens the walk to the target."""

    def moves(self) -> int:
        return self.me.way_from(self.target)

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
    """The way to my sighting; no step if I have none."""

    def moves(self) -> int:
        sighting = self.me.sighting
        return STAY if sighting is None else self.me.way_to(sighting)

    def get_action(self) -> str:
        return f"{self.me.name} moves to its last sighting."


class MoveToCentre(ActionNode):
    """The way to the floor that is nearest to the middle of the board."""

    def moves(self) -> int:
        return self.me.way_to(self.me.board.centre)

    def get_action(self) -> str:
        return f"{self.me.name} moves to the centre."


class CutOff(ActionNode):
    """The step to the target along the axis that my ally leaves alone; without an ally, as `MoveToward`."""

    def moves(self) -> int:
        me, target, ally = self.me, self.target, self.me.ally
        if ally is None:
            return me.way_to(target)
        # Every open step either shortens a walk or lengthens it.
        closer = me.open_steps & ~me.way_from(target)
        ally_closes_x = abs(target.x - ally.x) >= abs(target.y - ally.y)
        return closer & (NORTH | SOUTH if ally_closes_x else EAST | WEST) or closer

    def get_action(self) -> str:
        return f"{self.me.name} cuts {self.target.name} off."


class Hide(ActionNode):
    """The steps out of line with the target, or in a corridor, away from it; no step if I am not in line."""

    def moves(self) -> int:
        me, aside = self.me, (EAST | WEST) * (self.dx == 0) | (NORTH | SOUTH) * (self.dy == 0)
        if not me.board.has_walls:
            return aside
        return (aside & me.open_steps or me.way_from(self.target)) if me.in_line_with(self.target) else STAY

    def get_action(self) -> str:
        return f"{self.me.name} hides from {self.target.name}."


class FollowWall(ActionNode):
    """The step along the wall on my left. Until I reach one: north on an open grid, and straight on on a map."""

    def moves(self) -> int:
        me = self.me
        if me.board.has_walls:
            left, back = left_of(me.heading), opposite(me.heading)
            (left_x, left_y), (back_x, back_y) = shift(left), shift(back)
            has_passed_a_corner = not me.is_floor(me.x + left_x + back_x, me.y + left_y + back_y)
            steps = me.open_steps if has_passed_a_corner else me.open_steps & ~left
            return _keep_left(steps, me.heading) or left
        x, y, edge = me.x, me.y, me.grid - 1
        if y == 0 and x < edge:
            return EAST
        if x == edge and y < edge:
            return SOUTH
        return WEST if y == edge and x > 0 else NORTH

    def get_action(self) -> str:
        return f"{self.me.name} follows the wall."


class Sweep(ActionNode):
    """The next step of a tour of every cell: on an open grid, down it row by row, then up the west edge."""

    def moves(self) -> int:
        me = self.me
        if me.board.has_walls:
            return _keep_left(me.board.passage_steps(me.x, me.y), me.heading)
        x, y, edge = me.x, me.y, me.grid - 1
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


def _keep_left(steps: int, heading: int) -> int:
    """The leftmost of these steps. In a maze without loops, that passes every cell."""
    left = left_of(heading)
    return steps & left or steps & heading or steps & opposite(left) or steps & opposite(heading)
