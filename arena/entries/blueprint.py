"""A tree, built once to be checked, outlined and compiled. The result is plain data."""

import operator
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from arena.board.board import Board
from arena.board.eyes import Eyes
from arena.compiler.program import CompiledNode, NodeLoop, Program
from arena.compiler.situation import Setting
from arena.compiler.source import deciding_code
from arena.compiler.start import Looked, Start
from arena.compiler.tree import TreeCompiler
from arena.compiler.values import Obstacle
from arena.compiler.variables import Scope
from arena.entries.stand_ins import StandIn
from arena.entries.tree import Tree, TreeSource
from arena.errors import InputError, blame, located
from arena.trees.actions import Grab
from arena.trees.layout import Layout, Place, Way, check_marks_and_cells, overrides
from arena.trees.mob import SCENE_STATES
from arena.trees.outline import Outline, outline_of
from arena.trees.places import Leave
from arena.usercode.generators import generator_states, seeded_generators, shared_by
from arena.usercode.modules import last_line_in, user_errors
from arena.usercode.patches import patches_refused
from arena.usercode.shared_state import SharedState
from arena.world import WorldState

NAMES = {"wumpus": "Wumpus", "hunter": "Player"}
OPPONENT = {"wumpus": "hunter", "hunter": "wumpus"}
USUAL_BOARD = Board.open(16)


class Hindrance(NamedTuple):
    """Why a tree must play in the Python engine."""

    node: int | None
    """None if the cause is in build()."""
    reason: str


@dataclass(frozen=True)
class Blueprint:
    description: str
    params: dict[str, object]
    nearest: bool
    eyes: Eyes | None
    outline: Outline
    program: Program | None
    hindrances: tuple[Hindrance, ...]
    grabbing_nodes: frozenset[int]
    """The nodes that may grab; for a hunter, those that may leave."""
    board: Board | None = None
    """The only board that it holds for; None if it holds for every open grid."""

    @property
    def is_pure(self) -> bool:
        """Whether it is known to keep nothing and to draw nothing itself."""
        return self.program is not None and not self.program.remembers

    @cached_property
    def loops(self) -> list[NodeLoop]:
        return [node.loop for node in self.program.nodes if node.loop] if self.program else []

    @cached_property
    def reads(self) -> frozenset[str]:
        """The columns and tables that its loops read."""
        return frozenset().union(*(loop.reads for loop in self.loops))

    def without_tables(self) -> "Blueprint":
        """For the Python engine, which has the entry's own."""
        if not self.program or not any(node.regions for node in self.program.nodes):
            return self
        nodes = tuple(
            node._replace(regions=tuple(each for each in node.regions if each.scope is not Scope.TABLE))
            for node in self.program.nodes
        )
        return replace(self, program=self.program._replace(nodes=nodes))

    def numbered_as(self, other: "Blueprint") -> "Blueprint":
        """A run has one outline for a tree. Where build() gives it another shape, its nodes have no numbers."""
        if [(node.kind, node.branch) for node in self.outline] == [(node.kind, node.branch) for node in other.outline]:
            return self
        hindrance = Hindrance(None, "build() gives it another shape on each board")
        return replace(other, program=None, hindrances=(hindrance,), board=self.board)


class Specimen:
    """A tree built for stand-ins, and checked. With `or_scene`, it may be a tree for the mob scene."""

    def __init__(self, tree: Tree, role: str, or_scene: bool = False, board: Board = USUAL_BOARD) -> None:
        self.tree, self.role, self.board = tree, role, board
        self._start: Start | None = None
        self._generators: list[object] = []
        self._line_that_varies: int | None = None
        with user_errors(tree.path):
            self.layout = Layout(self._build(), tree.path)
            self.layout.check_playable(in_scene=or_scene and self.layout.is_for_the_scene)
            self.outline = outline_of(self.layout)
        self.check_role_and_places(self.layout.places)

    def _build(self) -> object:
        board, start = self.board, self._start
        self.me = StandIn(NAMES[self.role], 3, 4, board)
        self.target = StandIn(NAMES[OPPONENT[self.role]], 9, 7, board)
        world = WorldState()
        for character in self.me, self.target:
            world.add_character(character)
            vars(character).update(was_read=False, start=start, is_target=character is self.target)
        self.varies = ""
        """What build() does that may give another tree next time."""
        if not self.tree.code:
            return self.tree.build(self.me, self.target)
        state = self._state = SharedState([self.tree])
        self._generators = state.generators
        with seeded_generators(), patches_refused(), ExitStack() as afterwards:
            afterwards.callback(state.restore)
            state.reset()
            generators = generator_states(state.generators)
            with start.watching() if start else nullcontext():
                root = self.tree.build(self.me, self.target)
            if self.me.was_read or self.target.was_read:
                self.varies = "reads the character's situation"
            elif generators != generator_states(state.generators):
                self.varies = "draws random numbers"
            elif state.changed():
                self.varies = "changes a variable outside itself"
        return root

    def _with_placeholders(self) -> "Specimen":
        """A copy whose tree is the same in every game, if build() only keeps what it takes from the start of one."""
        again = copy(self)
        again._start = Start()
        try:
            again.layout = Layout(again._build(), self.tree.path)
            shapes = (
                [(type(place.node).__name__, place.branch) for place in each.layout.places] for each in (self, again)
            )
            if not again.varies and operator.eq(*shapes):
                return again
        except (Exception, Looked) as error:
            self._line_that_varies = last_line_in(self.tree.path, error)
        return self

    def blueprint(self, fog: bool = False) -> Blueprint:
        return (self._with_placeholders() if self.varies else self)._blueprint(fog)

    def _blueprint(self, fog: bool) -> Blueprint:
        tree, layout = self.tree, self.layout
        varies = located(f"build() {self.varies}", tree.path, self._line_that_varies)
        hindrances = [Hindrance(None, varies)] if self.varies else []
        nodes: list[CompiledNode] = []
        grabbing = set()
        outcomes = self.compiled(layout.places, fog)
        set_up = outcomes.pop() if self._start else None
        if isinstance(set_up, Obstacle):
            hindrances.append(Hindrance(None, located(f"build() is not compiled, because {set_up}", tree.path, None)))
            set_up = None
        for place, outcome in zip(layout.places, outcomes, strict=True):
            if isinstance(outcome, Obstacle):
                hindrances.append(self._hindrance(place, outcome))
                can_grab = place.way in (Way.ACT, Way.CUSTOM)
            else:
                nodes.append(outcome)
                can_grab = outcome.loop is not None and outcome.loop.can_grab
            if can_grab:
                grabbing.add(place.number)
        state_roots = tuple(root.number for root in layout.states.values())
        program = (
            None if hindrances else Program(tuple(nodes), state_roots, set_up, tuple(map(shared_by, self._generators)))
        )
        return Blueprint(
            tree.description,
            storable_params(tree),
            tree.nearest,
            tree.eyes,
            self.outline,
            program,
            tuple(hindrances),
            frozenset(grabbing),
            self.board if self.board.name or self.me.board_was_read or self.target.board_was_read else None,
        )

    def compiled(self, places: Sequence[Place], fog: bool) -> list[CompiledNode | Obstacle]:
        """The entry's globals must hold the very objects that build() saw."""
        states = SCENE_STATES if self.layout.is_for_the_scene else tuple(self.layout.states)
        setting = Setting(
            fog, may_grab=self.role == "wumpus", states=states, walls=self.board.has_walls, eyes=bool(self.tree.eyes)
        )
        code = (*self.tree.code, self.tree.build) if self.tree.code else ()
        with ExitStack() as afterwards:
            if code:
                afterwards.callback(self._state.restore)
                self._state.resume()
            compiler = partial(TreeCompiler, places, self.me, self.target, code=code, generators=self._generators)
            outcomes = compiler(setting).compile(self._start)
            if not any(isinstance(each, CompiledNode) and each.indexes_by_the_board for each in outcomes):
                return outcomes
            vars(self.me)["board_was_read"] = True
            return compiler(setting._replace(longest_side=self.board.grid)).compile(self._start)

    def _hindrance(self, place: Place, obstacle: Obstacle) -> Hindrance:
        path, line = self.tree.path, place.line
        if code := deciding_code(place.node):
            path, line = obstacle.path or code.co_filename, obstacle.line or code.co_firstlineno
        reason = f"{type(place.node).__name__} is not compiled, because {obstacle.reason}"
        return Hindrance(place.number, located(reason, path, line))

    def check_role_and_places(self, places: Sequence[Place]) -> None:
        for place in places:
            node = place.node
            with blame(self.tree.path, place.line):
                if self.role == "hunter" and isinstance(node, Grab) and not overrides(node, Grab, "moves"):
                    raise InputError("a hunter can't Grab; only a Wumpus may")
                if self.role == "wumpus" and type(node) is Leave:
                    raise InputError("a Wumpus can't Leave; only a hunter may (give it with -H)")
        check_marks_and_cells(places, self.board, self.tree.path)


def examine(source: TreeSource, role: str, fog: bool = False, board: Board = USUAL_BOARD) -> Blueprint:
    """Load, check and compile a tree. This runs users' code if `source.runs_code`."""
    return Specimen(source.load(), role, board=board).blueprint(fog)


def storable_params(tree: Tree) -> dict[str, object]:
    return {name: _storable(value) for name, value in tree.params.items()}


def _storable(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    return value if value is None or type(value) in (bool, int, float, str) else f"<{type(value).__name__}>"
