"""One character's move as a sparse matrix, held as one diagonal for each of its moves."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from arena.game.compiled.cache import call
from arena.solver import kernels
from arena.solver.positions import MOVES, STRIP, Floats, Positions


class Link:
    """The part of a move that leads from one of the character's states to another, or to the same."""

    def __init__(self, source: int, target: int, odds: Floats, offsets: Iterable[int]) -> None:
        self.source, self.target, self.offsets = source, target, tuple(map(int, offsets))
        # Few strips differ. Keeping each once turns a matrix that streams from memory into one that sits in the cache.
        strips = odds.reshape(len(MOVES), -1, STRIP).swapaxes(0, 1).reshape(-1, len(MOVES) * STRIP)
        numbers, distinct = pd.factorize(strips.view(f"V{strips[0].nbytes}").ravel().astype(object))
        self.odds = np.frombuffer(bytearray().join(distinct))
        self.rows = numbers * strips.shape[1]


class Stencil:
    def __init__(self, positions: Positions, links: Iterable[Link]) -> None:
        self.margin = positions.margin
        self.links = sorted(links, key=lambda link: link.source != link.target)
        """Each state's link to itself comes first, and overwrites what the target held."""
        self.nbytes = sum(link.odds.nbytes + link.rows.nbytes for link in self.links)

    def apply(self, source: Floats, target: Floats) -> None:
        """Both are indexed by this character's state, then by the other's."""
        for link in self.links:
            how = self.margin, link.offsets, link.odds, link.rows, link.source != link.target
            for other in range(source.shape[1]):
                call(kernels.mix, target[link.target, other], source[link.source, other], *how)
