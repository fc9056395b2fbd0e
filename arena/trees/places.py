"""The nodes that know a map's places. A place is a mark, such as "A", or a cell, such as [3, 4]."""

from collections.abc import Sequence
from typing import Unpack

from arena import validate
from arena.board.board import EXIT, Board
from arena.board.steps import ANY_STEP, LEAVE
from arena.errors import InputError, brief
from arena.limits import MAX_GRID
from arena.trees.nodes import ActionNode, Branches, DecisionNode
from arena.trees.ranges import Named
from arena.world import Character

Spot = str | Sequence[int]
EXIT_CODE = ord(EXIT)


class WithPlaces:
    """Keeps its places as numbers, so that one compiled loop serves any."""

    me: Character
    numbers_up_to = MAX_GRID

    def keep(self, places: Sequence[Spot]) -> None:
        numbers = [(ord(place), 0, 0) if isinstance(place, str) else (0, *place) for place in places]
        self.codes, self.xs, self.ys = zip(*numbers, strict=True)
        self.has_marks, self.has_cells = any(self.codes), not all(self.codes)

    def cell(self, number: int) -> tuple[int, int]:
        if self.has_marks and (not self.has_cells or self.codes[number]):
            nearest = self.me.mark(self.codes[number])
            return nearest.x, nearest.y
        return self.xs[number], self.ys[number]

    def is_at(self, number: int) -> bool:
        x, y = self.cell(number)
        return x == self.me.x and y == self.me.y

    def check_places(self, board: Board) -> None:
        for code, x, y in zip(self.codes, self.xs, self.ys, strict=True):
            if code:
                board.marked(chr(code))
            elif not board.is_floor(x, y):
                raise InputError(f"the cell {x},{y} is not floor of {board}; cells count from 0")


class At(WithPlaces, DecisionNode):
    """I am on `place`."""

    ranges = {"place": Named.MARK}

    def __init__(self, me: Character, place: Spot, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.place = _checked(place)
        self.keep([self.place])

    def is_true(self) -> bool:
        return self.is_at(0)


class MoveTo(WithPlaces, ActionNode):
    """The way to `place`: a cell such as `[3, 4]`, or the nearest cell of a mark such as `"A"`."""

    ranges = {"place": Named.MARK}

    def __init__(self, me: Character, place: Spot) -> None:
        super().__init__(me)
        self.place = _checked(place)
        self.keep([self.place])

    def moves(self) -> int:
        return self.me.way_to(self.cell(0))

    def get_action(self) -> str:
        return f"{self.me.name} moves to {self.place}."


class Tour(WithPlaces, ActionNode):
    """The way to each of `places` in turn, as in `"ABC"`, over and over; by default, the map's own waypoints."""

    ranges = {"places": Named.MARKS}

    def __init__(self, me: Character, places: Sequence[Spot] | None = None) -> None:
        super().__init__(me)
        if places is not None and not (isinstance(places, str | list | tuple) and places):
            raise InputError(f'places must be marks, as in "ABC", or a list of cells, not {brief(places)}')
        self.places, self.heading_for = places, 0
        self.keep(me.board.waypoints if places is None else list(map(_checked, places)))

    def moves(self) -> int:
        if self.is_at(self.heading_for):
            self.heading_for = (self.heading_for + 1) % len(self.codes)
        return self.me.way_to(self.cell(self.heading_for))

    def get_action(self) -> str:
        return f"{self.me.name} makes its round."


class Leave(ActionNode):
    """No step: on an exit, it ends the game. For hunters only."""

    def moves(self) -> int:
        return LEAVE

    def get_action(self) -> str:
        return f"{self.me.name} leaves."


class AtExit(DecisionNode):
    """I am on an exit. Unlike `At("E")`, it plays on a board that has none."""

    def __init__(self, me: Character, **branches: Unpack[Branches]) -> None:
        super().__init__(me, **branches)
        self.has_exit = EXIT in me.board.marks

    def is_true(self) -> bool:
        if not self.has_exit:
            return False
        nearest = self.me.mark(EXIT_CODE)
        return nearest.x == self.me.x and nearest.y == self.me.y


class MoveToExit(ActionNode):
    """The way to the nearest exit; all four steps on a board that has none."""

    def __init__(self, me: Character) -> None:
        super().__init__(me)
        self.has_exit = EXIT in me.board.marks

    def moves(self) -> int:
        return self.me.way_to(self.me.mark(EXIT_CODE)) if self.has_exit else ANY_STEP

    def get_action(self) -> str:
        return f"{self.me.name} makes for the exit."


def _checked(place: object) -> Spot:
    if isinstance(place, str | int) and len(mark := str(place)) == 1 and mark.isascii() and mark.isalnum():
        return mark.upper()
    if isinstance(place, list | tuple) and len(place) == 2:
        return [validate.whole("a cell's coordinate", each, 0, MAX_GRID - 1) for each in place]
    raise InputError(f'a place must be a mark, such as "A", or a cell, such as [3, 4], not {brief(place)}')
