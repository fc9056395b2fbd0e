"""Processes that do some of this one's work ahead of it, and leave the results on disk.

They start from the other end. Nothing waits for them or depends on them: this process does whatever it finds undone.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def helped(work: Callable[[Iterable[T]], object], jobs: Sequence[T], helpers: int) -> Iterator[None]:
    """Each helper calls `work`, which must be plain data, with its share of the jobs. Leaving ends them."""
    with ExitStack() as running:
        for number in range(helpers):
            with suppress(OSError):
                running.callback(running.enter_context(_start(work, jobs[::-1][number::helpers])).kill)
        yield


def _start(work: Callable[[Iterable[T]], object], share: Sequence[T]) -> subprocess.Popen[bytes]:
    """With -P, a student's `random.py` in the working folder is not taken for Python's."""
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryFile() as order:
        pickle.dump((work, share), order)
        order.seek(0)
        command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
        return subprocess.Popen(
            command, stdin=order, stdout=nowhere, stderr=nowhere, env=os.environ | {"PYTHONPATH": paths}
        )


if __name__ == "__main__":
    parent, (given_work, given_share) = os.getppid(), pickle.load(sys.stdin.buffer)
    given_work(takewhile(lambda _: os.getppid() == parent, given_share))  # it stops if its parent is killed
