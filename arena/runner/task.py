"""What a worker is handed: some chunks to play, or whole blocks to play and finish."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import groupby
from typing import TypeVar

import numpy as np

from arena.game.matchup import MatchupKey, Results
from arena.runner.schedule import Job
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers

T = TypeVar("T")
Finish = Callable[[range, list[MatchupKey], list[Results]], T]
"""Makes something of a block's results, which are one for each matchup."""
ROWS_PER_ENCODED_ROW = 16
FEW_GAMES = 1 << 11
"""Each NumPy call on them would cost less than handing the GIL to another worker, so it is left until the end."""
LARGEST_GRID_WITH_CELLS = 256
"""On a larger open grid, counting captures by cell would take memory for nearly every game."""

# Once glibc has freed so large an array, it keeps a block's memory for the next, rather than faulting it in again.
np.empty(31 << 20, np.uint8)


class WholeBlock:
    def __init__(self, jobs: list[Job], finish: Finish[object]) -> None:
        self.jobs, self.finish, self.effort = jobs, finish, sum(job.effort for job in jobs)
        self.most_rows = sum(job.most_rows for job in jobs) // ROWS_PER_ENCODED_ROW


Step = Job | WholeBlock


def jobs_of(task: Sequence[Step]) -> Iterator[Job]:
    return (job for step in task for job in (step.jobs if isinstance(step, WholeBlock) else [step]))


def play_task(task: Sequence[Step], workers: Workers, halt: Halt) -> list[object]:
    """An answer for each step. It ends early if an entry is stopped, since that bears on all that follows."""
    answers: list[object] = []
    for step in task:
        parts = []
        for job in jobs_of([step]):
            played, recorded = job.play(workers, halt)
            if halt[0]:
                raise CancelledError
            if len(job.chunk.games) > FEW_GAMES:
                _count_cells(job.key, played.results)
            if played.results.stops:
                return [*answers, (played, recorded)] if job is step else answers
            parts.append((job, played.results))
        answers.append(finish_block(parts, step.finish) if isinstance(step, WholeBlock) else (played, recorded))
    return answers


def finish_block(parts: list[tuple[Job, Results]], finish: Finish[T]) -> T:
    """This empties the list, so that the games are not in memory twice."""
    games = parts[0][0].block
    for job, results in parts:
        _count_cells(job.key, results)
    by_key = groupby(parts, lambda part: part[0].key)
    joined = {key: _joined([results for _, results in group]) for key, group in by_key}
    parts.clear()
    return finish(games, list(joined), list(joined.values()))


def _count_cells(key: MatchupKey, results: Results) -> None:
    """The counts are all that is kept of where hunters were caught. For many games they are quickest made at once."""
    has_cells = key.map or key.grid <= LARGEST_GRID_WITH_CELLS
    results.cell_counts = results.captures_by_cell() if has_cells else np.zeros((2, 0), np.int64)
    results.capture_cells = None


def _joined(parts: list[Results]) -> Results:
    if len(parts) == 1:
        return parts[0]
    cells, counts = np.hstack([part.captures_by_cell() for part in parts])
    cells, places = np.unique(cells, return_inverse=True)
    return Results(
        np.concatenate([part.turns for part in parts]),
        np.concatenate([part.outcomes for part in parts]),
        np.concatenate([part.captors for part in parts]),
        np.concatenate([part.capture_turns for part in parts]),
        np.sum([part.visits for part in parts], axis=0),
        tuple(fault for part in parts for fault in part.faults),
        fogged=np.sum([part.fogged for part in parts if part.fogged is not None], axis=0),
        cell_counts=np.array([cells, np.bincount(places, counts)], np.int64),
    )
