"""A block's games, in rectangles small enough to stay in the processor's cache."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.matchup import Outcome, Results
from arena.store.blocks import Block
from arena.store.manifest import MatchupKey

GAMES_PER_READ = 1 << 20
GAMES_PER_BATCH = 1 << 16
Turns = NDArray[np.int32]


class Batch(NamedTuple):
    """A row for each of some matchups, and a column for each of some of the block's games."""

    rows: slice
    columns: slice
    turns: Turns
    outcomes: NDArray[np.int8]

    def capture_turns(self, otherwise: int) -> Turns:
        return np.where(self.outcomes == Outcome.CAPTURED.value, self.turns, np.int32(otherwise))


def read(block: Block, keys: Sequence[MatchupKey]) -> Iterator[tuple[int, list[Results]]]:
    """The results of a few matchups at a time, with the row of the first."""
    step = max(1, GAMES_PER_READ // len(block.games))
    for first in range(0, len(keys), step):
        yield first, block.read(keys[first : first + step], captures=False)


def batches(first: int, results: list[Results]) -> Iterator[Batch]:
    games = len(results[0].turns)
    height = max(1, GAMES_PER_BATCH // games)
    for top in range(0, len(results), height):
        some = results[top : top + height]
        for left in range(0, games, GAMES_PER_BATCH):
            rows, columns = slice(first + top, first + top + len(some)), slice(left, left + GAMES_PER_BATCH)
            turns = np.stack([each.turns[columns] for each in some])
            yield Batch(rows, columns, turns, np.stack([each.outcomes[columns] for each in some]))
