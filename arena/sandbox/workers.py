"""Runs users' code in worker processes, within limits, and turns whatever happens there into a result."""

from __future__ import annotations

import math
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from arena.entries.tree import TreeSource
from arena.errors import InputError
from arena.game.log import MOVES_PER_PIECE
from arena.game.matchup import GAME, NONE, ROLES, SEAT, TURN, Contender, Matchup, Outcome, Results
from arena.sandbox import worker
from arena.sandbox.pool import Halt, Pool
from arena.sandbox.supervisor import CRASHED, HUNG, MEGABYTE, SWELLED, Order, Stopped
from arena.settings.options import Limits
from arena.store.blocks import Stop
from arena.text import printable

T = TypeVar("T")
BYTES_PER_RECORDED_MOVE, BYTES_PER_PACKED_MOVE = 400, 16


class Workers:
    """Any number of threads may use it. No process is started until one is needed."""

    def __init__(self, limits: Limits | None = None, quiet: bool = False) -> None:
        """Unless `quiet`, what entries print in play goes to standard error afterwards."""
        self.limits, self.quiet, self.pool = limits or Limits(), quiet, Pool()

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def call(self, function: Callable[..., T], source: TreeSource, *arguments: Any) -> T:
        """`function(source, *arguments)`, which must return plain data. A worker runs it if `source.runs_code`."""
        if not source.runs_code:
            return function(source, *arguments)
        call = pickle.dumps(partial(function, source.packed(), *arguments))
        answer = self._carry_out(Order(call, _code([source]), *self.limits, seat=0))
        if isinstance(answer, Stopped):
            _, path, line = answer.words.spot or (None, source.file.path, None)
            raise InputError(f"while loading, {self._cause(answer)}", path, line)
        if isinstance(answer, InputError):
            raise answer
        return answer  # type: ignore[no-any-return]

    def play(self, matchup: Matchup, games: range, record: bool = False, halt: Halt | None = None) -> Results:
        """In the Python engine. If an entry is stopped, that game and the later ones are its errors."""
        matchup = _packed(matchup)
        call = pickle.dumps(partial(worker.play, matchup, games, record))
        code = _code(source for source, _ in matchup.contenders)
        seconds, megabytes = self.limits if code else (math.inf, math.inf)
        moves = record * len(games) * matchup.most_moves
        megabytes += (min(moves, MOVES_PER_PIECE) * BYTES_PER_RECORDED_MOVE + moves * BYTES_PER_PACKED_MOVE) / MEGABYTE
        answer = self._carry_out(Order(call, code, seconds, megabytes, seat=NONE), halt)
        if not isinstance(answer, Stopped):
            results, printed = answer
            for line in () if self.quiet else printed.splitlines():
                print(printable(line), file=sys.stderr)
            return results  # type: ignore[no-any-return]
        if not code:
            raise ChildProcessError(f"a worker failed: {self._cause(answer)}")
        stop = self._stop(matchup, games, answer)
        results = forfeited(matchup, len(games), stop.role)
        results.turns[stop.game - games.start], results.faults = stop.turn, (stop,)
        # The games before it were lost with the worker.
        before = range(games.start, stop.game)
        return _overlaid(results, self.play(matchup, before, record, halt)) if before else results

    def _carry_out(self, order: Order, halt: Halt | None = None) -> Any:
        answer = self.pool.carry_out(order, halt)
        if isinstance(answer, Stopped) and answer.how != HUNG:
            # The system may have killed the worker, or earlier orders filled it. An entry's own fault comes again.
            answer = self.pool.carry_out(order._replace(weigh=answer.how == SWELLED), halt)
        return pickle.loads(answer) if isinstance(answer, bytes) else answer

    def _stop(self, matchup: Matchup, games: range, stopped: Stopped) -> Stop:
        seats, contenders = matchup.seats(), matchup.contenders
        suspects = [number for number, seat in enumerate(seats) if contenders[seat.tree].source.runs_code]
        culprit = next(
            number for number in (stopped.words.heaviest, stopped.activity[SEAT], *suspects) if number in suspects
        )
        source = contenders[seats[culprit].tree].source
        node, path, line = (culprit == stopped.activity[SEAT] and stopped.words.spot) or ("", source.file.path, None)
        message = f"{self._cause(stopped)}; the entry's later games count as errors"
        role = ROLES[seats[culprit].is_hunter]
        return Stop(games[stopped.activity[GAME]], stopped.activity[TURN], role, source.name, node, path, line, message)

    def _cause(self, stopped: Stopped) -> str:
        return {
            HUNG: f"it ran past the time limit of {self.limits.seconds:g} s (--time-limit)",
            SWELLED: f"it took more than the memory limit of {self.limits.megabytes:,.0f} MB (--memory-limit)",
            CRASHED: f"it raised {stopped.words.raised}" if stopped.words.raised else f"it crashed ({stopped.ending})",
        }[stopped.how]


def forfeited(matchup: Matchup, games: int, role: str) -> Results:
    """Games that end at once, in this role's error."""
    results = Results.blank(matchup, games)
    results.turns[:], results.outcomes[:] = 1, Outcome.HUNTER_ERROR if role == "hunter" else Outcome.WUMPUS_ERROR
    return results


def _code(sources: Iterable[TreeSource]) -> frozenset[object]:
    """The variants of a sweep share a reading, and so a worker."""
    return frozenset(source.reading for source in sources if source.runs_code)


def _packed(matchup: Matchup) -> Matchup:
    wumpus, hunter = (
        tuple(Contender(source.packed(), blueprint) for source, blueprint in side)
        for side in (matchup.wumpus_trees, matchup.hunter_trees)
    )
    return replace(matchup, wumpus_trees=wumpus, hunter_trees=hunter)


def _overlaid(results: Results, first: Results) -> Results:
    for column in "turns", "outcomes", "captors", "capture_turns", "capture_cells":
        getattr(results, column)[: len(first.turns)] = getattr(first, column)
    return replace(
        results, visits=first.visits, fogged=first.fogged, faults=first.faults + results.faults, log=first.log
    )
