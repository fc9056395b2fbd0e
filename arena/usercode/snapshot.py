"""Data as it is now, from which any number of copies can be made."""

import functools
import gc
import io
import mmap
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import IO, Any

from arena.usercode.generators import is_generator

CACHED: Any = type(functools.cache(int))
WRAPPERS = (CACHED, property, functools.cached_property, staticmethod, classmethod)
_RESOURCES = (io.IOBase, type(threading.Lock()), type(threading.RLock()))
_NEVER_COPIED = (type, FunctionType, ModuleType, *WRAPPERS, *_RESOURCES)
_NUMBERS = {int, float, bool, type(None)}
SMALLEST_MAPPED_ARRAY = 1 << 18
MOST_OPEN_MAPS = 64
_open_maps: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()


class Snapshot(pickle.Pickler):
    """Copies share code and constants. A large array is mapped copy-on-write, so only what is written is copied."""

    def __init__(self, value: object) -> None:
        self.shared: list[object] = []
        self._arrays: list[memoryview] = []
        self._stream, self._last = io.BytesIO(), value
        super().__init__(self._stream, 5, buffer_callback=functools.partial(_set_large_aside, self._arrays))
        try:
            self.dump(value)
        except TypeError as error:
            raise UncopyableIterator if isinstance(self._last, Iterator) else error from None

    def copy(self) -> Any:
        unpickler = _Unpickler(io.BytesIO(self._stream.getvalue()), buffers=self._mapped_arrays())
        unpickler.persistent_load = self.shared.__getitem__  # type: ignore[method-assign]
        return unpickler.load()

    def copies(self, value: object) -> bool:
        """Whether a copy is another object than this one, of which the snapshot was taken."""
        return bool(self._arrays) or (type(value) is not bytes and self.copy() is not value)

    def equals(self, other: "Snapshot") -> bool:
        pairs = zip(self.shared, other.shared, strict=True)
        return (
            self._stream.getvalue() == other._stream.getvalue()
            and all(mine is theirs or (_is_constant(mine) and mine == theirs) for mine, theirs in pairs)
            and list(map(bytes, self._arrays)) == list(map(bytes, other._arrays))
        )

    def persistent_id(self, value: object) -> int | None:
        if type(value) in _NUMBERS:
            return None
        self._last = value
        if _is_constant(value) or isinstance(value, _NEVER_COPIED) or is_generator(value) or _is_read_only(value):
            self.shared.append(value)
            return len(self.shared) - 1
        return None

    def _mapped_arrays(self) -> Iterator[memoryview]:
        if len(_open_maps) > MOST_OPEN_MAPS:
            gc.collect()  # each holds a file descriptor, and nodes that refer to each other keep theirs alive
        file, spans = self._file
        _open_maps.add(mapped := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        yield from (memoryview(mapped)[span] for span in spans)

    @functools.cached_property
    def _file(self) -> tuple[IO[bytes], list[slice]]:
        file, spans = tempfile.TemporaryFile(), []  # noqa: SIM115
        weakref.finalize(self, file.close)
        for array in self._arrays:
            start = file.seek(-file.tell() % mmap.PAGESIZE, io.SEEK_CUR)
            spans.append(slice(start, start + file.write(array)))
        file.flush()
        return file, spans


class UncopyableIterator(Exception):
    """One such as a generator, which is used up as it is read."""


class _Unpickler(pickle.Unpickler):
    """Unlike its base, it takes attributes on every Python."""


def _set_large_aside(arrays: list[memoryview], buffer: pickle.PickleBuffer) -> bool:
    """Returns whether it stays in the pickle. As a method, it would keep the snapshot and its file alive."""
    if is_large := buffer.raw().nbytes >= SMALLEST_MAPPED_ARRAY:
        arrays.append(buffer.raw())
    return not is_large


def _is_constant(value: Any) -> bool:
    """Bytes don't count: an unpickled array may take over their memory."""
    if type(value) in (tuple, frozenset):
        return all(type(item) in _NUMBERS or _is_constant(item) for item in value)
    return type(value) in (str, object)


def _is_read_only(value: object) -> bool:
    import numpy as np

    return isinstance(value, np.ndarray) and not value.flags.writeable and not value.dtype.hasobject
