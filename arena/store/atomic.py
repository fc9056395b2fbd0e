"""Files that appear whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED = ".*.unfinished"


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a hidden path beside `path`. Whatever is still there when the block ends is removed."""
    draft = path.with_name(UNFINISHED.replace("*", f"{path.name}.{os.getpid()}"))
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which becomes `path` if the block ends without an error."""
    with drafting(path) as draft:
        yield draft
        draft.replace(path)
