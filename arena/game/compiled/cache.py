"""Machine code, kept on disk between runs.

Numba's own cache goes stale when a callee in another file changes, and is not safe between processes. So there is
one folder for each hash of the engine's sources, a node's loop is filed under the hash of its generated text, and
each piece of code is used under a lock and a checksum.
"""

import hashlib
import importlib.util
import math
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Protocol, TypeVar

import llvmlite.binding
import numba
import numpy as np
from numba.core import event

from arena.cache_folder import cache_folder, locked
from arena.game.compiled import addresses, primitives, walls
from arena.game.rules import shows_through_fog

T = TypeVar("T")
PACKAGE = Path(__file__).parents[2]
_LOOP_GLOBALS = {
    **{name: getattr(primitives, name) for name in ("lanes", "select", "opaque", "c_function")},
    **{name: getattr(primitives, name) for name in ("character", "call_draw")},
    **{name: getattr(addresses, name) for name in ("look_up", "load", "store", "unaliased")},
    **{name: getattr(math, name) for name in ("sqrt", "inf", "nan")},
    **{name: getattr(numba, name) for name in ("boolean", "int16", "int32", "int64", "float32", "float64")},
    **{name: getattr(numba, name) for name in ("uint8", "uint16", "uint32")},
    **{name: getattr(np, name) for name in ("floor", "ceil", "trunc", "rint")},
    "shows_through_fog": shows_through_fog,
    "walls": walls,
    "steps": import_module("arena.board.steps"),
}
_THREADS = threading.RLock()
_ENTRY_POINTS: dict[Callable[..., None], Callable[..., None]] = {}


class NotCompiled(Exception):
    """Numba or LLVM has failed on a node's loop."""


class Loop(Protocol):
    """Machine code, which stays loaded as long as this does."""

    address: int


def call(function: Callable[..., None], *arguments: object) -> None:
    """The function is compiled for the types of the arguments of its first call. It runs without the GIL."""
    if function not in _ENTRY_POINTS:
        signature = tuple(map(numba.typeof, arguments))
        compiled = _compiled(
            _name_of(function),
            lambda cached: numba.njit([signature], cache=cached, nogil=True, **primitives.OPTIONS)(function),
        )
        _ENTRY_POINTS[function] = compiled.overloads[signature].entry_point
    _ENTRY_POINTS[function](*arguments)


def is_cached(code: str | Callable[..., None]) -> bool:
    """A node's loop, or a function for `call`."""
    return (folder() / _name_of(code) / "seal").exists()


def node_loop(source: str) -> Loop:
    if isinstance(loop := _node_loop_or_error(source), Exception):
        raise NotCompiled(f"{type(loop).__name__}: {loop}")
    return loop


@cache
def _node_loop_or_error(source: str) -> Loop | Exception:
    """A failure is kept too, so that it is not repeated for every chunk."""
    try:
        return _node_loop(source)
    except Exception as error:
        return error


def _node_loop(source: str) -> Loop:
    module = ModuleType(_name_of(source))
    path = folder() / module.__name__ / "loop.py"
    vars(module).update(_LOOP_GLOBALS)
    # The text that runs is the one in memory. Numba only wants a file to name its cache after.
    exec(compile(source, path, "exec"), vars(module))
    sys.modules[module.__name__] = module

    def compile_loop(cached: bool) -> Loop:
        if cached and not path.exists():
            path.write_text(source, encoding="utf-8")
        return _loop(module.loop, cached)

    return _compiled(module.__name__, compile_loop)


@cache
def engine_loop(function: Callable[..., object], has_walls: bool = False, **constants: bool) -> Loop:
    """One of the engine's own loops, compiled in a copy of its module in which these constants are set."""
    name = "_".join([function.__name__, *["walls"] * has_walls, *(key.lower() for key in constants if constants[key])])
    spec = importlib.util.spec_from_file_location(f"arena_loop_{name}", function.__code__.co_filename)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    vars(module).update(constants, **{"geometry": walls, "HAS_WALLS": True} if has_walls else {})
    sys.modules[spec.name] = module
    return _compiled(name, lambda cached: _loop(getattr(module, function.__name__), cached))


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


@cache
def folder() -> Path:
    versions = f"{sys.version} {numba.__version__} {np.__version__} {numba.config.BOUNDSCHECK} {PACKAGE}"
    return cache_folder() / _digest(_with_imports(Path(__file__).parent.glob("*.py")), versions)


@cache
def _name_of(code: str | Callable[..., None]) -> str:
    if isinstance(code, str):
        return f"node_{hashlib.sha256(code.encode()).hexdigest()[:24]}"
    return f"{code.__name__}_{_digest(_with_imports([Path(code.__code__.co_filename)]))}"


def _loop(function: Callable[..., object], cached: bool) -> Loop:
    signatures = primitives.TURN_LOOP, primitives.NODE_LOOP, primitives.DRAW
    signature = next(each for each in signatures if len(each.args) == function.__code__.co_argcount)
    return numba.cfunc(signature, cache=cached, **primitives.OPTIONS)(function)


def _with_imports(sources: Iterable[Path]) -> list[Path]:
    """These files, and all of the arena's that they import at their top, directly or not."""
    found = list(sources)
    for source in found:
        found += [path for path in _imported_by(source) if path not in found]
    return found


@cache
def _imported_by(source: Path) -> set[Path]:
    imports = re.findall(r"^from arena([\w.]*) import (.*)", source.read_text(encoding="utf-8"), re.MULTILINE)
    names = (
        name
        for module, names in imports
        for name in (module, *(f"{module}.{each}" for each in names.replace(",", "").split()))
    )
    return {path for name in names if (path := Path(f"{PACKAGE}{name.replace('.', '/')}.py")).is_file()}


def _digest(sources: Iterable[Path], salt: str = "") -> str:
    return hashlib.sha256(b"".join([salt.encode(), *map(Path.read_bytes, sorted(sources))])).hexdigest()[:16]


def _compiled(name: str, compile_: Callable[[bool], T]) -> T:
    """Without the cache, if that is full or can't be written or locked."""
    own = folder() / name
    with _THREADS, _numba_set_up(own):
        with locked(folder() / f"{name}.lock") as is_held, suppress(OSError):
            if is_held:
                with _sealed(own):
                    return compile_(True)
        return compile_(False)


@contextmanager
def _sealed(own: Path) -> Iterator[None]:
    """Numba would run damaged machine code, so a folder is used only if it is as it was last left."""
    seal = own / "seal"

    def checksum() -> bytes:
        return _digest(own.glob("*/*.nb[ci]")).encode()

    sealed = seal.read_bytes() if seal.exists() else None
    if sealed != checksum():
        shutil.rmtree(own, ignore_errors=True)
    own.mkdir(exist_ok=True)
    yield
    if sealed != (now := checksum()) or not seal.exists():
        seal.write_bytes(now)


@contextmanager
def _numba_set_up(own: Path) -> Iterator[None]:
    """Both settings are the whole process's, so they are put back."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(own)
    _widen_loops(True)
    try:
        yield
    finally:
        _widen_loops(False)
        numba.config.CACHE_DIR = usual


def _widen_loops(on: bool) -> None:
    """Without the first option, one 32-bit value in a loop halves the lanes per instruction for all its 16-bit ones.
    The second works on two vectors at once, so that neither waits for the other's results.

    ARM64 has both by default, and is left alone, since an option that was once set never returns to the default.
    """
    if llvmlite.binding.get_process_triple().startswith("x86"):
        llvmlite.binding.set_option("", f"--vectorizer-maximize-bandwidth={on:d}")
        llvmlite.binding.set_option("", f"--force-vector-interleave={2 if on else 0}")
