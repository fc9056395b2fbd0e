"""A whole tree, compiled: plain data that holds each node's loop as text, and its parameters as numbers."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.compiler.arithmetic import Arithmetic, describe, is_number, number
from arena.compiler.interpreter import Interpreter
from arena.compiler.parameters import A_CHILD, LONGEST_UNROLLED, LongSeries, Parameters, Series, Whole, shape
from arena.compiler.situation import STATE_NUMBERS, Setting, Situation
from arena.compiler.values import Obstacle, View
from arena.limits import MAX_NODES
from arena.trees.chance import RandomDecision, RandomMultiDecision
from arena.trees.layout import Place, Way
from arena.trees.states import ChangeState
from arena.trees.steps import ANY_STEP, GRAB, STAY

RAISED = -2
"""Where in its tree a game is, once a node has raised in it."""
NEXT_NODES = "<children>"
METHODS = {Way.TEST: "is_true", Way.SWITCH: "branch_index", Way.ACT: "moves"}
READ_BY_THE_WALK = {
    Way.TEST: ("if_true", "if_false"),
    Way.SWITCH: ("children",),
    Way.DRAW: ("if_true", "if_false", "children", "p", "weights"),
    Way.ENTER: ("name",),
    Way.ACT: (),
}

LOOP = """\
def loop(tile, me, target, integers, reals, node):
    {before}
    visits = int16(0)
    for lane in lanes(tile):
        here = tile.at[lane] == node
        {body}
        visits = int16(visits + here)
    return visits
"""


@dataclass(frozen=True)
class NodeLoop:
    """The code that all nodes of one class and shape share."""

    source: str
    reads: frozenset[str]
    can_raise: bool
    can_grab: bool


class CompiledNode(NamedTuple):
    way: Way
    children: tuple[int, ...]
    slot: int
    loop: NodeLoop | None = None
    integers: tuple[int, ...] = ()
    reals: tuple[float, ...] = ()
    odds: tuple[float, ...] = ()
    new_state: int | None = None


class Program(NamedTuple):
    nodes: tuple[CompiledNode, ...]
    state_roots: tuple[int, ...]


_BUILT_IN_LOOPS: dict[Hashable, tuple[NodeLoop, Parameters]] = {}


class TreeCompiler:
    """Compiles the places of one tree, which was built for this `me` and `target`."""

    def __init__(self, me: object, target: object, setting: Setting, built_in: bool) -> None:
        self.characters = {id(me): View("me"), id(target): View("target")}
        self.setting = setting
        self.state_numbers = {name: index for index, name in enumerate(setting.states)}
        # Users' code may have changed by the next tree, so only the built-in loops are kept for longer.
        self._known = _BUILT_IN_LOOPS if built_in else {}

    def compile(self, place: Place) -> CompiledNode:
        """Raises Obstacle if the node can't be compiled faithfully."""
        node = place.node
        compiled = CompiledNode(place.way, tuple(child.number for child in place.children), place.slot)
        if place.way is Way.CUSTOM:
            raise Obstacle("it overrides get_branch() or make_decision()")
        for name in READ_BY_THE_WALK[place.way]:
            if hasattr(type(getattr(type(node), name, None)), "__get__"):
                raise Obstacle(f"its {name} may change during a game")
        if place.way is Way.ENTER:
            return compiled._replace(new_state=self.state_numbers[node.name] if isinstance(node, ChangeState) else None)
        if place.way is Way.DRAW:
            return compiled._replace(odds=_fixed_odds(node))
        known = {id(child.node): A_CHILD for child in place.children} | self.characters
        shapes = {name: shape(value, known) for name, value in vars(node).items() if name != "_line_in_file"}
        key = type(node), self.setting, len(compiled.children), *shapes.items()
        if key not in self._known:
            self._known[key] = self._translate(place, shapes)
        loop, parameters = self._known[key]
        integers, reals = parameters.values(
            vars(node) | {NEXT_NODES: compiled.children, STATE_NUMBERS: self.state_numbers}
        )
        return compiled._replace(loop=loop, integers=integers, reals=reals)

    def _translate(self, place: Place, shapes: dict[str, Hashable]) -> tuple[NodeLoop, Parameters]:
        math, parameters = Arithmetic(), Parameters()
        situation = Situation(math, parameters, self.setting, shapes, self.characters)
        interpreter = Interpreter(place.node, math, situation)
        try:
            answer = interpreter.call(
                interpreter.attribute(place.node, METHODS[place.way]), truth=place.way is Way.TEST
            )
        except RecursionError:
            raise Obstacle("it is nested too deeply") from None
        if not is_number(answer) or number(answer).kind is float:
            raise Obstacle(f"it may return {describe(answer)}, not a whole number")
        if place.way is Way.ACT:
            stores = _offer(math, answer, GRAB if self.setting.may_grab else ANY_STEP)
        else:
            stores = _go_on(interpreter, place, answer)
        body = math.statements + [
            f"tile.{column}[lane] = select(here, int16({number(value).name}), tile.{column}[lane])"
            for column, value in stores.items()
        ]
        source = LOOP.format(before="\n    ".join(parameters.statements), body="\n        ".join(body))
        can_grab = place.way is Way.ACT and number(answer).high >= GRAB
        return NodeLoop(source, frozenset(situation.reads), math.raised is not False, can_grab), parameters


def _fixed_odds(node: Any) -> tuple[float, ...]:
    if type(node).odds not in (RandomDecision.odds, RandomMultiDecision.odds) or "odds" in vars(node):
        raise Obstacle("its odds may change during a game")
    return tuple(node.odds())


def _offer(math: Arithmetic, moves: Any, highest: int) -> dict[str, Any]:
    """An action leaves its games where they are, so that `at` ends as the leaf's number."""
    math.raise_if(math.either(math.compare("<", moves, STAY), math.compare(">", moves, highest)))
    stores = {"moves": math.select(math.either(math.blinded, math.raised), STAY, moves)}
    if math.raised is not False:
        stores["at"] = math.select(math.raised, RAISED, math.let("node", int, 0, MAX_NODES))
    return stores


def _go_on(interpreter: Interpreter, place: Place, answer: Any) -> dict[str, Any]:
    math, count, position = interpreter.math, len(place.children), Whole(0, MAX_NODES)
    of = Series(tuple, (position,) * count) if count <= LONGEST_UNROLLED else LongSeries(position)
    children = interpreter.situation.parameters.declare(of, (NEXT_NODES,))
    if place.way is Way.TEST:
        child = math.select(math.both(answer, math.negate(math.blinded)), *children)
    else:
        outside = math.either(math.compare("<", answer, 0), math.compare(">=", answer, count))
        math.raise_if(outside)
        child = interpreter.operations.item(
            children, math.select(math.either(outside, math.blinded), count - 1, answer)
        )
    return {"at": math.select(math.raised, RAISED, child)}
