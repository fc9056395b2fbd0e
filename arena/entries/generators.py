"""The process-wide generators, `random` and `numpy.random`, which users' code may draw from.

NumPy is imported late, because trees that hold no users' code never need it.
"""

import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager


def seed_generators(*words: int) -> None:
    """Seed both from 32-bit words."""
    import numpy as np

    random.seed(repr(words))
    np.random.seed(words)


def generator_states() -> bytes:
    import numpy as np

    return pickle.dumps((random.getstate(), np.random.get_state()))


@contextmanager
def seeded_generators() -> Iterator[None]:
    """Start both from a fixed seed, and leave them as they were found."""
    import numpy as np

    python_state, numpy_state = random.getstate(), np.random.get_state()
    seed_generators(0)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
