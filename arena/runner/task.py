"""What a worker is handed: some chunks to play, or whole blocks to play and finish."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arena.game.matchup import MatchupKey, Results
from arena.runner.schedule import Job
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers

T = TypeVar("T")
Finish = Callable[[range, list[MatchupKey], list[Results]], T]
"""Makes something of a block's results, which are one for each matchup."""
ROWS_PER_ENCODED_ROW = 8
LARGEST_GRID_WITH_CELLS = 256
"""On a larger open grid, counting captures by cell would take memory for nearly every game."""


class WholeBlock(NamedTuple):
    jobs: list[Job]
    finish: Finish[Any]

    @property
    def effort(self) -> int:
        return sum(job.effort for job in self.jobs)

    @property
    def most_rows(self) -> int:
        return sum(job.most_rows for job in self.jobs) // ROWS_PER_ENCODED_ROW


Step = Job | WholeBlock


def jobs_of(task: Sequence[Step]) -> Iterator[Job]:
    return (job for step in task for job in (step.jobs if isinstance(step, WholeBlock) else [step]))


def play_task(task: Sequence[Step], workers: Workers, halt: Halt) -> list[Any]:
    """An answer for each step. It ends early if an entry is stopped, since that bears on all that follows."""
    answers: list[Any] = []
    for step in task:
        parts = []
        for job in jobs_of([step]):
            played, recorded = job.play(workers, halt)
            if halt[0]:
                raise CancelledError
            if played.results.stops:
                return [*answers, (played, recorded)] if job is step else answers
            parts.append((job, played.results))
        answers.append(finish_block(parts, step.finish) if isinstance(step, WholeBlock) else (played, recorded))
    return answers


def finish_block(parts: list[tuple[Job, Results]], finish: Finish[T]) -> T:
    """This empties the list, so that the games are not in memory twice."""
    games, joined = parts[0][0].block, {}
    for key, group in groupby(parts, lambda part: part[0].key):
        joined[key] = _joined(key, [results for _, results in group])
    parts.clear()
    return finish(games, list(joined), list(joined.values()))


def _joined(key: MatchupKey, parts: list[Results]) -> Results:
    """With the captures counted by cell, which is all that is kept of where they were."""
    whole = parts[0]
    if len(parts) > 1:
        rows = ("turns", "outcomes", "captors", "capture_turns", "capture_cells")
        whole = Results(
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in rows},
            **{name: sum(getattr(part, name) for part in parts) for name in ("visits", "fogged")},
            faults=tuple(fault for part in parts for fault in part.faults),
        )
    has_cells = key.map or key.grid <= LARGEST_GRID_WITH_CELLS
    whole.cell_counts = whole.captures_by_cell() if has_cells else np.zeros((2, 0), np.int64)
    return whole
