"""Warnings about a tree that plays, but probably not as its author meant."""

import ast
import inspect
import math
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from arena.board.board import Board
from arena.board.steps import aligned
from arena.compiler.source import deciding_code
from arena.entries.blueprint import Blueprint, Specimen
from arena.entries.tree import TreeSource
from arena.errors import located
from arena.limits import MAX_GRID
from arena.trees.decisions import Bearing, DistanceDecision, Every, IsColocated, IsVisible, IsWithin, SawRecently
from arena.trees.layout import Place, Way
from arena.trees.states import ChangeState, IsState
from arena.usercode.neighbours import python_syntax
from arena.world import Character

GEOMETRIC = (IsVisible, IsColocated, IsWithin, DistanceDecision, Bearing)
Offset = tuple[int, int]


class Knowledge(NamedTuple):
    """What is sure on the way to a node."""

    offsets: list[Offset]
    """Where the target may still be, out of enough samples to tell the tree's geometric tests apart."""
    answers: dict[str, int]
    multiple_of: int = 1
    state: str | None = None


class Review(NamedTuple):
    blueprint: Blueprint
    warnings: list[str]
    is_for_the_scene: bool


def review(source: TreeSource, role: str, fog: bool, board: Board) -> Review:
    """This runs users' code if `source.runs_code`."""
    specimen = Specimen(source.load(), role, or_scene=True, board=board)
    blueprint = specimen.blueprint(fog)
    layout, reach = specimen.layout, _Reach(specimen, blueprint, fog)
    found = reach.dead_ends()
    if role == "wumpus" and not reach.can_catch and not layout.is_for_the_scene:
        cause = "no Grab is reached while it shares the hunter's cell" if blueprint.grabbing_nodes else "it has no Grab"
        found.append((f"this Wumpus can never grab a hunter: {cause}", layout.root.line))
    warnings = [located(message, layout.path, line) for message, line in found]
    warnings += [warning for place in layout.places for warning in _silent_test(place)]
    return Review(blueprint, warnings, layout.is_for_the_scene)


def _silent_test(place: Place) -> Iterator[str]:
    code = deciding_code(place.node)
    if place.way is not Way.TEST or code is None:
        return
    with suppress(OSError):
        match python_syntax(textwrap.dedent(inspect.getsource(code))).body:
            case [ast.FunctionDef() as method]:
                answers = (each.value for each in ast.walk(method) if isinstance(each, ast.Return) and each.value)
                if all(ast.unparse(answer) == "None" for answer in answers):
                    cause = f"{type(place.node).__name__}.is_true returns nothing, so it is always false; add `return`"
                    yield located(cause, code.co_filename, code.co_firstlineno)


class _Reach:
    """Only what can be proved is called unreachable: a user's own test may go either way."""

    def __init__(self, specimen: Specimen, blueprint: Blueprint, fog: bool) -> None:
        self.specimen, self.blueprint, self.layout, self.fog = specimen, blueprint, specimen.layout, fog
        self.unsure = (IsVisible, IsWithin) if specimen.board.has_walls else (IsVisible,) if blueprint.eyes else ()
        """The tests that the target's offset doesn't settle."""
        self.can_catch = bool(specimen.varies)
        self.entered = set(list(self.layout.states)[:1])
        self.dead: list[tuple[str, int | None]] = []

    def dead_ends(self) -> list[tuple[str, int | None]]:
        anywhere = Knowledge(sorted(_sample_offsets(self.layout.places)), {})
        self._walk(self.layout.root, anywhere)
        for name, root in self.layout.states.items():
            if name in self.entered or self.blueprint.program is None:
                self._walk(root, anywhere._replace(state=name))
            else:
                self.dead.append((f"the state {name!r} can never be reached: nothing changes to it", root.line))
        return self.dead

    def _walk(self, place: Place, known: Knowledge) -> None:
        if isinstance(place.node, ChangeState):
            self.entered.add(place.node.name)
        if (0, 0) in known.offsets and place.number in self.blueprint.grabbing_nodes:
            self.can_catch = True
        for child, beyond in zip(place.children, self._split(place, known), strict=True):
            if beyond is None or not beyond.offsets:
                branch = {"yes": "then", "no": "else"}.get(child.branch, child.branch)
                self.dead.append((f"the {branch!r} branch of {place.node!r} can never be reached", child.line))
            else:
                self._walk(child, beyond)

    def _split(self, place: Place, known: Knowledge) -> list[Knowledge | None]:
        node, branches = place.node, range(len(place.children))
        if place.way is Way.DRAW and self.blueprint.program:
            return [known if odds > 0 else None for odds in node.odds()]
        if type(node) in GEOMETRIC and node.me is self.specimen.me and node.target is self.specimen.target:
            if type(node) in self.unsure:
                apart = known._replace(offsets=[offset for offset in known.offsets if offset != (0, 0)])
                return [_after(known, place, 0), _after(apart, place, 1)]
            taken = _branches_taken(place, known.offsets)
            split = [[offset for offset in taken if taken[offset] == each] for each in branches]
            if self.fog:  # a hidden target leads to the last branch
                split[-1] = [offset for offset in taken if taken[offset] == branches[-1] or not aligned(*offset)]
            return [known._replace(offsets=offsets) for offsets in split]
        if type(node) is SawRecently and not self.unsure and all(aligned(*offset) for offset in known.offsets):
            return [known, None]
        if type(node) is Every and known.multiple_of % node.turns == 0:
            return [known, None]
        if type(node) is IsState and known.state is not None:
            return [known, None] if node.name == known.state else [None, known]
        if type(node).__module__.startswith("arena.trees.") and place.way is Way.TEST:
            return [_after(known, place, branch) for branch in branches]
        return [known] * len(branches)


def _after(known: Knowledge, place: Place, branch: int) -> Knowledge | None:
    """A built-in test gives the same answer when it is asked again."""
    node = place.node
    if known.answers.get(repr(node), branch) != branch:
        return None
    known = known._replace(answers=known.answers | {repr(node): branch})
    if branch == 0 and isinstance(node, Every):
        return known._replace(multiple_of=math.lcm(known.multiple_of, node.turns))
    return known._replace(state=node.name) if branch == 0 and isinstance(node, IsState) else known


def _branches_taken(place: Place, offsets: list[Offset]) -> dict[Offset, int]:
    node = object.__new__(type(place.node))
    vars(node).update(vars(place.node), me=Character("me", 0, 0), target=Character("target", 0, 0))
    taken = {}
    for dx, dy in offsets:
        vars(node.target).update(x=dx, y=dy)
        taken[dx, dy] = node.branch_index() if place.way is Way.SWITCH else int(not node.is_true())
    return taken


def _sample_offsets(places: list[Place]) -> Iterator[Offset]:
    """Cells on and around each boundary that the tree tests: by the axes, and by the diagonals."""
    bounds = {0.0, 1.0, 2.0, 3.0, 4.0, 6.0, MAX_GRID - 3.0}
    for place in places:
        if type(place.node) in GEOMETRIC:
            limits = (getattr(place.node, name, None) for name in ("sight", "radius", "distance"))
            bounds |= {min(limit, 2 * MAX_GRID) for limit in limits if limit is not None}
    cells = set()
    for bound in bounds:
        for x, y in (bound, 0), (bound / 2, bound / 2), (bound / math.sqrt(2), bound / math.sqrt(2)):
            cells |= {(int(x) + more_x, int(y) + more_y) for more_x in (-1, 0, 1) for more_y in (0, 1)}
    yield from {
        (a * east, b * south) for x, y in cells for a, b in ((x, y), (y, x)) for east in (1, -1) for south in (1, -1)
    }
