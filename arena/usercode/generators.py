"""The generators of `random` and `numpy.random`, which users' code may draw from.

NumPy is imported late, because trees that hold no users' code never need it.
"""

import pickle
import random
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


def is_generator(value: object) -> bool:
    import numpy as np

    kinds = random.Random | np.random.RandomState | np.random.Generator
    return isinstance(value, kinds) and not isinstance(value, random.SystemRandom)


def shared_by(generator: object) -> str:
    """The module whose functions draw from it, or "" if it is an entry's own."""
    import numpy as np

    modules: Any = random, np.random
    return next((module.__name__ for module in modules if module.shuffle.__self__ is generator), "")


def seed_generators(*words: int, own: Iterable[Any] = ()) -> None:
    """Seed the two process-wide generators, and any that users' code keeps for itself, from 32-bit words."""
    import numpy as np

    random.seed(repr(words))
    np.random.seed(words)
    for number, generator in enumerate(own, start=1):
        seed = (*words, number)
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(seed).state
        else:
            generator.seed(repr(seed) if isinstance(generator, random.Random) else seed)


def generator_states(own: Iterable[object] = ()) -> bytes:
    import numpy as np

    return pickle.dumps((random.getstate(), np.random.get_state(), *own))


@contextmanager
def seeded_generators() -> Iterator[None]:
    """Start the process-wide generators from a fixed seed, and leave them as they were found."""
    import numpy as np

    python_state, numpy_state = random.getstate(), np.random.get_state()
    seed_generators(0)
    try:
        with _seeded_by_random():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@contextmanager
def _seeded_by_random() -> Iterator[None]:
    """In this thread, `random.Random()` and `numpy.random.default_rng()` take their seeds from `random`."""
    import numpy as np

    python: Any = random.Random
    numpy: Any = np.random.bit_generator
    thread, seed, randbits = threading.get_ident(), python.seed, numpy.randbits

    def entropy(bits: int) -> int:
        return int((random.getrandbits if threading.get_ident() == thread else randbits)(bits))

    python.seed = lambda self, a=None, version=2: seed(self, entropy(128) if a is None else a, version)
    numpy.randbits = entropy
    try:
        yield
    finally:
        python.seed, numpy.randbits = seed, randbits
