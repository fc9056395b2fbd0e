"""What a search's candidates have to do: take one side in some matchups. Also when the search is to stop."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.board.board import Board
from arena.entries.tree import TreeSource
from arena.errors import InputError, located
from arena.game.matchup import ERRORS, ROLES, Contender, Matchup, Outcome, Results
from arena.game.rules import Rules

T = TypeVar("T")
U = TypeVar("U")
Team = dict[Board, tuple[Contender, ...]]
"""A side's trees, as each board needs them."""
GAMES_PER_JOB = {True: 16_384, False: 256}
"""By whether they are compiled."""


class Arena(Protocol):
    """Where trees are checked and played. Users' code is contained there."""

    def examine(self, source: TreeSource, role: str) -> dict[Board, Contender]: ...
    def play(self, matchup: Matchup, games: range) -> Results: ...
    def submit(self, job: Callable[[], T]) -> Future[T]: ...


class Unplayable(InputError):
    """The candidate can't be built, or raised an exception in a game."""


class GameScores(NamedTuple):
    turns: NDArray[np.int32]
    """A row for each matchup, and a column for each game. A game without a capture counts as the limit."""
    outcomes: NDArray[np.int8]
    visits: NDArray[np.int64]
    """For each of the candidate's nodes."""

    def figure(self, name: str) -> NDArray[np.float64]:
        """Each game's part in `mean_turns`, `capture_rate` or `exit_rate`, averaged over the matchups."""
        wanted = {"capture_rate": Outcome.CAPTURED, "exit_rate": Outcome.EXITED}
        return np.asarray((self.outcomes == wanted[name].value if name in wanted else self.turns).mean(axis=0))


@dataclass(frozen=True)
class Task:
    role: str
    matchups: Sequence[Matchup]
    """The candidate replaces whatever has its side."""
    arena: Arena

    @property
    def sign(self) -> int:
        """Turns times this are what the candidate wants few of."""
        return 1 if self.role == "wumpus" else -1

    @property
    def max_turns(self) -> int:
        return self.matchups[0].rules.max_turns

    @property
    def seed(self) -> int:
        return self.matchups[0].seed

    @cached_property
    def boards(self) -> list[Board]:
        return list(dict.fromkeys(matchup.board for matchup in self.matchups))

    @cached_property
    def opponents(self) -> list[Contender]:
        sides = (each.hunter_trees if self.role == "wumpus" else each.wumpus_trees for each in self.matchups)
        return [tree for side in sides for tree in side]

    @cached_property
    def opponents_compile(self) -> bool:
        return all(tree.blueprint.program for tree in self.opponents)

    def with_seed(self, seed: int) -> Task:
        return replace(self, matchups=[replace(matchup, seed=seed) for matchup in self.matchups])

    def team(self, sources: Iterable[TreeSource]) -> Team:
        trees = [self.arena.examine(source, self.role) for source in sources]
        return {board: tuple(tree[board] for tree in trees) for board in self.boards}

    def compiles(self, team: Team) -> bool:
        return self.opponents_compile and all(tree.blueprint.program for trees in team.values() for tree in trees)

    def matchup(self, index: int, team: Team, cap: int | None = None) -> Matchup:
        old = self.matchups[index]
        sides = (team[old.board], old.hunter_trees) if self.role == "wumpus" else (old.wumpus_trees, team[old.board])
        return replace(old, wumpus_trees=sides[0], hunter_trees=sides[1], rules=_capped(old.rules, cap))

    def play_one(self, index: int, team: Team, games: range, cap: int | None = None) -> GameScores:
        """One matchup, whose games may be cut short at `cap` turns. Its rows are flat."""
        matchup = self.matchup(index, team, cap)
        results = self.arena.play(matchup, games)
        turns, nodes = results.turns, sum(len(tree.blueprint.outline) for tree in matchup.wumpus_trees)
        if results.outcomes.max() > Outcome.ESCAPED:
            self._require_no_errors(results)
            turns = np.where(results.outcomes == Outcome.EXITED.value, np.int32(matchup.rules.max_turns), turns)
        return GameScores(
            turns, results.outcomes, results.visits[:nodes] if self.role == "wumpus" else results.visits[nodes:]
        )

    def play(self, team: Team, games: range) -> GameScores:
        rows = [self.play_one(index, team, games) for index in range(len(self.matchups))]
        turns, outcomes, visits = zip(*rows, strict=True)
        return GameScores(np.array(turns), np.array(outcomes), np.sum(visits, axis=0))

    def play_each(self, teams: Sequence[Team], games: range) -> list[GameScores | Unplayable]:
        """On all cores."""
        size = GAMES_PER_JOB[all(map(self.compiles, teams))]
        parts = [games[first : first + size] for first in range(0, len(games), size)]

        def play(job: tuple[Team, range]) -> GameScores | Unplayable:
            try:
                return self.play(*job)
            except Unplayable as error:
                return error

        played = self.map(play, [(team, part) for team in teams for part in parts])
        return [_joined(played[first : first + len(parts)]) for first in range(0, len(played), len(parts))]

    def play_all(self, teams: Sequence[Team], games: range) -> list[GameScores]:
        """As `play_each`, for teams that must not fail."""
        played = self.play_each(teams, games)
        for error in played:
            if isinstance(error, Unplayable):
                raise error
        return [scores for scores in played if isinstance(scores, GameScores)]

    def map(self, function: Callable[[T], U], items: Iterable[T]) -> list[U]:
        """On all cores. The function must not call this again."""
        futures = [self.arena.submit(lambda item=item: function(item)) for item in items]  # type: ignore[misc]
        try:
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def _require_no_errors(self, results: Results) -> None:
        for role, error in zip(ROLES, ERRORS, strict=True):
            if (results.outcomes == error.value).any():
                fault = next((each for each in results.faults if each.role == role), None)
                cause = located(f"{fault.tree}: {fault.message}", fault.path, fault.line) if fault else "a node raised"
                raise Unplayable(cause) if role == self.role else InputError(f"an opponent fails in play: {cause}")


@lru_cache
def _capped(rules: Rules, cap: int | None) -> Rules:
    return replace(rules, max_turns=cap or rules.max_turns)


def _joined(parts: Sequence[GameScores | Unplayable]) -> GameScores | Unplayable:
    played = [part for part in parts if isinstance(part, GameScores)]
    if len(played) < len(parts):
        return next(part for part in parts if isinstance(part, Unplayable))
    turns, outcomes, visits = zip(*played, strict=True)
    return GameScores(np.hstack(turns), np.hstack(outcomes), np.sum(visits, axis=0))


@dataclass
class Allowance:
    """A search ends when it has tried `candidates`, or after `seconds`. Only the first is reproducible."""

    candidates: float = float("inf")
    seconds: float = float("inf")
    report: Callable[[float], object] = lambda _: None
    """Told the share that is used."""
    tried: int = 0
    is_cancelled: bool = False
    began: float = field(default_factory=time.monotonic)

    @property
    def used(self) -> float:
        share = max(self.tried / self.candidates, (time.monotonic() - self.began) / self.seconds)
        return 1 if self.is_cancelled else min(1, share)

    @property
    def is_late(self) -> bool:
        return self.is_cancelled or time.monotonic() - self.began > self.seconds

    def spend(self, candidates: int) -> None:
        self.tried += candidates
        self.report(self.used)
