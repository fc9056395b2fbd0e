"""How the Python engine is watched."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.game.plain.piece import Piece
    from arena.trees.layout import Place


class Visitor:
    """Override what you want to be told of. A visitor only looks."""

    def deciding(self, piece: Piece) -> None:
        """The walk of a character's tree is about to begin."""

    def visit(self, piece: Piece, place: Place) -> None:
        """The walk has reached a node, which is asked next."""

    def fogged(self, piece: Piece, place: Place) -> None:
        """The node read a position that the fog hides."""

    def decided(self, piece: Piece) -> None:
        """The walk has ended, at a leaf or at a node that raised."""

    def moved(self, piece: Piece, x: int, y: int, held: bool, caught: bool) -> None:
        """A move that began at x, y is over."""
