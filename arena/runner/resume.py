"""Whether a request may go on with a stored run: it may add to it, but must change nothing that was played."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.errors import InputError
from arena.store.folder import MANIFEST, RunFolder
from arena.store.manifest import OK, Manifest, StoredEntry, StoredTree
from arena.store.outputs import RESULTS

FIXED_SETTINGS = ("seed", "max_turns", "hold", "fog", "start", "record")
MOST_CHANGES_SHOWN = 5


def require_resumable(run: RunFolder, wanted: Manifest) -> None:
    if found := list(changes(run.manifest, wanted)):
        more = f"; and {len(found) - MOST_CHANGES_SHOWN:,} more" if len(found) > MOST_CHANGES_SHOWN else ""
        shown = "; ".join(found[:MOST_CHANGES_SHOWN]) + more
        raise InputError(f"can't resume this run: {shown}. Put that back, or start a new run", str(run.path))


def run_meant(wanted: Manifest) -> Path | None:
    """With no folder named: the newest under `results/` with the same games, else one to add to.

    Failing that, an unfinished run of the same entries, so that the user learns what has changed.
    """
    runs = []
    for path in sorted(RESULTS.glob(f"*/{MANIFEST}"), key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(InputError):
            runs.append(RunFolder.open(path.parent))
    fitting = [run for run in runs if not any(changes(run.manifest, wanted))]
    same = (run for run in fitting if _extent(run.manifest) == _extent(wanted))
    changed = (run for run in runs if _names(run.manifest) == _names(wanted) and _is_unfinished(run))
    return next((run.path for group in (same, fitting, changed) for run in group), None)


def changes(old: Manifest, new: Manifest) -> Iterator[str]:
    if old.rules_version != new.rules_version:
        yield f"it has rules version {old.rules_version}, and this release plays {new.rules_version}"
    for name in FIXED_SETTINGS:
        if (then := getattr(old.settings, name)) != (now := getattr(new.settings, name)):
            yield f"{name} was {_shown(then)} and is now {_shown(now)}"
    if new.settings.games < old.settings.games:
        yield f"games was {old.settings.games:,} and is now only {new.settings.games:,}"
    for name in "grids", "teams":
        for value in getattr(old.settings, name):
            if value not in getattr(new.settings, name):
                yield f"{name} no longer has {value}"
    yield from _entry_changes("Wumpus", old.wumpuses, new.wumpuses)
    yield from _entry_changes("hunter", old.hunters, new.hunters)


def _entry_changes(noun: str, old: dict[str, StoredEntry], new: dict[str, StoredEntry]) -> Iterator[str]:
    """An entry that never loaded has no games, so it may change or go."""
    # A late file with the same stem lengthens an entry's name. It plays again under the new one.
    arrivals = {_origin(entry) for name, entry in new.items() if name not in old}
    for name, entry in old.items():
        if entry.status != OK:
            continue
        if name not in new:
            if _origin(entry) not in arrivals:
                yield f"the {noun} {name} is no longer entered"
        elif new[name].status != OK:
            yield f"the {noun} {name} has changed, and no longer loads ({new[name].status})"
        elif parts := _changed_parts(entry, new[name]):
            yield f"the {noun} {name} has changed ({', '.join(parts)})"


def _changed_parts(old: StoredEntry, new: StoredEntry) -> list[str]:
    if len(old.trees) != len(new.trees):
        return ["its trees"]
    pairs = zip(old.trees, new.trees, strict=True)
    return list(dict.fromkeys(part for then, now in pairs for part in _changed_in_tree(then, now)))


def _changed_in_tree(old: StoredTree, new: StoredTree) -> Iterator[str]:
    if old.pickled or new.pickled:
        if not (old.pickled and new.pickled and old.pickled.fingerprint == new.pickled.fingerprint):
            yield "its code, or the data that it uses"
    elif old.file.text != new.file.text:
        yield new.file.path
    elif [file.text for file in old.node_files] != [file.text for file in new.node_files]:
        yield f"its node files: {', '.join(file.path for file in new.node_files) or 'none'}"
    for module, file in (old.neighbours | new.neighbours).items():
        if len({module in tree.neighbours and tree.neighbours[module].text for tree in (old, new)}) > 1:
            yield file.path


def _origin(entry: StoredEntry) -> tuple[object, ...]:
    return tuple((tree.file, repr(tree.arguments), tree.pickled and tree.pickled.fingerprint) for tree in entry.trees)


def _extent(manifest: Manifest) -> tuple[object, ...]:
    return manifest.matchups, manifest.settings.games


def _names(manifest: Manifest) -> tuple[object, ...]:
    return manifest.wumpuses.keys(), manifest.hunters.keys()


def _is_unfinished(run: RunFolder) -> bool:
    return run.games_played < run.manifest.settings.games


def _shown(value: object) -> str:
    return "not set" if value is None else str(value).lower()
