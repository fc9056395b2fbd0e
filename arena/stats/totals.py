"""All that statistics keep of some games. The sums are exact, so no digit depends on who added them up, or how."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from arena.game.matchup import Fault, Outcome, Results
from arena.stats.histogram import Counts, Histogram, count_values

MOST_PAIRED = 1024
"""Past so many matchups, the products of every pair cost more than reading the games again."""
GAMES_PER_BATCH = 1 << 16
"""So many fit in the processor's cache."""
ONE_THREAD_PRODUCT = 1 << 18
"""BLAS starts threads for more multiplications than this, and they go on spinning beside the workers."""
EXACT_IN_A_FLOAT = 2**53
FIRST_TURN_CODE = len(Outcome)


@dataclass(frozen=True)
class Totals:
    """For some matchups, numbered by row, that all played the same games. `Totals()` is for no games."""

    games: int = 0
    endings: Histogram = field(default_factory=Histogram)
    """A game's outcome, or for a capture its turn plus FIRST_TURN_CODE."""
    capture_cells: Histogram = field(default_factory=Histogram)
    nodes: Counts = field(default_factory=lambda: np.zeros((2, 0), np.int64))
    """Visits, and then decisions that fog cut short, for each node of each matchup in turn."""
    faults: Mapping[tuple[int, str], Fault] = field(default_factory=dict)
    """The first, by row and role."""
    products: Counts | None = None
    """For each pair of matchups, the sum over games of the product of their `scored_turns`."""
    uncounted: frozenset[int] = frozenset()
    """The rows with games stored in format 1, which counted neither cells nor fog."""

    @classmethod
    def of(cls, results: Sequence[Results], max_turns: int, paired: bool = True) -> Totals:
        """Without `paired`, they serve for a summary but not for comparisons."""
        cells, counts = zip(*(each.captures_by_cell() for each in results), strict=True)
        rows = np.repeat(np.arange(len(results)), list(map(len, cells)))
        lefts = range(0, len(results[0].turns), GAMES_PER_BATCH)
        return cls(
            len(results[0].turns),
            sum((_endings(results, slice(left, left + GAMES_PER_BATCH)) for left in lefts), Histogram()),
            Histogram.of(rows, np.concatenate(cells, dtype=np.int64), np.concatenate(counts, dtype=np.int64)),
            np.hstack([(each.visits, 0 * each.visits if each.fogged is None else each.fogged) for each in results]),
            _earliest([((row, fault.role), fault) for row, each in enumerate(results) for fault in each.faults]),
            _products(results, max_turns) if paired and 1 < len(results) <= MOST_PAIRED else None,
            frozenset(row for row, each in enumerate(results) if each.fogged is None),
        )

    def __add__(self, other: Totals) -> Totals:
        if not self.games:
            return other
        return Totals(
            self.games + other.games,
            self.endings + other.endings,
            self.capture_cells + other.capture_cells,
            self.nodes + other.nodes,
            _earliest([*self.faults.items(), *other.faults.items()]),
            None if self.products is None or other.products is None else _exact_sum(self.products, other.products),
            self.uncounted | other.uncounted,
        )


def scored_turns(results: Results, max_turns: int) -> NDArray[np.int32]:
    """A game without a capture counts as `max_turns`."""
    return np.where(results.outcomes == Outcome.CAPTURED.value, results.turns, np.int32(max_turns))


def _endings(results: Sequence[Results], games: slice) -> Histogram:
    height, parts = max(1, GAMES_PER_BATCH // len(results[0].turns)), []
    for top in range(0, len(results), height):
        some = results[top : top + height]
        codes = np.array([each.turns[games] for each in some])
        outcomes = np.array([each.outcomes[games] for each in some])
        codes += FIRST_TURN_CODE
        np.copyto(codes, outcomes, where=outcomes != Outcome.CAPTURED.value)
        rows, values, counts = count_values(codes)
        parts.append((top + rows, values, counts))
    return Histogram.of(*map(np.concatenate, zip(*parts, strict=True)))


def _earliest(faults: list[tuple[tuple[int, str], Fault]]) -> dict[tuple[int, str], Fault]:
    return dict(sorted(faults, key=lambda item: item[1].game)[::-1])


def _products(results: Sequence[Results], max_turns: int) -> Counts:
    """In floats, for speed, but never so many at once that one is rounded."""
    turns = np.array([scored_turns(each, max_turns) for each in results])
    narrow = ONE_THREAD_PRODUCT // len(turns) ** 2
    width = min(narrow if narrow >= 64 else 2048, EXACT_IN_A_FLOAT // max_turns**2)
    total = np.zeros((len(turns), len(turns)), np.int64)
    for left in range(0, turns.shape[1], width):
        batch = turns[:, left : left + width].astype(float)
        total = _exact_sum(total, (batch @ batch.T).astype(np.int64))
    return total


def _exact_sum(first: Counts, second: Counts) -> Counts:
    """In Python's own integers, if 64 bits might not hold it."""
    return (first if int(first.max()) + int(second.max()) < 2**63 else first.astype(object)) + second
