"""What a compiled method can read of its game. The engine's tile is laid out from the columns declared here."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.geometry import Geometry
from arena.compiler.library import world
from arena.compiler.parameters import Parameters, Whole
from arena.compiler.values import Builtin, Method, Obstacle, Primitive, Value, View
from arena.limits import MAX_GRID, MAX_NODES, MAX_TEAM, MAX_TURNS, MIN_GRID
from arena.world import Character, cell_of

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

STATE_NUMBERS = "<states>"


class Column(NamedTuple):
    kind: str
    low: int
    high: int


COORDINATE, TURN, FLAG = Column("i2", 0, MAX_GRID - 1), Column("i4", 0, MAX_TURNS), Column("i2", 0, 1)
CHARACTER_COLUMNS = {
    "index": Column("i2", -1, MAX_TEAM - 1),  # first, so that reading it never seems to overlap a write to the others
    "x": COORDINATE,
    "y": COORDINATE,
    "word": Column("u4", 0, 2**32 - 1),  # on a map, what its tables say of the cell
    "heading": Column("i2", 1, 8),
    "state": Column("i2", 0, MAX_NODES),
    "state_since": TURN,
    "seen_x": COORDINATE,
    "seen_y": COORDINATE,
    "seen_turn": TURN,  # 0 until the first sighting
}
TILE_COLUMNS = {"clock": TURN, "known": FLAG, "in_view": FLAG}
"""The turns played before this round, and what the mover can tell of its target."""
RECORDS = {"me": "me", "target": "target", "ally": "tile.ally"}
"""Where the loops find each character."""
METHODS = ("distance_to", "way_to", "way_from", "in_line_with", "is_floor")
"""Those of Character that are compiled as they stand."""


class Setting(NamedTuple):
    """What, besides the node itself, the generated code depends on."""

    fog: bool
    may_grab: bool
    states: tuple[str, ...]
    walls: bool = False
    eyes: bool = False
    longest_side: int = MAX_GRID


class Situation:
    def __init__(
        self,
        math: Arithmetic,
        parameters: Parameters,
        setting: Setting,
        shapes: Mapping[str, Hashable],
        characters: Mapping[int, View],
    ) -> None:
        self.math, self.parameters, self.setting, self.shapes = math, parameters, setting, shapes
        self._known_values = {**characters, id(cell_of): world.cell_of}
        self.reads: set[str] = set()
        """The columns and tables that are read, such as `me.x`. The engine keeps up only what some node reads."""
        self.geometry = Geometry(self)
        self._own: dict[str, Value] = {}
        self._scalars: dict[str, Value] = {}

    def own_attribute(self, name: str) -> Value:
        if name not in self._own:
            self._own[name] = self.parameters.declare(self.shapes[name], (name,))
        return self._own[name]

    def recognise(self, value: Value) -> Value:
        """The tree's characters, however they are reached: through a closure, say, or another node."""
        return self._known_values.get(id(value), value)

    def column(self, record: str, name: str) -> Value:
        _, low, high = (TILE_COLUMNS if record == "tile" else CHARACTER_COLUMNS)[name]
        self.reads.add(f"{record}.{name}")
        return self.math.let(f"{record}.{name}[lane]", int, low, high)

    def scalar(self, name: str, low: int = 0, high: int = 2**52) -> Value:
        """A field of the tile that all its games share; by default, the address of a table."""
        if name not in self._scalars:
            self.reads.add(f"tile.{name}")
            self._scalars[name] = self.parameters.scalar(f"tile.{name}", int, low, high)
        return self._scalars[name]

    def read(self, view: View, attribute: str) -> Value:
        math, role = self.math, view.role
        math.raise_if(math.negate(view.present))
        if role == "target" and attribute in ("x", "y"):
            math.blind_if(math.negate(self._known()))
        if role == "board":
            return self.geometry.read(attribute)
        if role == "sighting" and attribute in ("x", "y", "turn"):
            return self.column("me", f"seen_{attribute}")
        if role in RECORDS:
            match attribute:
                case "x" | "y" | "index":
                    return self.column(RECORDS[role], attribute)
                case "known":
                    return self._known() if role == "target" else True
                case "turn":
                    before = math.binary("+", self.column("tile", "clock"), self.scalar("phase", 0, 3))
                    return math.binary("+", before, 1)
                case "board":
                    return View("board")
                case "grid" | "width" | "height":
                    return self.scalar(attribute, MIN_GRID - 1, self.setting.longest_side)
                case _ if attribute in METHODS:
                    return Method(getattr(Character, attribute), view)
        if role == "me":
            return self._read_me(attribute)
        raise Obstacle(f"it reads {role}.{attribute}")

    def is_state(self, name: object) -> Value:
        if name not in self.setting.states:
            return False
        state = self.parameters.declare(Whole(0, MAX_NODES), (STATE_NUMBERS, name))
        return self.math.compare("==", self.column("me", "state"), state)

    def _cell(self, role: str) -> tuple[Value, Value]:
        return self.column(RECORDS[role], "x"), self.column(RECORDS[role], "y")

    def _known(self) -> Value:
        return self.math.compare("!=", self.column("tile", "known"), 0) if self.setting.fog else True

    def _sees(self, run: Interpreter, goal: Value) -> Value:
        if goal == View("target"):
            if self.setting.eyes:
                return self.math.compare("!=", self.column("tile", "in_view"), 0)
            return self.geometry.in_line(*self._cell("me"), *self._cell("target"))  # fog hides nothing that is in line
        if self.setting.eyes:
            raise Obstacle("it asks whether it sees something other than its target")
        return run.call(world.is_in_line, goal)

    def _read_me(self, attribute: str) -> Value:
        match attribute:
            case "heading" | "state_since":
                return self.column("me", attribute)
            case "ally":
                return View("ally", self.math.compare(">=", self.column("tile.ally", "index"), 0))
            case "sighting":
                return View("sighting", self.math.compare(">", self.column("me", "seen_turn"), 0))
            case "state":
                return View("state") if self.setting.states else None
            case "sees":
                return Primitive(lambda run, goal: run.each(goal, lambda one: self._sees(run, one)))
            case "mark":
                return Builtin(lambda name: self.geometry.nearest_marked(*self._cell("me"), name))
        raise Obstacle(f"it reads me.{attribute}")
