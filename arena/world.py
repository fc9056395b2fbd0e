"""Characters, and the world that holds them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from arena import validate
from arena.errors import InputError, unknown
from arena.limits import MAX_GRID


class Sighting(NamedTuple):
    """Where and when a target was last in a character's row or column."""

    x: float
    y: float
    turn: int


class Hidden(BaseException):
    """Ends a node that reads a position which the fog hides. It is no Exception, so that nodes don't catch it."""


class Character:
    """Someone with a name and a position. x grows to the east and y to the south."""

    x: float
    y: float

    # What nodes may read of a character's situation. A game fills these in; these are the defaults outside one.
    turn: int = 1
    grid: int = MAX_GRID
    index: int = 0
    known: bool = True
    ally: Character | None = None
    sighting: Sighting | None = None
    state: str | None = None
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

    def distance_to(self, other: Character | Sighting) -> float:
        """The Manhattan distance."""
        return manhattan(other.x - self.x, other.y - self.y)


class ReadOnly(Character):
    """A character as a tree is given it."""

    def __setattr__(self, attribute: str, value: Any) -> None:
        raise InputError(f"a tree can't set {self.name}'s {attribute}: an action offers steps, and the game moves")

    def __delattr__(self, attribute: str) -> None:
        self.__setattr__(attribute, None)

    def __copy__(self) -> Character:
        """Where it stands now, as an ordinary character."""
        return Character(self.name, self.x, self.y)

    def __deepcopy__(self, memo: dict[int, Any]) -> Character:
        """Inside something else that is being copied, such as a subtree, it stays the same character."""
        return self if memo else self.__copy__()


def manhattan(dx: float, dy: float) -> float:
    return abs(dx) + abs(dy)


def in_line(dx: float, dy: float) -> bool:
    """Whether two cells this far apart share a row or a column."""
    return (dx == 0) | (dy == 0)


class WorldState:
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
