"""The stored runs that a request to resume may mean."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.entries.tree import Entry, TreeSource
from arena.errors import InputError
from arena.game.matchup import ROLES
from arena.runner.resume.changes import Changes
from arena.settings.manifest import Manifest
from arena.settings.request import Request
from arena.store.folder import MANIFEST, RunFolder
from arena.store.outputs import RESULTS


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


def _extent(manifest: Manifest) -> tuple[object, ...]:
    return manifest.matchups, manifest.settings.games


def _names(manifest: Manifest) -> tuple[object, ...]:
    return manifest.wumpuses.keys(), manifest.hunters.keys()


def _shared(old: Manifest, new: Manifest) -> int:
    return len(old.wumpuses.keys() & new.wumpuses.keys())


def _is_unfinished(run: RunFolder) -> bool:
    return run.games_played < run.manifest.settings.games
