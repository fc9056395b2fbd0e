"""A tournament, from request to stored run."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from arena.progress import Progress
from arena.runner import disk
from arena.runner.pipeline import MissingGames, Pipeline
from arena.runner.preparation import ready_to_play
from arena.runner.resume.plan import resume
from arena.runner.resume.remainder import Remainder
from arena.runner.resume.stored_runs import accepting_what_has_played, run_meant
from arena.runner.saving import save_blocks
from arena.settings.manifest import Manifest
from arena.settings.options import Options
from arena.settings.request import Request
from arena.stats.differences import is_sure
from arena.stats.tally import Tally
from arena.stats.totals import MOST_PAIRED
from arena.store.folder import MANIFEST, PAGE, RunFolder, locked, require_no_run
from arena.store.manifest_file import to_json
from arena.store.outputs import RESULTS, output_folder
from arena.store.reports import StoredReports

MOST_GAMES_READ_AFTER_CTRL_C = 1 << 22
HOW_TO_GO_ON = "The same command with --resume goes on from the games saved in {}."
Output = Callable[[StoredReports], object]


def play_tournament(
    request: Request, progress: Progress, write_page: Output = lambda _: None, show: Output = lambda _: None
) -> StoredReports:
    """After Ctrl-C too the reports are written and shown, and it is then raised again."""
    options = request.options
    if options.resumes:
        request = accepting_what_has_played(request)
    elif options.out:
        require_no_run(options.out)
    with ExitStack() as folder_lock, ExitStack() as executors:
        manifest, pipeline = executors.enter_context(ready_to_play(request, progress))
        out = options.out or (run_meant(manifest, options.update) if options.resumes else None)
        disk.require_room(out or RESULTS, manifest.settings, pipeline)
        folder = folder_lock.enter_context(output_folder(out))
        folder_lock.enter_context(locked(folder))
        writer = RunWriter(folder, manifest, options, pipeline, progress, write_page)
        try:
            with executors.pop_all():
                writer.play()
        except KeyboardInterrupt:
            progress.note(f"Interrupted. {HOW_TO_GO_ON.format(folder)}")
            if writer.has_quick_reports:
                if options.report:
                    progress.note(f"Writing {PAGE} for those games. Ctrl-C again skips it.")
                show(writer.write_reports(options.report))
            raise
        except OSError:
            progress.note(HOW_TO_GO_ON.format(folder))
            raise
        # Shown last, because printing ends the command if its reader has gone, as `head` does.
        show(reports := writer.write_reports(writer.wants_page))
    return reports


class RunWriter:
    """One command's work on a run's folder. At any moment, `_run` and `_totals` are what counts of the run."""

    def __init__(
        self,
        folder: Path,
        wanted: Manifest,
        options: Options,
        pipeline: Pipeline,
        progress: Progress,
        write_page: Output,
    ) -> None:
        self._progress, self._write_page = progress, write_page
        stored = RunFolder.open(folder) if options.resumes and (folder / MANIFEST).exists() else None
        if stored:
            self._remainder, standing = resume(stored, wanted, options.update, pipeline, progress)
        else:
            require_no_run(folder)
            self._remainder, standing = Remainder(wanted, []), wanted
        whole = self._remainder.manifest
        self._pipeline = Pipeline(pipeline.schedule, pipeline.executor, self._remainder.forfeits())
        self._pipeline.schedule.settings = whole.settings  # with the stored run's `record`
        self._run, self._whole = RunFolder(folder, standing), RunFolder(folder, whole)
        self._written: StoredReports | None = None
        self._has_other_matchups = stored is not None and stored.manifest.stored_keys != whole.stored_keys
        is_done = stored and stored.games_played == whole.settings.games and to_json(stored.manifest) == to_json(whole)
        self.wants_page = options.report or (not is_done and (folder / PAGE).exists())
        self._run.save_manifest()
        self._remainder.tidy(self._run.absolute_path)
        self._totals = Tally.read(self._run).totals

    def play(self) -> None:
        remainder, whole = self._remainder, self._whole
        games, keys = whole.manifest.settings.games, whole.manifest.matchups
        if self._has_other_matchups:
            self.write_reports(self.wants_page)  # now, so that even after a kill they say who is unfinished
        with self._progress.bar(len(keys) * games, done=remainder.games_kept) as advance:
            for _ in save_blocks(whole, remainder.behind, self._pipeline, advance, self._progress):
                pass
            if remainder.behind or self._run.manifest is not whole.manifest:
                totals = Tally.read(whole).totals
                whole.save_manifest()
                self._run, self._totals = whole, totals
            rest = [MissingGames(range(remainder.reached, games), keys)]
            with closing(save_blocks(whole, rest, self._pipeline, advance, self._progress)) as blocks:
                while not is_sure(whole.manifest, self._totals, whole.blocks) and (block := next(blocks, None)):
                    self._totals += block
        if self._totals.games < games:  # it is sure, and so complete
            self._run, self._written = RunFolder(whole.path, whole.manifest.ending_at(self._totals.games)), None
            self._run.save_manifest()

    @property
    def has_quick_reports(self) -> bool:
        """With very many matchups, pairing them means reading every game again."""
        matchups = len(self._run.manifest.matchups)
        return matchups <= MOST_PAIRED or matchups * self._totals.games <= MOST_GAMES_READ_AFTER_CTRL_C

    def write_reports(self, with_page: bool) -> StoredReports:
        if self._written is None or self._written.tally.totals is not self._totals:
            # Ctrl-C may have come between saving a block and counting it.
            reports = StoredReports(self._run, self._totals if self._totals.games == self._run.games_played else None)
            reports.write()
            if with_page:
                self._write_page(reports)
            self._written = reports
        return self._written
