"""A folder of entries: which of its files count, and what each is called."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from arena.entries import roster
from arena.errors import InputError

SUFFIXES = (".yaml", ".yml", ".json", ".py")
LITTER_STARTS = (".", "__", "~$", "readme")
MARKS_OF_OTHER_FOLDERS = ("pyvenv.cfg", "run.json")


def files_in(folder: Path) -> list[Path]:
    if found := sorted(_walk(folder)):
        return found
    raise InputError(f"the folder holds no {', '.join(SUFFIXES)} file", str(folder))


def names_in(folder: Path, paths: list[Path]) -> list[str]:
    """Each file's stem, with as much more of its path as it takes to tell it from the rest and from the built-ins."""
    built_in, top = roster.wumpuses() | roster.hunters(), Path(folder.resolve().name)
    inside = [path.relative_to(folder) for path in paths]
    names = [path.stem for path in paths]
    for longer in [path.with_suffix("") for path in inside], inside:
        counts = Counter(names)
        names = [path.as_posix() if counts[name] > 1 else name for name, path in zip(names, longer, strict=True)]
    return [
        (path if len(path.parts) > 1 else top / path).with_suffix("").as_posix() if name.lower() in built_in else name
        for name, path in zip(names, inside, strict=True)
    ]


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not _is_litter(name) and not _is_other(Path(folder, name))]
        paths = (Path(folder, name) for name in names if not _is_litter(name))
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES and _is_file_or_dead_link(path))


def _is_file_or_dead_link(path: Path) -> bool:
    """A link to nothing is a submission that went missing, and must get its row."""
    return path.is_file() or not path.exists()


def _is_litter(name: str) -> bool:
    return name.lower().startswith(LITTER_STARTS)


def _is_other(folder: Path) -> bool:
    """A virtual environment, or a run."""
    return any(os.path.lexists(folder / mark) for mark in MARKS_OF_OTHER_FOLDERS)
