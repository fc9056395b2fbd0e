"""A tournament, from request to stored run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.runner import schedule
from arena.runner.chunk import Chunk, Played, play_chunk
from arena.runner.lineup import Lineup
from arena.runner.progress import Progress
from arena.settings.request import Request
from arena.store.blocks import write_block
from arena.store.folder import RunFolder, require_free
from arena.store.manifest import MatchupKey

CHUNKS_AHEAD_PER_WORKER = 3
COMPILING = "Compiling the engine and the nodes. This is done once, and later runs start at once."


class Job(NamedTuple):
    block: range
    key: MatchupKey
    chunk: Chunk


def play_tournament(request: Request, progress: Progress) -> RunFolder:
    options = request.options
    if options.out:
        require_free(options.out)
    lineup = Lineup(request)
    for note in lineup.notes() if options.engine == "auto" else ():
        progress.note(note)
    run = RunFolder.create(options.out, lineup.manifest)
    halt = np.zeros(1, np.bool_)
    with ExitStack() as stack:
        if options.engine == "auto":
            from arena.game.compiled.cache import announcing_compilation

            stack.enter_context(announcing_compilation(lambda: progress.note(COMPILING)))
        advance = stack.enter_context(progress.bar(len(run.manifest.matchups) * request.settings.games))
        threads = ThreadPoolExecutor(options.workers)
        stack.callback(threads.shutdown, cancel_futures=True)
        stack.callback(halt.fill, True)
        jobs = _jobs(lineup, options.engine)
        played = _in_order(jobs, lambda chunk: threads.submit(play_chunk, chunk, halt), options.workers)
        _store(run, played, advance)
    return run


def _jobs(lineup: Lineup, engine: str) -> Iterator[Job]:
    matchups = {key: lineup.matchup(key) for key in lineup.manifest.matchups}
    compiled = {key: engine == "auto" and matchup.is_compiled for key, matchup in matchups.items()}
    sizes = schedule.COMPILED if all(compiled.values()) else schedule.PYTHON
    rows_per_game = sum(matchup.hunters for matchup in matchups.values())
    for block in schedule.blocks(range(lineup.settings.games), rows_per_game, sizes):
        for key, matchup in matchups.items():
            for games, record in schedule.chunks(matchup, block, lineup.settings.recorded_games, compiled[key]):
                yield Job(block, key, Chunk(matchup, games, record, compiled[key]))


def _in_order(
    jobs: Iterable[Job], submit: Callable[[Chunk], Future[Played]], workers: int
) -> Iterator[tuple[Job, Played]]:
    """Only a few chunks are ahead of the one awaited, which is what bounds memory."""
    pending: deque[tuple[Job, Future[Played]]] = deque()
    for job in jobs:
        pending.append((job, submit(job.chunk)))
        if len(pending) > CHUNKS_AHEAD_PER_WORKER * workers:
            done, future = pending.popleft()
            yield done, future.result()
    while pending:
        done, future = pending.popleft()
        yield done, future.result()


def _store(run: RunFolder, played: Iterable[tuple[Job, Played]], advance: Callable[[int], object]) -> None:
    for block, parts in groupby(played, lambda part: part[0].block):
        with write_block(run.path, block) as writer:
            for job, (results, moves) in parts:
                writer.add(job.key, results)
                if moves is not None:
                    writer.add_turns(job.key, moves)
                advance(len(job.chunk.games))
