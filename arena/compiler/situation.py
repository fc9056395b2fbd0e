"""What a compiled method can read of its game, and the columns of the engine's tile that hold it."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.parameters import Parameters, Whole
from arena.compiler.values import Method, Obstacle, View
from arena.limits import MAX_GRID, MAX_NODES, MAX_TEAM, MAX_TURNS, MIN_GRID
from arena.world import Character

STATE_NUMBERS = "<states>"
COORDINATE = (0, MAX_GRID - 1)
INDEX = (0, MAX_TEAM - 1)
COLUMNS = {
    ("me", "x"): ("me.x[lane]", COORDINATE),
    ("me", "y"): ("me.y[lane]", COORDINATE),
    ("me", "index"): ("me.index[lane]", INDEX),
    ("target", "x"): ("target.x[lane]", COORDINATE),
    ("target", "y"): ("target.y[lane]", COORDINATE),
    ("target", "index"): ("target.index[lane]", INDEX),
    ("ally", "x"): ("tile.ally.x[lane]", COORDINATE),
    ("ally", "y"): ("tile.ally.y[lane]", COORDINATE),
    ("ally", "index"): ("tile.ally.index[lane]", INDEX),
    ("sighting", "x"): ("me.seen_x[lane]", COORDINATE),
    ("sighting", "y"): ("me.seen_y[lane]", COORDINATE),
    ("sighting", "turn"): ("me.seen_turn[lane]", (0, MAX_TURNS)),
}


class Setting(NamedTuple):
    """What, besides the node itself, the generated code depends on."""

    fog: bool
    may_grab: bool
    states: tuple[str, ...]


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
        self._characters = characters
        self.reads: set[str] = set()
        """The attributes of `me` that are read. The engine keeps up only those that some node reads."""
        self._own: dict[str, Any] = {}

    def own_attribute(self, name: str) -> Any:
        if name not in self._own:
            self._own[name] = self.parameters.declare(self.shapes[name], (name,))
        return self._own[name]

    def recognise(self, value: Any) -> Any:
        """The tree's characters, however they are reached: through a closure, say, or another node."""
        return self._characters.get(id(value), value)

    def read(self, view: View, attribute: str) -> Any:
        math = self.math
        math.raise_if(math.negate(view.present))
        if view.role == "target" and attribute in ("x", "y"):
            math.blind_if(math.negate(self._known()))
        if (view.role, attribute) in COLUMNS:
            column, bounds = COLUMNS[view.role, attribute]
            return math.let(column, int, *bounds)
        if view.role in ("me", "target", "ally") and attribute == "distance_to":
            return Method(Character.distance_to, view)
        if (view.role, attribute) == ("target", "known"):
            return self._known()
        if view.role == "me" or (view.role in ("target", "ally") and attribute in ("turn", "grid")):
            self.reads.add(attribute)
            return self._read_me(attribute)
        raise Obstacle(f"it reads {view.role}.{attribute}")

    def is_state(self, name: object) -> Any:
        if name not in self.setting.states:
            return False
        state = self.parameters.declare(Whole(0, MAX_NODES), (STATE_NUMBERS, name))
        return self.math.compare("==", self.math.let("me.state[lane]", int, 0, MAX_NODES), state)

    def _known(self) -> Any:
        return self.math.let("tile.known[lane] != 0", bool) if self.setting.fog else True

    def _read_me(self, attribute: str) -> Any:
        match attribute:
            case "turn":
                phase = self.parameters.scalar("tile.phase", int, 0, 3)
                return self.math.let(f"tile.clock[lane] + {phase.name} + 1", int, 1, MAX_TURNS + 4)
            case "grid":
                return self.parameters.scalar("tile.grid", int, MIN_GRID, MAX_GRID)
            case "ally":
                return View("ally", self.math.let("tile.ally.index[lane] >= 0", bool))
            case "sighting":
                return View("sighting", self.math.let("me.seen_turn[lane] > 0", bool))
            case "state":
                return View("state") if self.setting.states else None
        raise Obstacle(f"it reads me.{attribute}")
