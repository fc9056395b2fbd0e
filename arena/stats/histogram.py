"""How often each whole number occurs in each of many rows. Only those that occur take room."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
VALUE_BITS = 32


@dataclass(frozen=True)
class Histogram:
    parts: tuple[tuple[Counts, Counts], ...] = ()
    """Ascending keys, each a row and a value packed together, with their counts."""

    @classmethod
    def of(cls, rows: Counts, values: Counts, counts: Counts) -> Histogram:
        """They must be distinct, and in order of row and value."""
        return cls((((rows << VALUE_BITS) + values, counts),))

    def __add__(self, other: Histogram) -> Histogram:
        """Parts are merged only once they outweigh the first, so a long run of sums takes linear time."""
        parts = self.parts + other.parts
        sizes = [len(keys) + 1 for keys, _ in parts]
        return Histogram((_merged(parts),) if len(parts) > 1 and sum(sizes) > 2 * sizes[0] else parts)

    def items(self) -> tuple[Counts, Counts, Counts]:
        """The row, value and count of each, in order of row and value."""
        keys, counts = self.parts[0] if len(self.parts) == 1 else _merged(self.parts)
        return keys >> VALUE_BITS, keys & ((1 << VALUE_BITS) - 1), counts


def count_values(values: NDArray[np.int32]) -> tuple[Counts, Counts, Counts]:
    """As `Histogram.items`, for a table of values that are not negative."""
    width = int(values.max()) + 1
    keys = (values + width * np.arange(len(values))[:, np.newaxis]).ravel()
    if width <= 4 * values.shape[1]:
        counts = np.bincount(keys)
        keys = np.flatnonzero(counts)
        counts = counts[keys]
    else:  # a counter for every value would outweigh the values
        keys, counts = np.unique(keys, return_counts=True)
    return *np.divmod(keys, width), counts


def _merged(parts: Sequence[tuple[Counts, Counts]]) -> tuple[Counts, Counts]:
    keys, counts = map(np.concatenate, zip(np.zeros((2, 0), np.int64), *parts, strict=True))
    order = np.argsort(keys, kind="stable")  # a stable sort merges sorted runs in linear time
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.add.reduceat(counts[order], firsts)
