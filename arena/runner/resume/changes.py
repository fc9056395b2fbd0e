"""How a request differs from a stored run. An entry is known by what it plays, whatever it is called."""

import json
import re
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from itertools import count
from typing import TypeVar

from arena.game.matchup import ROLES
from arena.game.rules import RULE_NAMES
from arena.settings.manifest import OK, UNFINISHED, Manifest, StoredEntry, StoredTree
from arena.stats.wording import NOUNS

T = TypeVar("T")
FIXED_SETTINGS = ("seed", *RULE_NAMES, "record")


class Changes:
    def __init__(self, old: Manifest, new: Manifest) -> None:
        if new.settings.record is None:
            new = replace(new, settings=replace(new.settings, record=old.settings.record))
        self.old, self.new = old, new
        self.earlier = {role: _paired(old.side(role), new.side(role)) for role in ROLES}
        """By role and new name: the stored entry whose games it keeps."""
        self._drifted: set[tuple[str, str]] = set()

    def conflicts(self) -> Iterator[str]:
        """What would make the stored games and the new ones differ in kind."""
        old, new = self.old, self.new
        if old.rules_version != new.rules_version:
            yield f"it has rules version {old.rules_version}, and this release plays {new.rules_version}"
        for name in FIXED_SETTINGS:
            if (then := getattr(old.settings, name)) != (now := getattr(new.settings, name)):
                yield f"{name} was {_shown(then)} and is now {_shown(now)}"

    def losses(self) -> Iterator[str]:
        """Whatever would lose finished games. An entry that is unfinished, or never loaded, may change or go."""
        old, new = self.old.settings, self.new.settings
        for name in "grids", "teams":
            yield from (f"{name} no longer has {each}" for each in getattr(old, name) if each not in getattr(new, name))
        for board in old.maps:
            if board not in new.maps:
                is_changed = any(each.name == board.name for each in new.maps)
                yield f"{board} {'has changed' if is_changed else 'is no longer played'}"
        for role in ROLES:
            kept = {entry.name for entry in self.earlier[role].values()}
            for entry in self.old.side(role).values():
                if entry.status == OK and entry.name not in kept:
                    yield f"the {NOUNS[role]} {entry.name} {self._fate(role, entry)}"

    def note_drift(self, role: str, name: str) -> None:
        """The entry's files are the same, but it no longer plays its stored games as it did."""
        self._drifted.add((role, self.earlier[role].pop(name).name))

    def whole(self, ids_in_use: Collection[object]) -> Manifest:
        """The request, with each entry under the id that its games have, or else one that no stored game has."""
        sides, taken = [], {*ids_in_use, *(entry.id for role in ROLES for entry in self.old.side(role).values())}
        for role in ROLES:
            side = dict(self.new.side(role))
            for name, entry in side.items():
                if earlier := self.earlier[role].get(name):
                    side[name] = replace(entry, id=earlier.id, renamed=_renamed(earlier, entry))
                elif name in taken:
                    ids = (f"{name}#{number}" for number in count(2))
                    side[name] = replace(entry, id=next(id for id in ids if id not in taken and id not in side))
            sides.append(side)
        return replace(self.new, wumpuses=sides[0], hunters=sides[1])

    def standing(self, whole: Manifest) -> Manifest:
        """The run as it reads until all that is new has caught up: the rest of it, with the newcomers unfinished."""
        old, new = self.old.settings, whole.settings
        wumpuses, hunters = (
            {name: self._so_far(role, entry) for name, entry in whole.side(role).items()} for role in ROLES
        )
        grids, maps, teams = _shared(old.grids, new.grids), _shared(old.maps, new.maps), _shared(old.teams, new.teams)
        settings = replace(new, games=min(old.games, new.games), grids=grids, maps=maps, teams=teams)
        late = [str(board) for board in new.boards if board not in old.boards]
        late += [each for each in new.teams if each not in teams]
        standing = replace(whole, settings=settings, wumpuses=wumpuses, hunters=hunters, late_settings=tuple(late))
        return standing if standing.matchups and standing.matchups != whole.matchups else whole

    def _so_far(self, role: str, entry: StoredEntry) -> StoredEntry:
        earlier = self.earlier[role].get(entry.name)
        is_late = entry.status == OK and not (earlier and earlier.status == OK)
        return replace(entry, status=UNFINISHED) if is_late else entry

    def _fate(self, role: str, old: StoredEntry) -> str:
        if (role, old.name) in self._drifted:
            return "plays its stored games differently (a data file or a package has changed, or it is not repeatable)"
        side = self.new.side(role)
        new = side.get(old.name) or next((entry for entry in side.values() if _place(entry) == _place(old)), None)
        if new is None:
            return "is no longer entered"
        if new.status != OK:
            return f"has changed, and no longer loads ({new.status})"
        pairs = zip(old.trees, new.trees, strict=False)
        parts = dict.fromkeys(part for then, now in pairs for part in _changed_parts(then, now))
        return f"has changed ({', '.join(parts) or 'its trees or their arguments'})"


def _shared(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(each for each in new if each in old)


def _paired(old: dict[str, StoredEntry], new: dict[str, StoredEntry]) -> dict[str, StoredEntry]:
    """Of entries that play alike, those with one name are paired first, and then those from one file."""
    spare, waiting = ([(_content(entry), entry) for entry in side.values() if entry.trees] for side in (old, new))
    pairs: dict[str, StoredEntry] = {}
    for mark in (lambda entry: entry.name), _place, (lambda _: None):
        used = {entry.name for entry in pairs.values()}
        offers: dict[Hashable, list[StoredEntry]] = {}
        for content, entry in reversed(spare):
            if entry.name not in used:
                offers.setdefault((content, mark(entry)), []).append(entry)
        for content, entry in waiting:
            if entry.name not in pairs and (alike := offers.get((content, mark(entry)))):
                pairs[entry.name] = alike.pop()
    return pairs


def _content(entry: StoredEntry) -> Hashable:
    return tuple((_code(tree), _params(tree), _node_texts(tree), _module_texts(tree)) for tree in entry.trees)


def _code(tree: StoredTree) -> str:
    return tree.pickled.fingerprint if tree.pickled else tree.file.text


def _node_texts(tree: StoredTree) -> tuple[str, ...]:
    return () if tree.pickled else tuple(file.text for file in tree.node_files)


def _module_texts(tree: StoredTree) -> frozenset[tuple[str, str]]:
    return frozenset((module, file.text) for module, file in tree.neighbours.items())


def _params(tree: StoredTree) -> str:
    """However they were spelt. Of a value that JSON can't hold, `params` has only the type, in angle brackets."""
    text = re.sub(r"(?<=\d)\.0(?=[],}])", "", json.dumps(tree.params, sort_keys=True))  # 1.0 is 1
    return text + repr(tree.arguments) * ('"<' in text)


def _place(entry: StoredEntry) -> Hashable:
    return tuple((tree.name if tree.pickled else tree.file.path, repr(tree.arguments)) for tree in entry.trees)


def _changed_parts(old: StoredTree, new: StoredTree) -> Iterator[str]:
    if _code(old) != _code(new):
        yield "its code, or the data that it uses" if old.pickled or new.pickled else new.file.path
    elif _node_texts(old) != _node_texts(new):
        yield f"its node files: {', '.join(file.path for file in new.node_files) or 'none'}"
    for module, _ in sorted(_module_texts(old) ^ _module_texts(new)):
        yield (old.neighbours | new.neighbours)[module].path


def _renamed(old: StoredEntry, new: StoredEntry) -> dict[str, str]:
    def words(entry: StoredEntry) -> Iterator[str]:
        for tree in entry.trees:
            files = tree.file, *tree.node_files, *map(tree.neighbours.__getitem__, sorted(tree.neighbours))
            yield from (tree.name, *(file.path for file in files))

    latest = dict(zip(words(old), words(new), strict=False))
    chained = {first: latest.get(then, then) for first, then in old.renamed.items()} | latest
    return {then: now for then, now in chained.items() if then != now}


def _shown(value: object) -> str:
    return "not set" if value is None else str(value).lower()
