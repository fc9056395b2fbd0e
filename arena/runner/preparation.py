"""What every tournament needs before its first game: checked entries, a schedule, and someone to play."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from arena.board.board import Board
from arena.board.walled import Walled, require_memory
from arena.game.matchup import Matchup
from arena.game.needs import pair_tables
from arena.progress import Progress
from arena.runner.executor import Executor, LocalExecutor
from arena.runner.lineup import Lineup
from arena.runner.pipeline import Pipeline
from arena.runner.schedule import Schedule
from arena.runner.slow_entries import SlowEntries
from arena.sandbox.workers import Workers
from arena.settings.manifest import Manifest
from arena.settings.request import Request

COMPILING = "Compiling the engine and the nodes. This is done once, and later runs start at once."
CELLS_SLOW_TO_MEASURE = 10_000


@contextmanager
def ready_to_play(request: Request, progress: Progress) -> Iterator[tuple[Manifest, Pipeline]]:
    """Leaving it ends the workers."""
    options = request.options
    with ExitStack() as stack:
        workers = stack.enter_context(Workers(options.limits, quiet=True))
        local = stack.enter_context(LocalExecutor(options.workers, workers))
        lineup = Lineup(request, local)
        workers.on_slow = SlowEntries(lineup.manifest, options.workers, progress)
        matchups = {key: lineup.matchup(key) for key in lineup.manifest.matchups}
        schedule = Schedule(matchups, lineup.settings, options.engine)
        _check_maps(matchups.values(), options.engine, progress)
        for note in lineup.notes(compiling=options.engine == "auto"):
            progress.note(note)
        executor: Executor = local
        if options.scheduler:
            from arena.runner.cluster import cluster_executor

            executor = stack.enter_context(cluster_executor(options.scheduler, options.limits, progress))
        elif compiled := [matchup for key, matchup in matchups.items() if schedule.is_compiled[key]]:
            from arena.game.compiled.ahead import compiling_ahead
            from arena.game.compiled.cache import announcing_compilation

            stack.enter_context(announcing_compilation(lambda: progress.note(COMPILING)))
            with compiling_ahead(compiled, options.workers) as own_share:
                local.submit(own_share).result()
        yield lineup.manifest, Pipeline(schedule, executor)


def _check_maps(matchups: Iterable[Matchup], engine: str, progress: Progress) -> None:
    tables: dict[Board, set[str]] = defaultdict(set)
    for matchup in matchups:
        tables[matchup.board] |= pair_tables(matchup, compiled=engine == "auto" and matchup.is_compiled)
    for board, names in tables.items():
        require_memory(board, names)
        is_built = not isinstance(board, Walled) or all(board.table_path(name).exists() for name in names)
        if board.floor_count >= CELLS_SLOW_TO_MEASURE and not is_built:
            progress.note(f"Measuring every walk on {board}. This is done once, and can take a minute.")
