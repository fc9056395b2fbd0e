"""Games that compiled code can't vouch for: a counter overflowed, a container filled, or a loop went on too long.

A game depends on nothing but its number, so these are played again in the Python engine.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from arena.game.log import TurnLog
from arena.game.matchup import NONE, Matchup, Results

UNSETTLED = 127
"""In place of such a game's outcome."""
WORTH_PIECING = 4
"""If more than one game in this many is unsettled, all are played in Python."""
COLUMNS = ("turns", "outcomes", "captors", "capture_turns", "capture_cells")
Play = Callable[[range], Results]


def settled(matchup: Matchup, games: range, results: Results, compiled: Play, in_python: Play) -> Results:
    """The other games are played again too, since their visits were counted together with those of the unsettled."""
    is_unsettled = results.outcomes == UNSETTLED
    if WORTH_PIECING * is_unsettled.sum() > len(games):
        return in_python(games)
    cuts = [0, *(np.flatnonzero(np.diff(is_unsettled)) + 1).tolist(), len(games)]

    def pieces() -> Iterator[Results]:
        for start, end in pairwise(cuts):
            yield (piece := (in_python if is_unsettled[start] else compiled)(games[start:end]))
            if piece.stops:
                yield Results.forfeited(matchup, len(games) - end, piece.stops[0].role)
                return

    return _joined(list(pieces()))


def _joined(pieces: list[Results]) -> Results:
    logs = [piece.log for piece in pieces if piece.log]
    columns: dict[str, Any] = {name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in COLUMNS}
    columns |= {name: sum(getattr(piece, name) for piece in pieces) for name in ("visits", "fogged")}
    return Results(
        **columns,
        faults=tuple(stop for piece in pieces for stop in piece.stops),
        log=_joined_log(logs) if logs else None,
    )


def _joined_log(logs: list[TurnLog]) -> TurnLog:
    """Each has its own numbers for actions and states."""
    names = {
        column: tuple(dict.fromkeys(name for log in logs for name in getattr(log, f"{column}s")))
        for column in ("action", "state")
    }
    parts = []
    for log in logs:
        parts.append(moves := np.concatenate(list(log.pieces())))
        for column, known in names.items():
            moves[column] = np.array([*map(known.index, getattr(log, f"{column}s")), NONE])[moves[column]]
    return TurnLog((), np.concatenate(parts), *names.values())
