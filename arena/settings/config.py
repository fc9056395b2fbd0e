"""Config files: the same settings as the Python keywords, each with the place where it was written."""

import os
from collections.abc import Collection
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.entries import roster
from arena.entries.document import Item, Mapping, Scalar, Sequence, parse
from arena.errors import InputError, blame, unknown
from arena.files import read_file, split_suffix
from arena.game.rules import RULE_NAMES

TEXT_KEYS = ("description", "wumpuses", "hunters", "nodes", "maps", "baseline", "out", "scheduler")
"""Their values stay text, even `007` or `no`."""
TYPICAL_KEYS = ("wumpuses", "hunters", "maps", "grids", "games", *RULE_NAMES)
MAX_LIST_DEPTH = 2
MAX_VALUES = 1_000_000


class Given(NamedTuple):
    """A setting's value, and where it came from."""

    value: object
    folder: Path = Path()
    path: str | None = None
    line: int | None = None
    item_lines: tuple[int, ...] = ()

    def blamed(self) -> AbstractContextManager[None]:
        return blame(self.path, self.line)


def read_config(config: str | os.PathLike[str], keys: Collection[str]) -> dict[str, Given]:
    path = _find(os.fspath(config))
    file = read_file(path)
    document = parse(file)
    with blame(file.path):
        if not isinstance(document, Mapping):
            raise InputError("a config must hold `setting: value` pairs", line=document.line)
        if "tree" in document.items:
            raise InputError("this is a tree file, not a config; enter it with -w", line=document.key_lines["tree"])
        document.allow_only(keys)
        return {
            key: Given(_value(key, item), path.parent, file.path, document.key_lines[key], _item_lines(item))
            for key, item in document.items.items()
        }


def is_config(name: str) -> bool:
    """As opposed to an entry."""
    with suppress(InputError):
        document = parse(read_file(_find(name))) if split_suffix(name)[1] != ".py" else None
        keys = document.items.keys() if isinstance(document, Mapping) else set()
        return "tree" not in keys and not keys.isdisjoint(TYPICAL_KEYS)
    return False


def _find(name: str) -> Path:
    if os.path.isfile(name):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
        return Path(name)
    if name in roster.configs():
        return roster.configs()[name]
    raise InputError(f"no such file: {unknown('config', name, roster.configs())}")


def _item_lines(item: Item) -> tuple[int, ...]:
    return tuple(part.line for part in item.items) if isinstance(item, Sequence) else ()


def _value(key: str, item: Item, depth: int = 0) -> object:
    if isinstance(item, Scalar):
        if not item.text and not item.quoted:
            raise InputError(f"{key} has no value; give one, or remove the line", line=item.line)
        if key in TEXT_KEYS:
            return None if item.value is None else item.text
        return replace(item, quoted=False).value if item.text else item.text
    if isinstance(item, Mapping) or depth == MAX_LIST_DEPTH:
        raise InputError(f"{key} must be a single value or a list of values", line=item.line)
    if sum(len(part.items) for part in item.items if isinstance(part, Sequence)) > MAX_VALUES:
        raise InputError(f"{key} has more than the limit of {MAX_VALUES:,} values", line=item.line)
    return [_value(key, part, depth + 1) for part in item.items]
