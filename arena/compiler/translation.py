"""One node's method, as the text of a loop over the games in flight."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from arena.board.steps import ANY_STEP, GRAB, LEAVE, STAY
from arena.compiler import numpy_numbers
from arena.compiler.arithmetic import Arithmetic
from arena.compiler.code import HERE, number
from arena.compiler.flow import DeadEnd
from arena.compiler.interpreter import Interpreter
from arena.compiler.library.chance import MODULE_GENERATOR
from arena.compiler.memory import Memory
from arena.compiler.parameters import LONGEST_UNROLLED, Parameters, ShortTuple, Whole
from arena.compiler.program import RAISED, UNSURE, NodeLoop
from arena.compiler.situation import Setting, Situation
from arena.compiler.start import DRAWS, MINE, Start
from arena.compiler.values import Choice, Obstacle, Value, View, describe, is_number
from arena.compiler.variables import Variable
from arena.limits import MAX_NODES
from arena.trees.layout import Place, Way
from arena.trees.nodes import DecisionTreeNode

NEXT_NODES = "<children>"
METHODS = {Way.TEST: "is_true", Way.SWITCH: "branch_index", Way.ACT: "moves"}
LOOP = """\
def loop(tile, me, target, integers, reals, node):
    unaliased()
    {before}
    visits = fogged = int16(0)
    for lane in lanes(tile):
        here = tile.at[lane] == node
        {body}
        visits = int16(visits + here)
    tile.fogged = fogged
    return visits
"""
ONE_AT_A_TIME = ["if not here: continue", "rounds = 0"]


class Translation(NamedTuple):
    loop: NodeLoop
    parameters: Parameters
    attributes: tuple[str, ...]
    """The node's own that it depends on."""
    regions: tuple[tuple[Variable, int], ...]


def translate(
    place: Place, shapes: Mapping[str, Hashable], setting: Setting, characters: Mapping[int, View], memory: Memory
) -> Translation:
    math, parameters = Arithmetic(), Parameters()
    situation = Situation(math, parameters, setting, shapes, characters)
    run = Interpreter(place.node, situation, memory)
    try:
        answer = run.call(run.attribute(place.node, METHODS[place.way]), truth=place.way is Way.TEST)
        answer = _whole_number(run, answer)
    except RecursionError:
        raise Obstacle("it is nested too deeply") from None
    except DeadEnd:
        raise Obstacle("it always raises, or never returns") from None
    if place.way is Way.ACT:
        stores = _offer(math, answer, GRAB if setting.may_grab else LEAVE)
    else:
        stores = _go_on(run, place, answer)
    for column, value in stores.items():
        math.emit(f"tile.{column}[lane] = select(here, int16({number(value).name}), tile.{column}[lane])")
    return _finished(run, can_grab=place.way is Way.ACT and number(answer).high > ANY_STEP)


def translate_start(start: Start, setting: Setting, characters: Mapping[int, View], memory: Memory) -> Translation:
    """A loop that reads and draws what build() did, and keeps it for the nodes."""
    math, parameters = Arithmetic(), Parameters()
    run = Interpreter(DecisionTreeNode(), Situation(math, parameters, setting, {}, characters), memory)
    for later in start.taken:
        if later.how in DRAWS:
            source, *arguments = later.arguments
            generator = run.attribute(View("me"), "rng") if source == MINE else run.recognise(MODULE_GENERATOR)
            run.access.write(run.variable_of(later), run.call(run.attribute(generator, later.how), *arguments))
        elif not later.arguments:
            run.access.write(run.variable_of(later), run.attribute(View("me"), later.how))
    if (math.raised, math.unsure) != (False, False):
        raise Obstacle("one of its draws may raise")
    return _finished(run, can_grab=False)


def _finished(run: Interpreter, can_grab: bool) -> Translation:
    math, is_fogged = run.math, run.math.blinded is not False
    if is_fogged:
        lost = math.both(HERE, math.both(math.blinded, math.negate(math.raised)))
        math.emit(f"fogged = int16(fogged + {number(lost).name})")
    source = LOOP.format(
        before="\n    ".join(run.parameters.statements),
        body="\n        ".join(ONE_AT_A_TIME * math.is_scalar + math.lines()),
    )
    loop = NodeLoop(source, frozenset(run.situation.reads), (math.raised, math.unsure) != (False, False), can_grab)
    return Translation(loop, run.parameters, tuple(sorted(run.attributes.own_names)), tuple(run.access.regions))


def _whole_number(run: Interpreter, answer: Value) -> Value:
    """Any other answer is an error, as -1 is."""

    def checked(option: Value) -> Value:
        if option is None and isinstance(answer, Choice):
            return -1
        if not is_number(option) or number(option).kind is float:
            raise Obstacle(f"it may return {describe(option)}, not a whole number")
        option = numpy_numbers.index(option)
        return int(option) if isinstance(option, int) and not isinstance(option, bool) else option

    return run.each(answer, checked)


def _ended(math: Arithmetic, otherwise: Value) -> Value:
    return math.select(math.unsure, UNSURE, math.select(math.raised, RAISED, otherwise))


def _offer(math: Arithmetic, moves: Value, ending: int) -> dict[str, Value]:
    """An action leaves its games where they are, so that `at` ends as the leaf's number."""
    wrong = math.both(math.outside(moves, STAY, ANY_STEP), math.compare("!=", moves, ending))
    math.raise_if(math.outside(moves, STAY, GRAB) if ending == GRAB else wrong)
    failed = math.either(math.raised, math.unsure)
    stores = {"moves": math.select(math.either(math.blinded, failed), STAY, moves)}
    if failed is not False:
        stores["at"] = _ended(math, math.let("node", int, 0, MAX_NODES))
    return stores


def _go_on(run: Interpreter, place: Place, answer: Value) -> dict[str, Value]:
    math, count = run.math, len(place.children)
    if count <= LONGEST_UNROLLED:
        children = run.parameters.declare(ShortTuple((Whole(0, MAX_NODES),) * count), (NEXT_NODES,))
    else:
        children, run.parameters.is_particular = tuple(child.number for child in place.children), True
    if place.way is Way.TEST:
        child = math.select(math.both(answer, math.negate(math.blinded)), *children)
    else:
        branch = math.within(answer, 0, count - 1, math.raise_if)
        child = run.items.item(children, math.select(math.blinded, count - 1, branch))
    return {"at": _ended(math, child)}
