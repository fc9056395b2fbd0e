"""Machine code, kept on disk between runs.

Numba's own cache goes stale when a callee in another file changes, and is not safe between processes. So there is
one folder for each hash of the engine's sources, a node's loop is filed under the hash of its generated text, and
both are used under a lock and a checksum.
"""

import atexit
import hashlib
import math
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import llvmlite.binding
import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba.core import event

import arena
from arena.game.compiled import primitives

_ENGINE_SOURCES = ("world.py", "limits.py", "trees/steps.py", "compiler/program.py", "game/*.py", "game/compiled/*.py")
_LOOP_GLOBALS = {
    "lanes": primitives.lanes,
    "select": primitives.select,
    "opaque": primitives.opaque,
    "power": primitives.power,
    "floor": np.floor,
    "sqrt": math.sqrt,
    "inf": math.inf,
    "nan": math.nan,
} | {name: getattr(numba, name) for name in ("boolean", "int16", "int32", "int64", "float32", "float64")}
_THREADS = threading.RLock()


def _digest(sources: Iterable[Path], salt: str = "") -> str:
    return hashlib.sha256(b"".join([salt.encode(), *map(Path.read_bytes, sorted(sources))])).hexdigest()[:16]


@cache
def folder() -> Path:
    package = Path(arena.__file__).parent
    versions = f"{sys.version} {numba.__version__} {np.__version__} {numba.config.BOUNDSCHECK} {package}"
    sources = (path for pattern in _ENGINE_SOURCES for path in package.glob(pattern))
    home = os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("wumpus-arena")
    path = Path(home, _digest(sources, versions))
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError:
        path = Path(tempfile.mkdtemp(prefix="wumpus-arena-"))
        atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


@contextmanager
def _in_own_folder(name: str) -> Iterator[None]:
    """Numba would run damaged machine code, so a folder is used only if it is as it was last left."""
    own = folder() / name
    seal = own / "seal"

    def checksum() -> bytes:
        return _digest(own.glob("*/*.nb[ci]")).encode()

    with _THREADS, FileLock(folder() / "lock"):
        sealed = seal.read_bytes() if seal.exists() else None
        if sealed != checksum():
            shutil.rmtree(own, ignore_errors=True)
        own.mkdir(exist_ok=True)
        with _numba_set_up(own):
            yield
        if sealed != checksum() or not seal.exists():
            seal.write_bytes(checksum())


@contextmanager
def _numba_set_up(cache_folder: Path) -> Iterator[None]:
    """Both settings are the whole process's, so they are put back."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder)
    # Without this, one 32-bit value in a loop halves the lanes per instruction for all its 16-bit ones.
    llvmlite.binding.set_option("", "--vectorizer-maximize-bandwidth=true")
    try:
        yield
    finally:
        llvmlite.binding.set_option("", "--vectorizer-maximize-bandwidth=false")
        numba.config.CACHE_DIR = usual


def entry_point(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """The function, compiled for arguments of the same types as these. It may call its own package, and the engine."""
    signature = tuple(map(numba.typeof, arguments))
    jit = numba.njit([signature], cache=True, nogil=True, **primitives.OPTIONS)
    package = _digest(Path(function.__code__.co_filename).parent.glob("*.py"))
    with _in_own_folder(f"{function.__name__}_{package}"):
        return jit(function).overloads[signature].entry_point  # type: ignore[no-any-return]


@cache
def node_loop(source: str) -> Any:
    module = ModuleType(f"node_{hashlib.sha256(source.encode()).hexdigest()[:24]}")
    path = folder() / module.__name__ / "loop.py"
    vars(module).update(_LOOP_GLOBALS)
    # The text that runs is the one in memory. Numba only wants a file to name its cache after.
    exec(compile(source, path, "exec"), vars(module))
    sys.modules[module.__name__] = module
    with _in_own_folder(module.__name__):
        if not path.exists():
            path.write_text(source, encoding="utf-8")
        return numba.cfunc(primitives.NODE_LOOP, cache=True, **primitives.OPTIONS)(module.loop)


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once, if anything has to be compiled."""

    announce_once = cache(announce)

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            announce_once()

        on_end = on_start

    with event.install_listener("numba:run_pass", Listener()):
        yield
