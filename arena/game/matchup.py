"""What an engine is given, and what it gives back. All of it is plain data that can be sent to another process."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from arena.board.board import Board
from arena.game.rules import Rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from arena.entries.blueprint import Blueprint
    from arena.entries.tree import TreeSource
    from arena.game.log import TurnLog

ROLES = ("wumpus", "hunter")
NONE = -1
"""In a column of numbers: no node, no state or no captor."""
GAME, TURN, SEAT, EARLIER_TURNS = range(4)
"""What the Python engine is doing, for another process to follow. TURN is 0 while trees are built."""


class Outcome(IntEnum):
    CAPTURED = 0
    ESCAPED = 1
    WUMPUS_ERROR = 2
    HUNTER_ERROR = 3
    EXITED = 4


ERRORS = Outcome.WUMPUS_ERROR, Outcome.HUNTER_ERROR
"""In the order of ROLES."""


class MatchupKey(NamedTuple):
    wumpus: str
    hunter: str
    grid: int
    teams: str
    map: str = ""
    """Empty for an open grid."""


def key_columns(keys: Iterable[MatchupKey]) -> list[str]:
    """The columns that name a matchup in a table. Only a run with maps has `map`."""
    return list(MatchupKey._fields[: None if any(key.map for key in keys) else -1])


class Contender(NamedTuple):
    source: TreeSource
    blueprint: Blueprint


class Seat(NamedTuple):
    """A character's place in a matchup."""

    is_hunter: bool
    agent: int
    tree: int
    """Its tree's index in `Matchup.contenders`."""


@dataclass(frozen=True)
class Matchup:
    wumpus_trees: tuple[Contender, ...]
    hunter_trees: tuple[Contender, ...]
    board: Board
    wumpuses: int
    hunters: int
    seed: int
    rules: Rules

    @property
    def contenders(self) -> tuple[Contender, ...]:
        return self.wumpus_trees + self.hunter_trees

    @property
    def is_compiled(self) -> bool:
        return all(contender.blueprint.program for contender in self.contenders)

    @property
    def characters(self) -> int:
        return self.wumpuses + self.hunters

    @property
    def most_moves(self) -> int:
        return self.rules.max_turns * self.characters

    def without_trees(self) -> Matchup:
        return Matchup((), (), self.board, self.wumpuses, self.hunters, self.seed, self.rules)

    def seats(self) -> list[Seat]:
        """The characters, in the order of play."""
        first, second = len(self.wumpus_trees), len(self.hunter_trees)
        wumpuses = [Seat(False, agent, agent % first) for agent in range(self.wumpuses)]
        return wumpuses + [Seat(True, agent, first + agent % second) for agent in range(self.hunters)]


class Fault(NamedTuple):
    """An exception that ended a game."""

    game: int
    turn: int
    role: str
    tree: str
    node: str
    path: str
    line: int | None
    message: str


class Stop(Fault):
    """A hang, a crash or too much memory, after which the entry plays no more games."""

    __slots__ = ()


CellCounts: TypeAlias = "NDArray[np.int64]"
"""Two rows: the cells on which hunters were caught, ascending, and how many on each."""


@dataclass
class Results:
    """One item, or row, for each game."""

    turns: NDArray[np.int32]
    outcomes: NDArray[np.int8]
    captors: NDArray[np.int16]
    capture_turns: NDArray[np.int32]
    """Read these two through `captures`. In one against one they have no columns, since the outcome says it all."""
    visits: NDArray[np.int64]
    """Summed over the games: for each of `Matchup.contenders` in turn, one count per node."""
    faults: tuple[Fault, ...] = ()
    """The first fault of each role that had one."""
    log: TurnLog | None = None
    capture_cells: NDArray[np.int32] | None = None
    """For each hunter, where it was caught, as y * width + x, or NONE."""
    fogged: NDArray[np.int64] | None = None
    """As `visits`: those that ended because the node read a position that the fog hid."""
    cell_counts: CellCounts | None = None
    """Once they have been counted. Stored results have these in place of `capture_cells`."""

    @classmethod
    def blank(cls, matchup: Matchup, games: int) -> Results:
        import numpy as np  # a single decision, as `show` makes, does without it

        nodes = sum(len(contender.blueprint.outline) for contender in matchup.contenders)
        listed = matchup.hunters if matchup.characters > 2 else 0
        return cls(
            turns=np.zeros(games, np.int32),
            outcomes=np.zeros(games, np.int8),
            captors=np.full((games, listed), NONE, np.int16),
            capture_turns=np.zeros((games, listed), np.int32),
            visits=np.zeros(nodes, np.int64),
            capture_cells=np.full((games, matchup.hunters), NONE, np.int32),
            fogged=np.zeros(nodes, np.int64),
        )

    @classmethod
    def forfeited(cls, matchup: Matchup, games: int, role: str) -> Results:
        """Games that end at once, in this role's error."""
        results = cls.blank(matchup, games)
        results.turns[:], results.outcomes[:] = 1, ERRORS[ROLES.index(role)]
        return results

    @property
    def stops(self) -> list[Stop]:
        return [fault for fault in self.faults if isinstance(fault, Stop)]

    def captures(self) -> tuple[NDArray[np.int16], NDArray[np.int32]]:
        """For each game and hunter: the Wumpus that caught it, or NONE; and the turn of that, or 0."""
        if self.captors.shape[1]:
            return self.captors, self.capture_turns
        caught = self.outcomes.reshape(-1, 1) == Outcome.CAPTURED.value
        return caught.astype("int16") + NONE, caught * self.turns.reshape(-1, 1)

    def captures_by_cell(self) -> CellCounts:
        import numpy as np

        if self.cell_counts is not None:
            return self.cell_counts
        cells = np.zeros(0, np.int32) if self.capture_cells is None else self.capture_cells.ravel()
        if cells.max(initial=0) > 16 * len(cells):  # a counter for every cell would outweigh the captures
            return np.array(np.unique(cells[cells != NONE], return_counts=True), np.int64)
        counts = np.bincount(cells - NONE)[1:]
        return np.array([found := counts.nonzero()[0], counts[found]], np.int64)
