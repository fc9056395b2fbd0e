"""The folder that a command writes to. It may hold anything but the command's own files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.errors import InputError

RESULTS = Path("results")


@contextmanager
def output_folder(out: Path | None, names: Sequence[str] = ()) -> Iterator[Path]:
    """Finds out that results can't be kept before any time is spent on them. A new folder left empty is removed."""
    try:
        is_new = out is None or not out.exists()
        folder = out or fresh_folder()
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        raise InputError(f"can't write in this folder: {error.strerror}", str(out or RESULTS)) from None
    require_unused(folder, names)
    try:
        yield folder
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def require_unused(folder: Path, names: Sequence[str], advice: str = "choose another") -> None:
    """Ask again just before writing, since another command may have finished there meanwhile."""
    for name in names:
        if os.path.lexists(folder / name):
            raise InputError(f"this folder already holds {name}, which is never overwritten; {advice}", str(folder))


def fresh_folder() -> Path:
    """A new, empty folder under `results/`, named by the time."""
    RESULTS.mkdir(exist_ok=True)
    name, attempt = datetime.now().strftime("%Y-%m-%d_%H%M%S"), 0
    while True:
        attempt += 1
        with suppress(FileExistsError):
            (path := RESULTS / (f"{name}_{attempt}" if attempt > 1 else name)).mkdir()
            return path
