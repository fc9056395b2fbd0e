"""A tournament, from request to stored run."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path

from arena.progress import Progress
from arena.runner import disk
from arena.runner.chunk import Played
from arena.runner.executor import Executor, LocalExecutor
from arena.runner.lineup import Lineup
from arena.runner.pipeline import Job, in_order
from arena.runner.remainder import Remainder
from arena.runner.resume import require_resumable, run_meant
from arena.runner.schedule import Schedule
from arena.sandbox.workers import Workers
from arena.settings.options import Options
from arena.settings.request import Request
from arena.store.block_writer import write_block
from arena.store.blocks import Block, Stop
from arena.store.folder import MANIFEST, RunFolder, locked, require_no_run
from arena.store.manifest import Manifest
from arena.store.outputs import RESULTS, output_folder
from arena.text import counted

COMPILING = "Compiling the engine and the nodes. This is done once, and later runs start at once."
INTERRUPTED = "Interrupted; writing the reports so far, which Ctrl-C again skips."
HOW_TO_GO_ON = "The same command with --resume goes on from the games saved in {}."


def play_tournament(
    request: Request, progress: Progress, finish: Callable[[RunFolder], object] = lambda _: None
) -> RunFolder:
    """`finish` is called while the folder is still locked: at the end, or after Ctrl-C, which is then raised again."""
    options = request.options
    if options.out and not options.resume:
        require_no_run(options.out)
    with ExitStack() as folder_lock, ExitStack() as executors:
        workers = executors.enter_context(Workers(options.limits, quiet=True))
        local = executors.enter_context(LocalExecutor(options.workers, workers))
        lineup = Lineup(request, local)
        out = options.out or (run_meant(lineup.manifest) if options.resume else None)
        disk.require_room(out or RESULTS, lineup.settings, len(lineup.wumpuses) * len(lineup.hunters))
        executor = _cluster(options, progress, executors) if options.scheduler else local
        folder = folder_lock.enter_context(output_folder(out))
        folder_lock.enter_context(locked(folder))
        remainder = _open(folder, lineup.manifest, options, progress)
        try:
            with executors.pop_all():
                _play(lineup, remainder, executor, options, progress)
        except KeyboardInterrupt:
            progress.note(f"{INTERRUPTED} {HOW_TO_GO_ON.format(remainder.run.path)}")
            finish(remainder.run)
            raise
        except OSError:
            progress.note(HOW_TO_GO_ON.format(remainder.run.path))
            raise
        finish(remainder.run)
    return remainder.run


def _cluster(options: Options, progress: Progress, executors: ExitStack) -> Executor:
    from arena.runner.cluster import cluster_executor

    return executors.enter_context(cluster_executor(options.scheduler, options.limits, progress))


def _open(folder: Path, manifest: Manifest, options: Options, progress: Progress) -> Remainder:
    stored = RunFolder.open(folder) if options.resume and (folder / MANIFEST).exists() else None
    if stored:
        require_resumable(stored, manifest)
    else:
        require_no_run(folder)
    remainder = Remainder(run := RunFolder(folder, manifest))
    if stored:
        progress.note(f"Resuming {folder}, which holds {counted(remainder.games_kept, 'game')}.")
        if stored.manifest != manifest or remainder.games_kept < len(manifest.matchups) * manifest.settings.games:
            run.remove_reports()
    for path in remainder.damaged:
        progress.note(f"The block {path.name} is damaged, so its games are played again.")
    run.save_manifest()
    remainder.tidy()
    return remainder


def _play(lineup: Lineup, remainder: Remainder, executor: Executor, options: Options, progress: Progress) -> None:
    matchups = {key: lineup.matchup(key) for key in lineup.manifest.matchups}
    schedule = Schedule(matchups, lineup.settings, options.engine)
    for note in lineup.notes() if options.engine == "auto" else ():
        progress.note(note)
    with ExitStack() as stack:
        if schedule.compiles and not options.scheduler:
            from arena.game.compiled.cache import announcing_compilation

            stack.enter_context(announcing_compilation(lambda: progress.note(COMPILING)))
        advance = stack.enter_context(progress.bar(len(matchups) * lineup.settings.games, done=remainder.games_kept))
        played = stack.enter_context(
            closing(in_order(remainder.jobs(schedule, executor.size), executor, remainder.forfeits))
        )
        _store(remainder, played, advance, progress)


def _store(
    remainder: Remainder, played: Iterable[tuple[Job, Played]], advance: Callable[[int], object], progress: Progress
) -> None:
    run = remainder.run
    forecast = disk.Forecast(run.absolute_path, run.manifest.settings)
    for games, parts in groupby(played, lambda part: part[0].block):
        old = Block(remainder.kept[games]) if games in remainder.kept else None
        with write_block(run, games) as writer:
            if old:
                writer.copy(old, remainder.reusable(old))
            for job, chunk in parts:
                writer.add(job.key, chunk.results)
                for moves in chunk.moves():
                    writer.add_turns(job.key, moves)
                for stop in (fault for fault in chunk.results.faults if isinstance(fault, Stop)):
                    progress.note(f"{stop.tree} was stopped in game {stop.game}: {stop.message}")
                advance(len(job.chunk.games))
                if job.is_last_of_block:
                    break  # saved now, rather than when the next block's first chunk has been played
            block = writer.finish()
        for path in set(old.paths if old else ()) - set(block.paths):
            path.unlink()
        forecast.check(block)
