"""Keeps an executor busy, and gives back what it plays in the order asked for. Only a few tasks wait in memory.

One worker plays and finishes a whole block, so that the caller has next to nothing to do. Where that would leave
others idle, or the block has moves to record or Python to wait for, its chunks are shared out and finished here.
"""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from arena.game.matchup import ROLES, MatchupKey, Results
from arena.runner.chunk import Played
from arena.runner.executor import Executor, Ticket
from arena.runner.schedule import Job, Schedule
from arena.runner.task import Finish, Step, WholeBlock, finish_block, jobs_of, play_task

T = TypeVar("T")
Pending = deque[tuple[Sequence[Step], Ticket[list[Any]] | None]]

TASK_ROWS = 1 << 20
# For each worker. Small tasks may run further ahead, so that one slow entry doesn't leave the other workers idle.
MOST_AHEAD = 128
ROWS_AHEAD = {3: 1 << 19, 1: 1 << 22}
"""The rows that waiting tasks may hold, once there are more than 3 of them, or more than 1."""


class MissingGames(NamedTuple):
    """Games that are still to be played."""

    games: range
    keys: Sequence[MatchupKey]
    is_one_block: bool = False


class Forfeits(dict[tuple[str, str], int]):
    """For each stopped entry, by role and name: the first game of the block in which it was stopped."""

    def add(self, role: str, key: MatchupKey, block: range) -> None:
        entry = role, getattr(key, role)
        self[entry] = min(block.start, self.get(entry, block.start))

    def involves(self, key: MatchupKey) -> bool:
        return any((role, getattr(key, role)) in self for role in ROLES)

    def role_in(self, job: Job) -> str | None:
        since = (self.get((role, getattr(job.key, role)), math.inf) for role in ROLES)
        return next((role for role, start in zip(ROLES, since, strict=True) if start <= job.block.start), None)


@dataclass
class Pipeline:
    schedule: Schedule
    executor: Executor
    forfeits: Forfeits = field(default_factory=Forfeits)

    def blocks(
        self,
        missing: Sequence[MissingGames],
        finish: Finish[T],
        finish_here: Finish[T] | None = None,
        watch: Callable[[Job, Played, int], object] = lambda *_: None,
    ) -> Generator[T, None, None]:
        """What `finish`, which must be plain data, makes of each block. Closing this calls off the rest.

        For a block that is shared out, `watch` sees each chunk and how many games it recorded, then `finish_here`
        is used if it is given.
        """
        parts: list[tuple[Job, Results]] = []
        with closing(self._answers(self._tasks(missing, finish))) as answers:
            for step, answer in answers:
                if isinstance(step, WholeBlock):
                    yield answer
                    continue
                watch(step, *answer)
                parts.append((step, replace(answer[0].results, log=None)))
                if step.is_last:
                    yield finish_block(parts, finish_here or finish)

    def results(self, jobs: Sequence[Job]) -> list[Results]:
        """For a few games that are not to be kept."""
        return [played.results for _, (played, _) in self._answers([job] for job in jobs)]

    def _tasks(self, missing: Sequence[MissingGames], finish: Finish[object]) -> Iterator[Sequence[Step]]:
        """They get smaller towards the end, so that the workers finish together."""
        left, workers = sum(self.schedule.effort(len(each.games), each.keys) for each in missing), self.executor.size
        task: list[Step] = []
        effort = rows = 0
        for games, keys, is_one_block in missing:
            for block in [games] if is_one_block else self.schedule.blocks(games):
                jobs, share = self.schedule.jobs(block, keys, workers), left // self.executor.size
                whole = WholeBlock(jobs, finish)
                steps: Sequence[Step] = [whole] if whole.effort <= share and self._is_plain(whole) else jobs
                for step in steps:
                    is_alone = step is not whole and not self._is_plain(step)
                    if task and (is_alone or effort >= min(self.executor.task_effort, share // 2) or rows >= TASK_ROWS):
                        yield task
                        task, effort, rows = [], 0, 0
                    task.append(step)
                    effort, rows = effort + step.effort, rows + (TASK_ROWS if is_alone else step.most_rows)
                left -= whole.effort
        if task:
            yield task

    def _answers(self, tasks: Iterable[Sequence[Step]]) -> Generator[tuple[Step, Any], None, None]:
        pending: Pending = deque()
        rows = 0
        try:
            for task in tasks:
                ticket = None if self._has_forfeit(task) else self.executor.start(partial(play_task, task))
                pending.append((task, ticket))
                rows += sum(step.most_rows for step in task)
                while _is_full(len(pending), rows, self.executor.size):
                    rows -= sum(step.most_rows for step in pending[0][0])
                    yield from self._take_first(pending)
            while pending:
                yield from self._take_first(pending)
        finally:
            for _, ticket in reversed(pending):
                if ticket:
                    ticket.cancel()

    def _take_first(self, pending: Pending) -> Iterator[tuple[Step, Any]]:
        """Every job after a stop is forfeited, even one already played, so no row depends on who was quicker."""
        task, ticket = pending[0]
        answers = ticket.result() if ticket and not self._has_forfeit(task) else []
        pending.popleft()
        for step, answer in zip(task, answers, strict=False):
            if isinstance(step, Job) and (found := answer[0].results.stops):
                self.forfeits.add(found[0].role, step.key, step.block)
                for later, ticket in reversed(pending):
                    if ticket and self._has_forfeit(later):
                        ticket.cancel()
            yield step, answer
        rest = list(jobs_of(task[len(answers) :]))
        if len(rest) == 1 and (role := self.forfeits.role_in(job := rest[0])):
            games = len(job.chunk.games)
            yield job, (Played(Results.forfeited(job.chunk.matchup, games, role)), bool(job.chunk.record) * games)
        elif rest:
            yield from self._answers([job] for job in rest)

    def _has_forfeit(self, task: Sequence[Step]) -> bool:
        return bool(self.forfeits) and any(map(self.forfeits.role_in, jobs_of(task)))

    def _is_plain(self, step: Step) -> bool:
        return all(job.is_plain for job in jobs_of([step])) and not self._has_forfeit([step])


def _is_full(tasks: int, rows: int, workers: int) -> bool:
    too_large = (tasks > few * workers and rows > most * workers for few, most in ROWS_AHEAD.items())
    return tasks > MOST_AHEAD * workers or any(too_large)
