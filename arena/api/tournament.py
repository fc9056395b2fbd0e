"""`arena.tournament` and `arena.evaluate`."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from arena.api.run import Run
from arena.errors import InputError
from arena.garbage import seldom_collecting
from arena.progress import Progress
from arena.runner.evaluate import play_in_memory
from arena.runner.tournament import play_tournament
from arena.settings.request import Request, make_request
from arena.stats.gate import objections
from arena.stats.reports import Reports
from arena.store.reports import StoredReports
from arena.text import printable


@seldom_collecting()
def tournament(config: str | os.PathLike[str] | None = None, *, progress: bool | None = None, **settings: Any) -> Run:
    """Play every Wumpus × hunter × grid × teams, store the run in a new folder, and return it.

    What is played: `wumpuses`, `hunters`, `nodes`, `grids`, `maps`, `teams`, `games`, `seed`, `max_turns`, `hold`,
    `fog`, `start`, `baseline`, `record`, `until_sure` and `margin`. How: `workers`, `engine`, `out`, `resume`,
    `update`, `report`, `scheduler` (an address or a Dask client), `python`, `time_limit`, `memory_limit` and
    `decision_limit`. These override `config`, which is a file or a built-in config's name. Bad input raises
    `InputError` before any game is played. An `expect` that is not met raises `AssertionError`, once the run is stored.
    """
    request = make_request(config, **settings)
    run = run_request(request, Progress(progress))
    _require_expected(run.reports, request)
    return run


@seldom_collecting()
def evaluate(
    config: str | os.PathLike[str] | None = None, *, progress: bool | None = None, **settings: Any
) -> pd.DataFrame:
    """The `summary` that `tournament` would give, with nothing written. Each entry that fails gets a warning."""
    for keyword in filter(settings.get, ("out", "resume", "update", "report")):
        raise InputError(f"evaluate writes nothing, so it has no use for {keyword}; call arena.tournament")
    request = make_request(config, **settings)
    reports = play_in_memory(request, Progress(progress), paired=False)
    for failure in reports.failures:
        warnings.warn(printable(f"{failure.entry}: {failure.reason}"), stacklevel=3)  # past the decorator
    _require_expected(reports, request)
    return reports.summary


def _require_expected(reports: Reports, request: Request) -> None:
    if request.options.expect and (reasons := objections(reports, request.options.expect)):
        raise AssertionError("\n".join(map(printable, reasons)))


def run_request(
    request: Request,
    progress: Progress,
    show: Callable[[StoredReports], object] = lambda _: None,
    say: Callable[[str], object] | None = None,
) -> Run:
    """The reports are written, and given to `show`, after Ctrl-C too."""
    page: Path | None = None

    def write_page(reports: StoredReports) -> None:
        nonlocal page
        page = Run(reports.run, reports=reports).report()

    def show_all(reports: StoredReports) -> None:
        show(reports)
        if page:
            (say or progress.note)(f"Report: {page}")

    reports = play_tournament(request, progress, write_page, show_all)
    run = Run(reports.run, trusted=True, reports=reports)
    if say is None and run.folder.has_cut_its_recording:
        progress.note(run.folder.what_was_recorded())
    return run
