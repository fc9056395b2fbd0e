"""The folder that a solution is written to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import InputError
from arena.store.folder import RESULTS, fresh_folder

EXACT, HEAT_MAPS = "exact.csv", "losses.html"


def require_unsolved(path: Path) -> None:
    for name in EXACT, HEAT_MAPS:
        if os.path.lexists(path / name):
            raise InputError(f"this folder already holds {name}, which is never overwritten; choose another", str(path))


@contextmanager
def new_folder(out: Path | None) -> Iterator[Path]:
    """`out` may hold anything but a solution. A folder that was made here and stays empty is taken away again."""
    try:
        is_new = out is None or not out.exists()
        folder = out or fresh_folder()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't make the folder: {error.strerror}", str(out or RESULTS)) from None
    require_unsolved(folder)
    try:
        yield folder
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
