"""A request may add to a stored run, but loses no finished game unless it says `update`."""

from collections.abc import Iterable

from arena.errors import InputError
from arena.progress import Progress
from arena.runner.pipeline import Pipeline
from arena.runner.resume.changes import Changes
from arena.runner.resume.drift import drifted_entries
from arena.runner.resume.remainder import Remainder, saved_files
from arena.settings.manifest import Manifest
from arena.store.folder import RunFolder
from arena.text import counted

MOST_CHANGES_SHOWN = 5
HOW_TO_UPDATE = "Add --update to play again what has changed and drop what has gone, or put that back"


def resume(
    stored: RunFolder, wanted: Manifest, update: bool, pipeline: Pipeline, progress: Progress
) -> tuple[Remainder, Manifest]:
    """What is left to play, and the run as it stands meanwhile. Nothing is written."""
    saved, damaged = saved_files(stored)
    if not saved:
        return Remainder(wanted, []), wanted
    changes = Changes(stored.manifest, wanted)
    ids = {id for keys in {file.keys for file in saved} for key in keys for id in key[:2]}

    def checked() -> Remainder:
        _refuse(stored, changes.conflicts())
        _refuse(stored, () if update else changes.losses(), HOW_TO_UPDATE)
        return Remainder(changes.whole(ids), saved)

    if (remainder := checked()).reached > wanted.settings.games:
        _refuse(
            stored, [f"{remainder.reached:,} games have been played, and games is now only {wanted.settings.games:,}"]
        )
    if drifted := drifted_entries(remainder, pipeline):
        for role, name in drifted:
            changes.note_drift(role, name)
        remainder = checked()
    progress.note(f"Resuming {stored.path}, which holds {counted(remainder.games_kept, 'game')}.")
    for loss in changes.losses():
        progress.note(f"Updating: {loss}.")
    for path in damaged:
        progress.note(f"The file {path.name} is damaged, so its games are played again.")
    return remainder, changes.standing(remainder.manifest)


def _refuse(run: RunFolder, reasons: Iterable[str], advice: str = "Put that back, or start a new run") -> None:
    if found := list(reasons):
        more = f"; and {len(found) - MOST_CHANGES_SHOWN:,} more" if len(found) > MOST_CHANGES_SHOWN else ""
        raise InputError(
            f"can't resume this run: {'; '.join(found[:MOST_CHANGES_SHOWN])}{more}. {advice}", str(run.path)
        )
