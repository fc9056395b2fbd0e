"""Characters, and the world that holds them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from arena import validate
from arena.board.board import Board, Cell
from arena.board.eyes import Eyes, in_view
from arena.board.steps import SOUTH
from arena.errors import InputError, unknown
from arena.limits import MAX_GRID
from arena.spellings import Ported


class Sighting(NamedTuple):
    """Where and when a target was last in a character's view."""

    x: float
    y: float
    turn: int


class Hidden(BaseException):
    """Ends a node that reads a position which the fog hides. It is no Exception, so that nodes don't catch it."""


class Character(Ported, fields=["name", "x", "y"]):
    """Someone with a name and a position. x grows to the east and y to the south."""

    x: float
    y: float

    # What nodes may read of a character's situation. A game fills these in; these are the defaults outside one.
    turn: int = 1
    board: Board = Board.open(MAX_GRID)
    eyes: Eyes | None = None
    heading: int = SOUTH
    index: int = 0
    known: bool = True
    ally: Character | None = None
    sighting: Sighting | None = None
    state: str | None = None
    state_since: int = 0
    """The turn on which the state last changed."""
    world: WorldState | None = None

    def __init__(self, name: str, x: float, y: float) -> None:
        self.name, self.x, self.y = name, x, y

    def __setattr__(self, attribute: str, value: Any) -> None:
        if attribute == "name" and isinstance(self.world, WorldState):
            self.world._rename(self, value)
        super().__setattr__(attribute, validate.number(attribute, value, 0) if attribute in ("x", "y") else value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {self.x}, {self.y})"

    @cached_property
    def rng(self) -> random.Random:
        return random.Random()

    @property
    def grid(self) -> int:
        """The board's longer side."""
        return self.board.grid

    @grid.setter
    def grid(self, side: int) -> None:
        self.board = Board.open(side)

    @property
    def width(self) -> int:
        return self.board.width

    @property
    def height(self) -> int:
        return self.board.height

    @property
    def open_steps(self) -> int:
        """The steps that no wall blocks."""
        return self.board.open_steps(self.x, self.y)

    def is_floor(self, x: float, y: float) -> bool:
        return self.board.is_floor(x, y)

    def mark(self, name: str | int) -> Cell:
        """The nearest cell with a mark, which is given as a letter or digit, or as the code of one."""
        return self.board.nearest_marked(self.x, self.y, name.upper() if isinstance(name, str) else chr(name))

    def distance_to(self, goal: Goal) -> float:
        """The length of the shortest walk, which on an open grid is the Manhattan distance."""
        x, y = cell_of(goal)
        return self.board.distance(self.x, self.y, x, y)

    def way_to(self, goal: Goal) -> int:
        """The steps that shorten the walk; if `toward` gives any of them, only those."""
        x, y = cell_of(goal)
        return self.board.way(self.x, self.y, x, y)

    def way_from(self, goal: Goal) -> int:
        """The steps that lengthen the walk."""
        x, y = cell_of(goal)
        return self.board.way_out(self.x, self.y, x, y)

    def in_line_with(self, goal: Goal) -> bool:
        x, y = cell_of(goal)
        return self.board.in_line(self.x, self.y, x, y)

    def sees(self, goal: Goal) -> bool:
        """Whether it is in view: in line, unless I have eyes."""
        if not getattr(goal, "known", True):
            return False
        x, y = cell_of(goal)
        return in_view(self.board, self.eyes, self.heading, *cell_of(self), x, y)


Goal = Character | Sighting | Sequence[int]
"""A character, a sighting, or a cell as (x, y)."""


def cell_of(goal: Any) -> tuple[Any, Any]:
    return (goal[0], goal[1]) if type(goal) in (tuple, list) else (goal.x, goal.y)


class ReadOnly(Character):
    """A character as a tree is given it."""

    def __setattr__(self, attribute: str, value: Any) -> None:
        raise InputError(f"a tree can't set {self.name}'s {attribute}: an action offers steps, and the game moves")

    def __delattr__(self, attribute: str) -> None:
        self.__setattr__(attribute, None)

    def __copy__(self) -> Character:
        """Where it stands now, as an ordinary character."""
        copy = Character(self.name, self.x, self.y)
        copy.board = self.board
        return copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Character:
        """Inside something else that is being copied, such as a subtree, it stays the same character."""
        return self if memo else self.__copy__()


class WorldState(Ported):
    """The characters of a world, by name."""

    def __init__(self, characters: Iterable[Character] = ()) -> None:
        self._characters: dict[str, Character] = {}
        for character in characters:
            self.add_character(character)

    def __iter__(self) -> Iterator[Character]:
        return iter(self._characters.values())

    def add_character(self, character: Character) -> None:
        self._require_free(character.name)
        self._characters[character.name] = character
        vars(character).setdefault("world", self)

    def get_character(self, name: str) -> Character:
        if name not in self._characters:
            raise unknown("character", name, self._characters)
        return self._characters[name]

    def _rename(self, character: Character, name: str) -> None:
        if self._characters.get(name) is not character and any(each is character for each in self):
            self._require_free(name)
            self._characters = {name if each is character else old: each for old, each in self._characters.items()}

    def _require_free(self, name: str) -> None:
        if name in self._characters:
            raise InputError(f"there is already a character named {name!r}")
