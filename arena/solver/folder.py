"""The folder that a solution is written to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import InputError
from arena.store.folder import RESULTS, fresh_folder

EXACT, HEAT_MAPS = "exact.csv", "losses.html"


@contextmanager
def new_folder(out: Path | None) -> Iterator[Path]:
    """`out` may hold anything but a solution. A folder that was made here and stays empty is taken away again."""
    for name in EXACT, HEAT_MAPS:
        if out and os.path.lexists(out / name):
            raise InputError(f"this folder already holds {name}, which is never overwritten; choose another", str(out))
    try:
        folder = out or fresh_folder()
        is_new = out is None or _make(out)
    except OSError as error:
        raise InputError(f"can't make the folder: {error.strerror}", str(out or RESULTS)) from None
    if not folder.is_dir():
        raise InputError("this is not a folder", str(folder))
    try:
        yield folder
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _make(path: Path) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.mkdir()
    except FileExistsError:
        return False
    return True
