"""A tree, built once to be checked, outlined and compiled. The result is plain data."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from arena.board.board import Board
from arena.board.eyes import Eyes
from arena.compiler.program import CompiledNode, NodeLoop, Program
from arena.compiler.situation import Setting
from arena.compiler.source import deciding_code
from arena.compiler.tree import TreeCompiler
from arena.compiler.values import Obstacle
from arena.entries.tree import Tree, TreeSource
from arena.errors import InputError, blame, located
from arena.trees.actions import Grab
from arena.trees.layout import Layout, Place, Way, overrides
from arena.trees.mob import SCENE_STATES
from arena.trees.outline import Outline, outline_of
from arena.trees.places import Leave, WithPlaces
from arena.usercode.generators import generator_states, seeded_generators
from arena.usercode.modules import user_errors
from arena.usercode.patches import patches_refused
from arena.usercode.shared_state import SharedState
from arena.world import ReadOnly, WorldState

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

    @cached_property
    def loops(self) -> list[NodeLoop]:
        return [node.loop for node in self.program.nodes if node.loop] if self.program else []

    @cached_property
    def reads(self) -> frozenset[str]:
        """The columns and tables that its loops read."""
        return frozenset().union(*(loop.reads for loop in self.loops))

    def numbered_as(self, other: "Blueprint") -> "Blueprint":
        """A run has one outline for a tree. Where build() gives it another shape, its nodes have no numbers."""
        if [(node.kind, node.branch) for node in self.outline] == [(node.kind, node.branch) for node in other.outline]:
            return self
        hindrance = Hindrance(None, "build() gives it another shape on each board")
        return replace(other, program=None, hindrances=(hindrance,), board=self.board)


class StandIn(ReadOnly):
    """A character to build a tree for, which notes whether the building looked at it."""

    def __init__(self, name: str, x: int, y: int, board: Board) -> None:
        vars(self).update(name=name, x=x, y=y, board=board, was_read=False, board_was_read=False, rng=random.Random(0))

    def __getattribute__(self, attribute: str) -> object:
        if not attribute.startswith("__") and not attribute.endswith("was_read"):
            vars(self)["board_was_read" if attribute in ("board", "grid", "width", "height") else "was_read"] = True
        return super().__getattribute__(attribute)


class Specimen:
    """A tree built for stand-ins, and checked. With `or_scene`, it may be a tree for the mob scene."""

    def __init__(self, tree: Tree, role: str, or_scene: bool = False, board: Board = USUAL_BOARD) -> None:
        self.tree, self.role, self.board = tree, role, board
        self.me, self.target = StandIn(NAMES[role], 3, 4, board), StandIn(NAMES[OPPONENT[role]], 9, 7, board)
        world = WorldState()
        for character in self.me, self.target:
            world.add_character(character)
            vars(character)["was_read"] = False
        self.varies = ""
        """What build() does that may give another tree next time."""
        with user_errors(tree.path):
            root = self._build_and_watch() if tree.code else tree.build(self.me, self.target)
            self.layout = Layout(root, tree.path)
            self.layout.check_playable(in_scene=or_scene and self.layout.is_for_the_scene)
            self.outline = outline_of(self.layout)
        self.check_role_and_places(self.layout.places)

    def _build_and_watch(self) -> object:
        state = self._state = SharedState([self.tree])
        with seeded_generators(), patches_refused(), ExitStack() as afterwards:
            afterwards.callback(state.restore)
            state.reset()
            generators = generator_states(state.generators)
            root = self.tree.build(self.me, self.target)
            if self.me.was_read or self.target.was_read:
                self.varies = "reads the character's situation"
            elif generators != generator_states(state.generators):
                self.varies = "draws random numbers"
            elif state.changed():
                self.varies = "changes a variable outside itself"
        return root

    def blueprint(self, fog: bool = False) -> Blueprint:
        tree, layout = self.tree, self.layout
        hindrances = [Hindrance(None, located(f"build() {self.varies}", tree.path, None))] if self.varies else []
        nodes: list[CompiledNode] = []
        grabbing = set()
        for place, outcome in zip(layout.places, self.compiled(layout.places, fog), strict=True):
            if isinstance(outcome, Obstacle):
                hindrances.append(self._hindrance(place, outcome))
                can_grab = place.way in (Way.ACT, Way.CUSTOM)
            else:
                nodes.append(outcome)
                can_grab = outcome.loop is not None and outcome.loop.can_grab
            if can_grab:
                grabbing.add(place.number)
        program = None if hindrances else Program(tuple(nodes), tuple(root.number for root in layout.states.values()))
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
            return TreeCompiler(places, self.me, self.target, setting, code).compile()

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
                    raise InputError("a Wumpus can't Leave; only a hunter may")
                if isinstance(node, WithPlaces):
                    node.check_places(self.board)


def examine(source: TreeSource, role: str, fog: bool = False, board: Board = USUAL_BOARD) -> Blueprint:
    """Load, check and compile a tree. This runs users' code if `source.runs_code`."""
    return Specimen(source.load(), role, board=board).blueprint(fog)


def storable_params(tree: Tree) -> dict[str, object]:
    return {name: _storable(value) for name, value in tree.params.items()}


def _storable(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    return value if value is None or type(value) in (bool, int, float, str) else f"<{type(value).__name__}>"
