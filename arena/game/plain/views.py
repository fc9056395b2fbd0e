"""The characters that nodes see in a game: live, read-only views of the engine's own pieces."""

# mypy: disable-error-code="override"
from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any

from arena.game.rules import is_known
from arena.world import Character, Goal, Hidden, ReadOnly, Sighting, WorldState, cell_of

if TYPE_CHECKING:
    from arena.game.plain.piece import Piece


def _live(path: str) -> Any:
    return property(attrgetter(path))


def _private(attribute: str) -> Any:
    def refuse(view: Other) -> None:
        raise AttributeError(f"only `me` has a {attribute}; {view.name}'s is its own")

    return property(refuse)


class Other(ReadOnly):
    """Another character, as `observer` sees it."""

    __slots__ = "_observer", "_piece"
    _piece: Piece
    _observer: Piece

    turn = _live("_piece.game.turn")
    ally, sighting, state, state_since, heading, eyes, world, rng, sees = map(
        _private, ("ally", "sighting", "state", "state_since", "heading", "eyes", "world", "rng", "view")
    )

    def __init__(self, piece: Piece, observer: Piece) -> None:
        object.__setattr__(self, "_observer", observer)
        self._show(piece)

    def _show(self, piece: Piece) -> None:
        object.__setattr__(self, "_piece", piece)
        object.__setattr__(self, "__dict__", piece.public)


class Fogged(Other):
    """An opponent, in a game with fog."""

    @property
    def known(self) -> bool:
        piece, observer = self._piece, self._observer
        return is_known(piece.game.board, piece.game.rules.fog, observer.x, observer.y, piece.x, piece.y)

    @property
    def x(self) -> int:
        return self._unless_hidden().x

    @property
    def y(self) -> int:
        return self._unless_hidden().y

    def _unless_hidden(self) -> Piece:
        if not self.known:
            raise Hidden(f"the fog hides {self.name}; ask whether it is `known` first")
        return self._piece


class Me(Other):
    """The character that decides."""

    state, state_since, heading, eyes, rng = (
        _live(f"_piece.{name}") for name in ("state", "state_since", "heading", "eyes", "rng")
    )

    def sees(self, goal: Goal) -> bool:
        piece = self._piece
        if goal is piece.target and piece.sees_target is not None:
            return piece.sees_target
        return getattr(goal, "known", True) and piece.sees(*cell_of(goal))

    @property
    def sighting(self) -> Sighting | None:
        return self._piece.sighting and Sighting._make(self._piece.sighting)

    @property
    def ally(self) -> Character | None:
        me = self._piece
        teammates = [piece for piece in me.team if piece is not me]
        return Other(me.nearest(teammates, prefers_view=False), me) if teammates else None

    @property
    def world(self) -> WorldState:
        """Everyone still in play."""
        me = self._piece
        team = [self if piece is me else Other(piece, me) for piece in me.team]
        opponents = [opponent_view(piece, me) for piece in me.opponents]
        return WorldState(opponents + team if me.is_hunter else team + opponents)


def opponent_view(piece: Piece, observer: Piece) -> Other:
    return Other(piece, observer) if observer.game.rules.fog is None else Fogged(piece, observer)
