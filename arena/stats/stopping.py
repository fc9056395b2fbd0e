"""Whether a run that plays until it is sure has played enough."""

from collections.abc import Callable, Iterable

from arena.settings.manifest import Manifest
from arena.stats.differences import from_baseline
from arena.stats.looks import looks
from arena.stats.tally import PlayedGames, Tally
from arena.stats.totals import Totals


def is_sure(manifest: Manifest, totals: Totals, blocks: Callable[[], Iterable[PlayedGames]] | None = None) -> bool:
    """It doesn't wait for a comparison that errors have spoilt. With none at all, it plays on to the cap."""
    if not manifest.settings.until_sure or totals.games not in looks(manifest.settings.games):
        return False
    differences = from_baseline(Tally(manifest, totals, blocks))
    return len(differences.rows) > 0 and not (differences.verdicts.is_unclear & ~differences.is_spoilt).any()
