"""A page for each entry, to be handed to its author."""

import hashlib
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.explain.feedback import Feedback
from arena.explain.matchups import Matchups
from arena.stats.wording import common_decimals
from arena.views.pages.replay import replay_view
from arena.views.pages.results import RESULTS
from arena.views.pages.tree import inline_svg

FOLDER, AHEAD = "each", ".ahead-"
SIGNATURE = '<p class="eyebrow">Feedback on one entry</p>'
LONGEST_STEM, MOST_ROWS = 50, 200
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com.|lpt.)(\..*)?", re.IGNORECASE)


class FeedbackWriter:
    def __init__(self, matchups: Matchups) -> None:
        self._matchups, leaderboard = matchups, matchups.reports.leaderboard.dropna(subset="mean_turns")
        self._baseline = leaderboard[leaderboard["wumpus"] == matchups.reports.baseline]

    def write(self, own: Feedback, path: Path) -> None:
        name, reports, rows = own.entry.name, self._matchups.reports, own.rows[:MOST_ROWS]
        is_compared = own.role == "wumpus" and name != reports.baseline and len(self._baseline)
        RESULTS.write_page(
            path,
            "feedback.html",
            title=name,
            own=own,
            baseline=self._baseline.iloc[0] if is_compared else None,
            reports=reports,
            settings=self._matchups.settings,
            rows=rows,
            decimals=common_decimals(rows),
            trees=[(name, drawing, inline_svg(drawing)) for drawing in own.trees],
            games=[(why, replay_view(episode, [own.role]), command) for why, episode, command in own.games],
        )


def folder_for_helpers(run: Path) -> AbstractContextManager[str]:
    """A new and hidden one, so that no page is replaced until its successor is whole. A killed command's is removed."""
    (run / FOLDER).mkdir(exist_ok=True)
    for left in (run / FOLDER).glob(f"{AHEAD}*"):
        shutil.rmtree(left, ignore_errors=True)
    return TemporaryDirectory(prefix=AHEAD, dir=run / FOLDER)


def remove_other_pages(run: Path, kept: Iterable[str]) -> None:
    """Those of entries that are no longer in the run."""
    for old in set((run / FOLDER).glob("*.html")) - {run / page for page in kept}:
        if old.is_file() and SIGNATURE.encode() in old.read_bytes():
            old.unlink()


def page_paths(recipients: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """By role and name, a path in the run's folder. Names that a file system would confuse or refuse get a hash."""
    stems = {(role, name): _stem(name if role == "wumpus" else f"hunter {name}") for role, name in recipients}
    uses = Counter(map(_folded, stems.values()))
    for key, stem in stems.items():
        if uses[_folded(stem)] > 1 or WINDOWS_DEVICES.fullmatch(stem):
            stems[key] = f"{stem.replace('.', '-')}~{hashlib.sha256(ascii(key).encode()).hexdigest()[:10]}"
    return {key: f"{FOLDER}/{stem}.html" for key, stem in stems.items()}


def _stem(name: str) -> str:
    return re.sub(r"[^\w.=]+", "-", unicodedata.normalize("NFC", name))[:LONGEST_STEM].strip("-.") or "entry"


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFKC", stem).upper().casefold()
