"""`me.world`, the characters in it, and their names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from arena.compiler.code import number
from arena.compiler.library.basics import bounded, is_one_of, refuse
from arena.compiler.values import Model, Obstacle, Value, View, describe, primitive
from arena.limits import MAX_GRID, MAX_TEAM
from arena.world import Character

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

ME: Value = View("me")
NAMES = tuple(f"{side} {index}" if index else side for side in ("Wumpus", "Player") for index in range(MAX_TEAM))
FIELDS = {
    "characters": ("tile.characters", int, 2, 2 * MAX_TEAM),
    "wumpuses": ("tile.wumpuses", int, 1, MAX_TEAM),
    "my seat": ("me.seat", int, 0, 2 * MAX_TEAM - 1),
    "x": ("{}.x[lane]", int, 0, MAX_GRID - 1),
    "y": ("{}.y[lane]", int, 0, MAX_GRID - 1),
    "in play": ("{}.capture[lane] < 0", bool, 0, 1),
}


@primitive
def field(run: Interpreter, name: str, seat: Value = 0) -> Value:
    run.situation.reads.add("tile.everyone")
    run.math.is_scalar = True
    expression, kind, low, high = FIELDS[name]
    record = f"character(tile, min({number(seat).name}, tile.characters - 1))"
    return run.math.let(expression.format(record), kind, low, high)


@primitive
def _shows(run: Interpreter, other: WorldMember) -> Value:
    """Through the fog."""
    if not run.situation.setting.fog:
        return True
    cells = *(run.attribute(ME, axis) for axis in "xy"), *(field.write(run, axis, other._seat) for axis in "xy")
    in_line, distance = (run.call(run.attribute(View("board"), name), *cells) for name in ("in_line", "distance"))
    return run.math.let(f"shows_through_fog({in_line.name}, {distance.name}, tile.fog)", bool)


@primitive
def _end_unless(run: Interpreter, known: Value) -> None:
    run.math.blind_if(run.math.negate(known))


class World(Model):
    noun = "the world"

    def __iter__(self) -> Iterator[WorldMember]:
        seat = 0
        while seat < field("characters"):
            if field("in play", seat):
                yield WorldMember(seat)
            seat = bounded(seat + 1)

    def get_character(self, name: Value) -> WorldMember:
        for character in self:
            if character.name == name:
                return character
        raise ValueError


@dataclass(eq=False)
class WorldMember(Model):
    """A character that was found in the world."""

    noun, is_record = "a character", True
    _seat: int

    @property
    def _is_hunter(self) -> Value:
        return self._seat >= field("wumpuses")

    @property
    def index(self) -> Value:
        return bounded(self._seat - field("wumpuses") * self._is_hunter, MAX_TEAM - 1)

    @property
    def name(self) -> Name:
        return Name(self.index + MAX_TEAM * self._is_hunter)

    @property
    def known(self) -> Value:
        return self._is_hunter == (field("my seat") >= field("wumpuses")) or _shows(self)

    @property
    def x(self) -> Value:
        _end_unless(self.known)
        return field("x", self._seat)

    @property
    def y(self) -> Value:
        _end_unless(self.known)
        return field("y", self._seat)

    turn = property(lambda _: ME.turn)
    board = property(lambda _: ME.board)
    grid, width, height = Character.grid, Character.width, Character.height
    distance_to, way_to, way_from = Character.distance_to, Character.way_to, Character.way_from
    in_line_with, is_floor = Character.in_line_with, Character.is_floor


def is_in_line(goal: Value) -> Value:
    """As `me.sees`, without eyes."""
    return (not is_one_of(goal, WorldMember) or goal.known) and ME.in_line_with(goal)


def cell_of(goal: Value) -> tuple[Value, Value]:
    return (goal[0], goal[1]) if is_one_of(goal, tuple, list) else (goal.x, goal.y)


@dataclass(eq=False)
class Copy(Model):
    """What `copy.copy` makes of a character."""

    noun, is_record, known = "a copy of a character", True, True
    x: int
    y: int
    board = WorldMember.board
    distance_to, way_to = Character.distance_to, Character.way_to


def copy_of(character: Value, /) -> Copy:
    if not is_one_of(character, View, WorldMember):
        refuse("it copies {}", character)
    character.index  # noqa: B018  (a sighting has none)
    return Copy(character.x, character.y)


@dataclass(eq=False)
class Name(Model):
    noun, is_record = "a character's name", True
    _number: Value
    _texts = NAMES


class Derived(Name):
    """Text that depends on nothing but a name."""

    is_record = False

    def __init__(self, number: Value, texts: tuple[str, ...]) -> None:
        self._number, self._texts = number, texts


def name_of(run: Interpreter, view: View) -> Name:
    is_hunter = (view.role == "target") == run.situation.setting.may_grab
    return Name(run.math.binary("+", run.attribute(view, "index"), MAX_TEAM * is_hunter))


def of_name(run: Interpreter, name: Name, function: Callable[..., Value], *arguments: Value) -> Value:
    """`function(name, *arguments)`, worked out for every name that there can be."""
    if not all(map(run.is_constant, arguments)):
        raise Obstacle(f"it uses a character's name with {describe(arguments[0])}")
    try:
        answers = tuple(function(text, *arguments) for text in name._texts)
    except (LookupError, TypeError, ValueError) as error:
        raise Obstacle(f"it may raise {type(error).__name__} for some character's name") from None
    if all(type(answer) is str for answer in answers):
        return Derived(name._number, answers)
    if not all(type(answer) in (bool, int) for answer in answers):
        raise Obstacle(f"it makes {describe(answers[0])} of a character's name")
    possible = answers[number(name._number).low : number(name._number).high + 1]
    return possible[0] if len(set(possible)) == 1 else run.items.item(answers, name._number)


def is_same_character(run: Interpreter, a: Value, b: Value) -> Value:
    """Every look at the world makes new views of the characters, except of `me`."""
    if isinstance(a, WorldMember) and isinstance(b, WorldMember):
        run.math.doubt_if(run.math.compare("==", a._seat, b._seat))
        return False
    other, view = (a, b) if isinstance(a, WorldMember) else (b, a)
    return view == ME and run.math.compare("==", other._seat, field.write(run, "my seat"))
