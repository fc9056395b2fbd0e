"""Where machine code and the tables of maps are kept between runs."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

SECONDS_TO_WAIT = 60


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("wumpus-arena"))


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Whether the lock could be had. A cache only saves time, so a run goes on without one that can't."""
    from filelock import FileLock

    with ExitStack() as stack:
        is_held = False
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            is_held = bool(stack.enter_context(FileLock(path, timeout=SECONDS_TO_WAIT)))
        yield is_held
