"""The path that a tree takes for given positions. Below a random node, that is several paths."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from arena import validate
from arena.board.steps import aligned, manhattan
from arena.entries.blueprint import NAMES, OPPONENT
from arena.entries.tree import Tree
from arena.errors import InputError, unknown
from arena.explain.drawing import Drawing, path_to
from arena.limits import MAX_GRID, MAX_TURNS, MIN_GRID
from arena.settings.values import Cell
from arena.trees.layout import Layout, Place, Way
from arena.trees.nodes import checked_branch
from arena.trees.outline import outline_of
from arena.trees.states import ChangeState, KeepState
from arena.usercode.modules import user_errors
from arena.world import Character, Hidden, Sighting, WorldState


@dataclass(frozen=True)
class Situation:
    cells: tuple[Cell, ...]
    """The Wumpus's, then the hunter's."""
    grid: int = MAX_GRID
    turn: int = 1
    state: str | None = None
    fog: int | None = None

    def __post_init__(self) -> None:
        validate.whole("grid", self.grid, MIN_GRID, MAX_GRID)
        validate.whole("turn", self.turn, 1, MAX_TURNS)
        validate.whole("fog", self.fog or 0, 0)
        if len(self.cells) != 2:
            raise InputError("--at needs two cells, the Wumpus's and then the hunter's, such as \"0,0 10,0\"")
        for x, y in self.cells:
            if max(x, y) >= self.grid:
                raise InputError(f"the cell {x},{y} is outside the {self.grid}×{self.grid} grid; cells count from 0")


ANYWHERE = Situation(((3, 4), (9, 7)), grid=16)


class _InTheFog(Character):
    known = False

    def __init__(self, name: str) -> None:
        self.name = name

    def __getattr__(self, attribute: str) -> NoReturn:
        raise Hidden if attribute in ("x", "y") else AttributeError(attribute)


def shape_of(tree: Tree, role: str) -> Drawing:
    """A tree need not be playable to be drawn."""
    with user_errors(tree.path):
        return Drawing(outline_of(Layout(tree.build(*_characters(role, ANYWHERE)), tree.path)))


def decision_at(tree: Tree, role: str, situation: Situation) -> Drawing:
    """The tree with its path marked, and a caption that says what it does."""
    me, target = _characters(role, situation)
    chances: dict[int, float] = defaultdict(float)
    sentences: list[str] = []

    def walk(place: Place, chance: float) -> None:
        chances[place.number] += chance
        if place.way is Way.ENTER and layout.states:
            before = me.state
            me.state = place.node.name if isinstance(place.node, ChangeState) else before
            walk(layout.states[me.state or ""], chance)
            me.state = before
        elif place.way in (Way.ACT, Way.ENTER):
            sentences.append(_sentence(place.node, me, target))
        else:
            for below, odds in _ways_on(place):
                for skipped in path_to(outline, below.number)[len(path_to(outline, place.number)) : -1]:
                    chances[skipped] += chance * odds
                walk(below, chance * odds)

    with user_errors(tree.path):
        layout = Layout(tree.build(me, target), tree.path)
        outline = outline_of(layout)
        for place in layout.places if layout.states else ():
            layout.check_state_use(place)
        if situation.state is not None and situation.state not in layout.states:
            raise unknown("state", situation.state, layout.states)
        me.state = situation.state or next(iter(layout.states), None)
        walk(layout.root, 1.0)
    (wumpus_x, wumpus_y), (hunter_x, hunter_y) = situation.cells
    where = f"With the Wumpus at {wumpus_x},{wumpus_y} and the hunter at {hunter_x},{hunter_y}"
    what = " Or: ".join(dict.fromkeys(sentences)) or "it chooses a node that is not in the drawing."
    return Drawing(outline, captions=(f"{where}: {what}",), chances=dict(chances))


def _characters(role: str, situation: Situation) -> tuple[Character, Character]:
    here, there = situation.cells if role == "wumpus" else situation.cells[::-1]
    me, target = Character(NAMES[role], *here), Character(NAMES[OPPONENT[role]], *there)
    dx, dy = there[0] - here[0], there[1] - here[1]
    if aligned(dx, dy):
        me.sighting = Sighting(*there, situation.turn)
    if situation.fog is not None:
        from arena.game.rules import shows_through_fog  # it brings NumPy, which is slow to import

        target = (
            target if shows_through_fog(aligned(dx, dy), manhattan(dx, dy), situation.fog) else _InTheFog(target.name)
        )
    for character in WorldState([me, target]):
        character.grid, character.turn = situation.grid, situation.turn
    return me, target


def _ways_on(place: Place) -> list[tuple[Place, float]]:
    node = place.node
    try:
        if place.way is Way.DRAW:
            odds = node.odds()
            return [(child, each / sum(odds)) for child, each in zip(place.children, odds, strict=True) if each]
        if place.way is Way.TEST:
            return [(place.children[not node.is_true()], 1)]
        if place.way is Way.SWITCH:
            return [(place.children[checked_branch(node, node.branch_index())], 1)]
        leaf = node.make_decision()
    except Hidden:
        return [(child, 1) for child in place.children[-1:]]
    return [(below, 1.0) for below in _descendants(place) if below.node is leaf][:1]


def _descendants(place: Place) -> Iterator[Place]:
    for child in place.children:
        yield child
        yield from _descendants(child)


def _sentence(action: Any, me: Character, target: Character) -> str:
    try:
        if not target.known and not isinstance(action, ChangeState | KeepState):
            action.moves()
        return str(action.get_action())
    except Hidden:
        return f"{me.name} stays put, because {action!r} needs a position that the fog hides."
