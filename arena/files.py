"""Users' files, read once and carried as text, so that a run never depends on the disk again."""

import hashlib
import io
import json
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from arena.errors import InputError
from arena.limits import MAX_FILE_BYTES
from arena.zips import on_disk

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class File(NamedTuple):
    path: str
    text: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


@lru_cache(maxsize=256)
def split_suffix(path: str) -> tuple[str, str]:
    """A file's stem, and its suffix in lower case. Notepad saves `tree.yaml` as `tree.yaml.txt`."""
    name = PurePath(re.sub(r"(?i)(\.(?:ya?ml|json|py))\.txt$", r"\1", path))
    return name.stem, name.suffix.lower()


def read_file(path: Path, shown_as: str | None = None, limit: int = MAX_FILE_BYTES) -> File:
    shown = shown_as or str(path)
    try:
        with on_disk(path).open("rb") as stream:
            content = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}", shown) from None
    if len(content) > limit:
        raise InputError(f"the file is larger than the limit of {limit >> 20} MiB", shown)
    try:
        # YAML and JSON tell UTF-8, -16 and -32 apart by the same rule.
        return File(shown, io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content)).read())
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError("this is not UTF-8 or UTF-16 text; save the file as UTF-8", shown, line) from None


def typed_path(text: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """A path as a shell would take it, with `~` and `$NAME`."""
    for name in re.findall(r"\$\{?([A-Za-z_]\w*)", os.fspath(text)):
        if not os.environ.get(name) and not os.path.exists(folder / text):  # noqa: PTH110  (Path.exists raises on a long name)
            raise InputError(f"{text} names the environment variable {name}, which is not set")
    return folder / os.path.expanduser(os.path.expandvars(text))  # noqa: PTH111  (Path.expanduser raises on an unknown user)


def read_files(paths: Paths, folder: Path = Path()) -> tuple[File, ...]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return tuple(read_file(path) for path in dict.fromkeys(typed_path(path, folder) for path in listed))
