"""Compiles a whole tree. What one node assigns changes what the others may assume, so it takes several passes."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from functools import cache, partial

from arena.compiler.assignments import read_by_the_walk
from arena.compiler.memory import Memory
from arena.compiler.owners import Owners
from arena.compiler.parameters import padded_shape, shape
from arena.compiler.program import CompiledNode
from arena.compiler.situation import STATE_NUMBERS, Setting
from arena.compiler.start import Start
from arena.compiler.translation import NEXT_NODES, Translation, translate, translate_start
from arena.compiler.values import Obstacle, Restart, View
from arena.compiler.variables import Variable
from arena.trees.chance import RandomDecision, RandomMultiDecision
from arena.trees.layout import Place, Way
from arena.trees.states import ChangeState

MAX_PASSES = 50
NO_PARAMETERS = ("if_true", "if_false", "children", "_line_in_file", "_arguments_in_file")
Shapes = dict[str, Hashable]
Known = dict[Hashable, dict[tuple[str, ...], dict[Hashable, Translation]]]
"""By the kind of node, then by the attributes that its method read, and then by their shapes."""
Compiled = tuple[CompiledNode, Sequence[tuple[Variable, int]]]

_BUILT_IN: Known = {}


class TreeCompiler:
    def __init__(
        self,
        places: Sequence[Place],
        me: object,
        target: object,
        setting: Setting,
        code: Iterable[object],
        generators: Sequence[object] = (),
    ) -> None:
        """The tree was built for this `me` and `target`. `code` is the users' code that it came from, if any."""
        self.places, self.setting, self.code = places, setting, list(code)
        self.characters = {id(me): View("me"), id(target): View("target")}
        self.state_numbers = {name: index for index, name in enumerate(setting.states)}
        self.memory = Memory(Owners((place.node for place in places), self.code, (me, target)), generators)
        self.memory.fixed = {id(vars(place.node).get(name)) for place in places for name in ("children", "weights")}
        self._known, self._known_at = _BUILT_IN, -1
        self._remembering: dict[Place, tuple[Hashable, Shapes, Translation]] = {}
        """The latest translation of each built-in node with memory. It is kept for other trees once it is final."""

    def compile(self, start: Start | None = None) -> list[CompiledNode | Obstacle]:
        """For each place, its code, or the reason why it can't be compiled faithfully; and then that of the start."""
        parts = [partial(self._compile, place) for place in self.places]
        for _ in range(MAX_PASSES):
            revision = self.memory.revision
            set_up = [self._attempt(partial(self._set_up, start))] if start else []
            outcomes = [*map(self._attempt, parts), *set_up]
            if self.memory.revision == revision:
                for kind, shapes, translation in self._remembering.values():
                    self._keep(kind, shapes, translation)
                return _with_regions(outcomes)
        return [Obstacle("what it remembers keeps changing its shape")] * len(outcomes)

    def _set_up(self, start: Start) -> Compiled:
        loop, _, _, regions = translate_start(start, self.setting, self.characters, self.memory)
        return CompiledNode(Way.ACT, (), 0, loop), regions

    def _attempt(self, compile_: Callable[[], Compiled]) -> Compiled | Obstacle:
        while True:
            try:
                return compile_()
            except Restart:
                continue
            except Obstacle as obstacle:
                return obstacle
            except Exception as error:
                if not self.code:
                    raise
                # No failure of the compiler may cost an entry its games.
                return Obstacle(f"the compiler failed on it ({type(error).__name__}: {error})")

    def _compile(self, place: Place) -> Compiled:
        node = place.node
        compiled = CompiledNode(place.way, tuple(child.number for child in place.children), place.slot)
        if place.way is Way.CUSTOM:
            raise Obstacle("it overrides get_branch() or make_decision()")
        for name in _descriptors(type(node)):
            raise Obstacle(f"its {name} may change during a game")
        if place.way is Way.ENTER:
            new_state = self.state_numbers[node.name] if isinstance(node, ChangeState) else None
            return compiled._replace(new_state=new_state), ()
        if place.way is Way.DRAW:
            if type(node).odds not in (RandomDecision.odds, RandomMultiDecision.odds) or "odds" in vars(node):
                raise Obstacle("its odds may change during a game")
            return compiled._replace(odds=tuple(node.odds())), ()
        loop, parameters, _, regions = self._translation(place)
        own = vars(node) | {NEXT_NODES: compiled.children, STATE_NUMBERS: self.state_numbers}
        integers, reals = parameters.values(own)
        return compiled._replace(loop=loop, integers=integers, reals=reals), regions

    def _translation(self, place: Place) -> Translation:
        node, memory = place.node, self.memory
        if self.code and self._known_at != memory.revision:
            # Users' code may have changed by the next tree, so only the built-in loops are kept for longer.
            self._known, self._known_at = {}, memory.revision
        attributes = {name: value for name, value in vars(node).items() if name not in NO_PARAMETERS}
        room = getattr(node, "numbers_up_to", 0)
        plain = {name: shape(value, self.characters, room) for name, value in attributes.items()}
        padded = plain | {name: of for name, value in attributes.items() if (of := padded_shape(value, room))}
        kind = type(node), self.setting, len(place.children), *attributes
        variables = tuple(memory.variables.get(id(node), ()))
        known = self._known.get((kind, variables), {})
        for shapes in padded, plain:
            for names, by_shape in list(known.items()):
                if kept := by_shape.get(tuple(shapes[name] for name in names)):
                    if not kept.regions:
                        return kept
                    own = cache(copy)
                    return kept._replace(regions=tuple((own(variable), part) for variable, part in kept.regions))
        try:
            shapes, translation = padded, translate(place, padded, self.setting, self.characters, memory)
        except Obstacle:
            if padded == plain:
                raise
            shapes, translation = plain, translate(place, plain, self.setting, self.characters, memory)
        if not translation.parameters.is_particular:
            self._keep((kind, variables), shapes, translation)
        elif variables and not self.code:
            # A built-in node's memory is its own, and starts the same whatever its arguments.
            self._remembering[place] = (kind, ()), shapes, translation
        return translation

    def _keep(self, kind: Hashable, shapes: Shapes, translation: Translation) -> None:
        names = translation.attributes
        self._known.setdefault(kind, {}).setdefault(names, {})[tuple(shapes[name] for name in names)] = translation


def _descriptors(kind: type) -> list[str]:
    """The properties that stand where the engine's walk expects a fixed part."""
    fixed = (name for name in read_by_the_walk(kind) if name not in ("get_branch", "make_decision", "odds"))
    return [name for name in fixed if hasattr(type(getattr(kind, name, None)), "__get__")]


def _with_regions(outcomes: list[Compiled | Obstacle]) -> list[CompiledNode | Obstacle]:
    uses = Counter(key for outcome in outcomes if not isinstance(outcome, Obstacle) for key in outcome[1])
    shared = {key: serial for serial, (key, count) in enumerate(uses.items()) if count > 1}
    region = cache(lambda key: key[0].region(key[1])._replace(shared_as=shared.get(key)))
    return [
        outcome if isinstance(outcome, Obstacle) else outcome[0]._replace(regions=tuple(map(region, outcome[1])))
        for outcome in outcomes
    ]
