"""Python's search for garbage takes up to a fifth of a short run, since it goes through the libraries' objects too."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if usual[0] != OBJECTS_BETWEEN_COLLECTIONS:  # or else it is another thread's to put back
            gc.set_threshold(*usual)
