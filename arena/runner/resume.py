"""Going on with a stored run. A request may add to it, but loses no finished game unless it says `update`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.entries.tree import Entry, TreeSource
from arena.errors import InputError
from arena.game.matchup import ROLES
from arena.progress import Progress
from arena.runner.changes import Changes
from arena.runner.drift import drifted_entries
from arena.runner.pipeline import Pipeline
from arena.runner.remainder import Remainder, saved_files
from arena.settings.manifest import Manifest
from arena.settings.request import Request
from arena.store.folder import MANIFEST, RunFolder
from arena.store.outputs import RESULTS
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


def accepting_what_has_played(request: Request) -> Request:
    """An earlier release let an overridden `getAction` pass, and a run of such an entry must still resume."""
    if not any(tree.runs_code for entry in (*request.wumpuses, *request.hunters) for tree in entry.trees):
        return request
    sides = (run.manifest.side(role) for run in _stored_runs(request.options.out) for role in ROLES)
    played = {_texts(tree) for side in sides for entry in side.values() for tree in entry.trees}

    def marked(entry: Entry) -> Entry:
        trees = (tree if tree.function else replace(tree, has_played=_texts(tree) in played) for tree in entry.trees)
        return replace(entry, trees=tuple(trees))

    return replace(request, wumpuses=tuple(map(marked, request.wumpuses)), hunters=tuple(map(marked, request.hunters)))


def run_meant(wanted: Manifest, update: bool) -> Path | None:
    """With no folder named: the newest under `results/` with the same games, else one to add to, else one to update.

    Failing that, an unfinished run of the same entries, so that the user learns what has changed.
    """
    runs = list(_stored_runs(None))
    alike = {run: changes for run in runs if not any((changes := Changes(run.manifest, wanted)).conflicts())}
    fitting = [run for run in alike if not any(alike[run].losses()) and run.games_played <= wanted.settings.games]
    same = (run for run in fitting if _extent(run.manifest) == _extent(wanted))
    most_stay = (run for run in alike if update and 2 * _shared(run.manifest, wanted) > len(run.manifest.wumpuses))
    changed = (run for run in runs if _names(run.manifest) == _names(wanted) and _is_unfinished(run))
    return next((run.path for group in (same, fitting, most_stay, changed) for run in group), None)


def _stored_runs(out: Path | None) -> Iterator[RunFolder]:
    """The one in `out`, or else those under `results/`, newest first."""
    paths = out.glob(MANIFEST) if out else RESULTS.glob(f"*/{MANIFEST}")
    for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(InputError):
            yield RunFolder.open(path.parent)


def _texts(tree: TreeSource) -> frozenset[str]:
    return frozenset(file.text for file in (tree.file, *tree.node_files, *tree.packed().neighbours.values()))


def _refuse(run: RunFolder, reasons: Iterable[str], advice: str = "Put that back, or start a new run") -> None:
    if found := list(reasons):
        more = f"; and {len(found) - MOST_CHANGES_SHOWN:,} more" if len(found) > MOST_CHANGES_SHOWN else ""
        raise InputError(
            f"can't resume this run: {'; '.join(found[:MOST_CHANGES_SHOWN])}{more}. {advice}", str(run.path)
        )


def _extent(manifest: Manifest) -> tuple[object, ...]:
    return manifest.matchups, manifest.settings.games


def _names(manifest: Manifest) -> tuple[object, ...]:
    return manifest.wumpuses.keys(), manifest.hunters.keys()


def _shared(old: Manifest, new: Manifest) -> int:
    return len(old.wumpuses.keys() & new.wumpuses.keys())


def _is_unfinished(run: RunFolder) -> bool:
    return run.games_played < run.manifest.settings.games
