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
from arena.game.log import MOVES_PER_PIECE, LogOption
from arena.game.matchup import GAME, NONE, ROLES, SEAT, TURN, Contender, Matchup, Results, Stop
from arena.sandbox import worker
from arena.sandbox.pace import DECISIONS_PER_BUILD, Slow
from arena.sandbox.pool import Halt, Pool
from arena.sandbox.supervisor import HUNG, MEGABYTE, OUT_OF_MEMORY, SLOW, Order, Stopped
from arena.settings.options import Limits
from arena.text import printable
from arena.usercode.patches import refuse_earlier_patches

T = TypeVar("T")
BYTES_PER_RECORDED_MOVE, BYTES_PER_PACKED_MOVE = 400, 16


class Workers:
    """Any number of threads may use it. No process is started until one is needed."""

    def __init__(self, limits: Limits | None = None, quiet: bool = False) -> None:
        """Unless `quiet`, what entries print in play goes to standard error afterwards."""
        self.limits, self.quiet, self.pool = limits or Limits(), quiet, Pool()
        self.on_slow: Callable[[Matchup, str, float, float], object] = lambda *_: None
        """Hears of a slow tree that is not stopped: the matchup, its role, and the seconds a decision and a game."""
        refuse_earlier_patches()

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def call(self, function: Callable[..., T], source: TreeSource, *arguments: Any) -> T:
        """`function(source, *arguments)`, which must return plain data. A worker runs it if `source.runs_code`."""
        if not source.runs_code:
            return function(source, *arguments)
        call = pickle.dumps(partial(function, source.packed(), *arguments))
        answer = self._carry_out(Order(call, _code([source]), self.limits.seconds, self.limits.megabytes, seat=0))
        if isinstance(answer, Stopped):
            _, path, line = answer.report.method or (None, source.file.path, None)
            raise InputError(f"while loading, {self._cause(answer)}", path, line)
        if isinstance(answer, InputError):
            raise answer
        return answer  # type: ignore[no-any-return]

    def play(
        self, matchup: Matchup, games: range, record: LogOption = False, halt: Halt | None = None, paced: bool = True
    ) -> Results:
        """In the Python engine. If an entry is stopped, that game and the later ones are its errors."""
        matchup, mean_seconds = _packed(matchup), self.limits.mean_milliseconds / 1000 if paced else math.inf

        def tell(slow: Slow) -> None:
            self.on_slow(matchup, ROLES[slow.seat >= matchup.wumpuses], slow.seconds_each, slow.seconds_per_game)

        call = pickle.dumps(partial(worker.play, matchup, games, record))
        sources = [matchup.contenders[seat.tree].source for seat in matchup.seats()]
        code = _code(sources)
        seconds, megabytes = (self.limits.seconds, self.limits.megabytes) if code else (math.inf, math.inf)
        moves = bool(record) * len(games) * matchup.most_moves
        megabytes += (min(moves, MOVES_PER_PIECE) * BYTES_PER_RECORDED_MOVE + moves * BYTES_PER_PACKED_MOVE) / MEGABYTE
        trees = tuple((source.name, source.reading) if source.runs_code else None for source in sources)
        in_folders = frozenset(tree for tree, source in zip(trees, sources, strict=True) if source.in_folder)
        order = Order(call, code, seconds, megabytes, NONE, False, trees, mean_seconds, in_folders)
        answer = self._carry_out(order, halt, tell)
        if not isinstance(answer, Stopped):
            results, printed = answer
            for line in () if self.quiet else printed.splitlines():
                print(printable(line), file=sys.stderr)
            return results  # type: ignore[no-any-return]
        if not code:
            raise ChildProcessError(f"a worker failed: {self._cause(answer)}")
        stop = self._stop(matchup, games, answer)
        results = Results.forfeited(matchup, len(games), stop.role)
        results.turns[stop.game - games.start], results.faults = stop.turn, (stop,)
        # The games before it were lost with the worker.
        before = range(games.start, stop.game)
        return _overlaid(results, self.play(matchup, before, record, halt, paced=False)) if before else results

    def _carry_out(
        self, order: Order, halt: Halt | None = None, on_slow: Callable[[Slow], object] = lambda _: None
    ) -> Any:
        answer = self.pool.carry_out(order, halt, on_slow)
        if isinstance(answer, Stopped) and answer.how not in (HUNG, SLOW):
            # The system may have killed the worker, or earlier orders filled it. An entry's own fault comes again.
            inspect = answer.how == OUT_OF_MEMORY or bool(answer.report.cause)
            answer = self.pool.carry_out(order._replace(inspect=inspect, mean_seconds=math.inf), halt, on_slow)
        return pickle.loads(answer) if isinstance(answer, bytes) else answer

    def _stop(self, matchup: Matchup, games: range, stopped: Stopped) -> Stop:
        seats, contenders = matchup.seats(), matchup.contenders
        suspects = [number for number, seat in enumerate(seats) if contenders[seat.tree].source.runs_code]
        culprit = next(
            number for number in (stopped.report.heaviest, stopped.activity[SEAT], *suspects) if number in suspects
        )
        source = contenders[seats[culprit].tree].source
        node, path, line = (culprit == stopped.activity[SEAT] and stopped.report.method) or ("", source.file.path, None)
        message = f"{self._cause(stopped)}; the entry's later games count as errors"
        role = ROLES[seats[culprit].is_hunter]
        return Stop(
            games[stopped.activity[GAME]], max(1, stopped.activity[TURN]), role, source.name, node, path, line, message
        )

    def _cause(self, stopped: Stopped) -> str:
        if stopped.how == HUNG:
            return f"it ran past the time limit of {self.limits.seconds:g} s (--time-limit)"
        if stopped.how == OUT_OF_MEMORY:
            return f"it took more than the memory limit of {self.limits.megabytes:,.0f} MB (--memory-limit)"
        if slow := stopped.slow:
            what, times = ("builds", DECISIONS_PER_BUILD) if slow.is_building else ("decisions", 1)
            mean, limit = slow.seconds_each * 1000, self.limits.mean_milliseconds * times
            return f"its {what} averaged {mean:,.1f} ms, over the limit of {limit:g} ms (--decision-limit)"
        return stopped.report.cause or f"it crashed ({stopped.ending})"


def _code(sources: Iterable[TreeSource]) -> frozenset[object]:
    """The variants of a sweep share a reading, and so a worker."""
    return frozenset(source.reading for source in sources if source.runs_code)


def _packed(matchup: Matchup) -> Matchup:
    wumpus, hunter = (
        tuple(Contender(source.packed(), blueprint.without_tables()) for source, blueprint in side)
        for side in (matchup.wumpus_trees, matchup.hunter_trees)
    )
    return replace(matchup, wumpus_trees=wumpus, hunter_trees=hunter)


def _overlaid(results: Results, first: Results) -> Results:
    for column in "turns", "outcomes", "captors", "capture_turns", "capture_cells":
        getattr(results, column)[: len(first.turns)] = getattr(first, column)
    return replace(
        results, visits=first.visits, fogged=first.fogged, faults=first.faults + results.faults, log=first.log
    )
