"""A run's pages, from working out what they show to writing them."""

from pathlib import Path

from arena.explain.feedback import feedback, recipients
from arena.explain.report import report_content
from arena.progress import Progress
from arena.store.reports import StoredReports
from arena.views.pages.feedback import FeedbackFolder
from arena.views.pages.report import write_report


def write_pages(reports: StoredReports, exact: bool, each: bool) -> Path:
    content = report_content(reports, exact)
    if not each:
        return write_report(content, {})
    folder = FeedbackFolder(content.matchups, recipients(reports.run.manifest))
    with Progress(None).bar(len(folder.pages), "pages") as advance:
        for own in feedback(content.matchups):
            folder.write(own)
            advance(1)
    return write_report(content, folder.pages)
