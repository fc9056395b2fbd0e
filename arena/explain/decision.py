"""The path that a tree takes in one position of a game. Below a random node, that is several paths."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena import validate
from arena.board.board import Board
from arena.board.steps import DIRECTIONS, SOUTH, STAY
from arena.entries.blueprint import Blueprint
from arena.entries.tree import TreeSource
from arena.errors import InputError, unknown
from arena.explain.drawing import Drawing
from arena.files import File
from arena.game.matchup import NONE, ROLES, Contender, Matchup, Seat
from arena.game.plain.game import WINDOW, Game
from arena.game.plain.piece import Piece
from arena.game.plain.visitor import Visitor
from arena.game.rules import Rules
from arena.limits import MAX_TURNS
from arena.settings.values import Cell
from arena.trees.layout import Place, Way, check_marks_and_cells
from arena.trees.outline import outline_of
from arena.usercode.modules import user_errors
from arena.world import Hidden

BYSTANDER = TreeSource("still", File("still.yaml", "tree: Wait"))
UNEXAMINED = Blueprint("", {}, False, None, (), None, (), frozenset())
"""A tree need not be playable to be drawn, or to say what it would do."""


@dataclass(frozen=True)
class Position:
    cells: tuple[Cell, ...]
    """The Wumpus's, then the hunter's."""
    board: Board
    rules: Rules
    turn: int = 1
    state: str | None = None
    heading: int = SOUTH

    def __post_init__(self) -> None:
        validate.whole("turn", self.turn, 1, MAX_TURNS)
        if len(self.cells) != 2:
            raise InputError("--at needs two cells, the Wumpus's and then the hunter's, such as \"0,0 10,0\"")
        for x, y in self.cells:
            if not self.board.is_floor(x, y):
                where = "in a wall of" if x < self.board.width and y < self.board.height else "outside"
                raise InputError(f"the cell {x},{y} is {where} {self.board}; cells count from 0")

    def in_words(self, role_with_a_cone: str | None) -> str:
        facing = next(f" facing {name}" for name, step in DIRECTIONS.items() if step == self.heading)
        wumpus, hunter = (
            f"at {x},{y}" + facing * (role == role_with_a_cone) for role, (x, y) in zip(ROLES, self.cells, strict=True)
        )
        return f"the Wumpus {wumpus} and the hunter {hunter}" + f" on {self.board}" * bool(self.board.name)


class _Walk(Visitor):
    """Both watches a decision and supplies its luck: the given answers for its first random nodes, then any."""

    def __init__(self, answers: tuple[int, ...] = ()) -> None:
        self.key, self.chance, self.is_fogged = [0, 0], 1.0, False
        self.path: list[int] = []
        self.untried: list[tuple[int, ...]] = []
        self._answers, self._draws = answers, 0

    def rolls(self, turn: int, seat: Seat) -> Sequence[int]:
        return bytes(WINDOW)

    def child(self, turn: int, seat: Seat, slot: int, odds: tuple[float, ...]) -> int:
        if self._draws == len(self._answers):
            self._answers, *others = ((*self._answers, child) for child, each in enumerate(odds) if each)
            self.untried += reversed(others)
        child, self._draws = self._answers[self._draws], self._draws + 1
        self.chance *= odds[child] / sum(odds)
        return child

    def visit(self, piece: Piece, place: Place) -> None:
        self.path.append(place.number)
        self.is_fogged = False

    def fogged(self, piece: Piece, place: Place) -> None:
        self.is_fogged = True


def shape_of(source: TreeSource, role: str, board: Board) -> Drawing:
    anywhere = Position((board.floor[0], board.floor[-1]), board, Rules())
    with user_errors(source.file.path):
        return _drawing(source, _placed(source, role, anywhere, _Walk()))


def decision_at(source: TreeSource, role: str, position: Position) -> Drawing:
    """The tree with its path marked, and a caption that says what it does."""
    chances: dict[int, float] = defaultdict(float)
    sentences, untried = [], list[tuple[int, ...]]([()])
    with user_errors(source.file.path):
        while untried:
            walk = _Walk(untried.pop())
            me = _placed(source, role, position, walk)
            check_marks_and_cells(me.walker.layout.places, position.board, source.file.path)
            drawing = _drawing(source, me)
            sentences.append(_decide(me, walk))
            untried += walk.untried
            for number in set(walk.path) - {NONE}:
                chances[number] += walk.chance
    eyes = me.walker.tree.eyes
    where = position.in_words(role if eyes and not eyes.is_all_round else None)
    return replace(drawing, chances=dict(chances)).captioned(f"With {where}: {' Or: '.join(dict.fromkeys(sentences))}")


def _drawing(source: TreeSource, me: Piece) -> Drawing:
    return Drawing(outline_of(me.walker.layout), source.name).captioned(me.walker.tree.description)


def _placed(source: TreeSource, role: str, position: Position, walk: _Walk) -> Piece:
    """The tree's character, in a game that has just begun from this position."""
    wumpus, hunter = ((Contender(source if each == role else BYSTANDER, UNEXAMINED),) for each in ROLES)
    one_turn = replace(position.rules, max_turns=position.turn)
    game = Game(Matchup(wumpus, hunter, position.board, 1, 1, 0, one_turn), luck=walk, visitor=walk)
    game.start(position.cells, position.turn, position.heading)
    if game.error:
        raise game.error
    me = game.pieces[ROLES.index(role)]
    if position.state is not None and position.state not in me.walker.layout.states:
        raise unknown("state", position.state, me.walker.layout.states)
    me.state = position.state or me.state
    return me


def _decide(me: Piece, walk: _Walk) -> str:
    game = me.game
    if me.is_hunter:
        game.step(STAY)
    if game.outcome is not None:
        return f"{me.me.name} is held, and makes no decision."
    game.step()
    leaf = me.walker.place
    only_speaks = leaf.way is Way.ACT and isinstance(game.error, NotImplementedError)
    if game.error and not (only_speaks or (leaf.way is Way.ENTER and me.walker.layout.is_for_the_scene)):
        raise game.error
    try:
        if not walk.is_fogged:
            return str(leaf.node.get_action())
    except Hidden:
        pass
    return f"{me.me.name} stays put, because {leaf.node!r} needs a position that the fog hides."
