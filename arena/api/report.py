"""A run's pages, from working out what they show to writing them."""

from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from arena.explain.feedback import FeedbackFinder, recipients
from arena.explain.matchups import Matchups
from arena.explain.report import report_content
from arena.helpers import helped
from arena.progress import Progress
from arena.settings.options import all_cores
from arena.stats.totals import Totals
from arena.store.folder import RunFolder
from arena.store.manifest_file import from_json, to_json
from arena.store.reports import StoredReports
from arena.views.pages.feedback import FeedbackWriter, folder_for_helpers, page_paths, remove_other_pages
from arena.views.pages.report import write_report

Page = tuple[tuple[str, str], str]
"""A role and a name, and a path in the run's folder."""
PAGES_PER_CORE = 50
"""They take about as long as a helper takes to start."""


def write_pages(reports: StoredReports, exact: bool, each: bool) -> Path:
    if not each:
        return write_report(report_content(reports, exact), {})
    run, pages = reports.run, page_paths(recipients(reports.run.manifest))
    helpers = min(all_cores(), len(pages) // PAGES_PER_CORE) - 1
    with folder_for_helpers(run.absolute_path) as ahead:
        work = partial(_write_ahead, run.absolute_path, to_json(run.manifest), reports.tally.totals, Path(ahead))
        with helped(work, list(pages.items()), helpers):
            content = report_content(reports, exact)
            _write_each(content.matchups, pages.items(), Path(ahead))
    report = write_report(content, pages)
    remove_other_pages(run.path, pages.values())
    return report


def _write_each(matchups: Matchups, pages: Collection[Page], ahead: Path) -> None:
    find, writer = FeedbackFinder(matchups), FeedbackWriter(matchups)
    with Progress(None).bar(len(pages), "pages") as advance:
        for recipient, page in pages:
            if (ready := ahead / Path(page).name).exists():
                ready.replace(matchups.run.path / page)
            else:
                writer.write(find(*recipient), matchups.run.path / page)
            advance(1)


def _write_ahead(folder: Path, manifest: str, totals: Totals, ahead: Path, pages: Iterable[Page]) -> None:
    matchups = Matchups(StoredReports(RunFolder(folder, from_json(manifest.encode())), totals))
    find, writer = FeedbackFinder(matchups), FeedbackWriter(matchups)
    for recipient, page in pages:
        writer.write(find(*recipient), ahead / Path(page).name)
