"""Compiles nodes' loops in other processes, since Numba uses one core. They hand them over through the cache.

Nothing waits for them. The games take the loops from the first to the last, and compile whatever is not yet there,
while the helpers work from the last to the first.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from arena.compiler.program import NodeLoop
from arena.game.compiled.cache import PACKAGE, is_cached, node_loop

SECONDS_TO_START = 1.5
"""For a helper to import Numba and warm it up. Each must have at least this much to do."""


@contextmanager
def compiling_ahead(loops: Iterable[NodeLoop], cores: int) -> Iterator[None]:
    missing = [loop for loop in dict.fromkeys(loops) if not is_cached(loop.source)][::-1]
    helpers = min(cores - 1, int(sum(loop.seconds_to_compile for loop in missing) / SECONDS_TO_START) - 1)
    with ExitStack() as running:
        for first in range(helpers):
            with suppress(OSError):
                helper = running.enter_context(_helper([loop.source for loop in missing[first::helpers]]))
                running.callback(helper.kill)
        yield


def _helper(sources: list[str]) -> subprocess.Popen[bytes]:
    """With -P, a student's `random.py` in the working folder is not taken for Python's."""
    paths = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryFile() as work:
        work.write(json.dumps(sources).encode())
        work.seek(0)
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-P", "-m", __name__]
        return subprocess.Popen(command, stdin=work, env=os.environ | {"PYTHONPATH": paths}, **silent)


if __name__ == "__main__":
    for source in json.load(sys.stdin):
        if not is_cached(source):
            node_loop(source)
