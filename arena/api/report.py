"""A run's pages, from working out what they show to writing them."""

from collections.abc import Iterator, Sequence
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
from arena.views.pages.feedback import FeedbackWriter, clear_pages, page_paths, remove_drafts
from arena.views.pages.report import write_report

Pages = Sequence[tuple[tuple[str, str], str]]
"""For each role and name, a path in the run's folder."""
PAGES_PER_CORE = 50
"""They take about as long as a helper takes to start."""


def write_pages(reports: StoredReports, exact: bool, each: bool) -> Path:
    if not each:
        return write_report(report_content(reports, exact), {})
    run, pages = reports.run, page_paths(recipients(reports.run.manifest))
    clear_pages(run.path, pages.values())
    work = partial(_help, run.absolute_path, to_json(run.manifest), reports.tally.totals)
    with helped(work, list(pages.items()), min(all_cores(), len(pages) // PAGES_PER_CORE) - 1):
        content = report_content(reports, exact)
        page = write_report(content, pages)
        with Progress(None).bar(len(pages), "pages") as advance:
            for _ in _write_missing(content.matchups, list(pages.items())):
                advance(1)
    remove_drafts(run.path)
    return page


def _write_missing(matchups: Matchups, pages: Pages) -> Iterator[Path]:
    find, writer = FeedbackFinder(matchups), FeedbackWriter(matchups)
    for recipient, page in pages:
        if not (path := matchups.run.path / page).exists():
            writer.write(find(*recipient), path)
        yield path


def _help(folder: Path, manifest: str, totals: Totals, pages: Pages) -> None:
    reports = StoredReports(RunFolder(folder, from_json(manifest.encode())), totals)
    list(_write_missing(Matchups(reports), pages))
