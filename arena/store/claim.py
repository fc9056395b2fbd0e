"""The right to write a run's folder, which one process holds at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import InputError
from arena.store.folder import OWN_NAMES, RESULTS, fresh_folder

LOCK = ".lock"


@contextmanager
def claimed(path: Path | None) -> Iterator[Path]:
    """Makes the folder, by default a new one under `results/`. The system frees the lock of a process that dies."""
    try:
        folder = path or fresh_folder()
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError("another process is writing this run; wait for it, or stop it", str(folder)) from None
    except OSError as error:
        raise InputError(f"can't make the run's folder: {error.strerror}", str(path or RESULTS)) from None
    with lock:
        yield folder


def require_free(path: Path) -> None:
    if taken := [name for name in OWN_NAMES if os.path.lexists(path / name)]:
        advice = "choose another, or add --resume to go on with it" if taken[0] == OWN_NAMES[0] else "choose another"
        raise InputError(
            f"this folder already holds a run ({taken[0]}), which is never overwritten; {advice}", str(path)
        )
