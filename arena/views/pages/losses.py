"""losses.html: where each tree loses its time, as heat maps."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arena.views.pages.rendering import write_page
from arena.views.terminal import exact

if TYPE_CHECKING:
    from arena.solver.duel import Duel
    from arena.solver.positions import Floats

RAMP = ((255, 246, 229), (253, 190, 110), (232, 104, 43), (165, 32, 48), (66, 10, 56))
SHADES = 32
POSITIONS_SHOWN = 10


class HeatMap(NamedTuple):
    title: str
    first: int
    """The coordinate of its first row and column."""
    side: int
    peak: float
    shades: list[tuple[str, str]]
    """Each colour that is used, with its cells as an SVG path."""


def write_losses(path: Path, duels: Sequence[Duel]) -> None:
    colours = [_colour(step / (len(RAMP) - 1)) for step in range(len(RAMP))]
    context = {"duels": duels, "exact": exact, "heat_maps": heat_maps, "ramp": colours, "shown": POSITIONS_SHOWN}
    write_page(path, "losses.html", title="Where the trees lose their time", **context)


def heat_maps(duel: Duel) -> list[HeatMap]:
    losses = duel.losses
    return [
        _heat_map("The hunter, seen from the Wumpus", losses.by_offset, 1 - duel.key.grid),
        _heat_map("The Wumpus's cell", losses.by_wumpus_cell, 0),
        _heat_map("The hunter's cell", losses.by_hunter_cell, 0),
    ]


def _heat_map(title: str, lost: Floats, first: int) -> HeatMap:
    # In single precision, so that cells which mirror each other get one shade.
    shades = np.ceil((lost / lost.max()).astype(np.float32) * SHADES)
    paths = [
        (_colour(shade / SHADES), "".join(f"M{x} {y}h1v1h-1z" for x, y in np.argwhere(shades == shade).tolist()))
        for shade in np.unique(shades[shades > 0])
    ]
    return HeatMap(title, first, len(lost), float(lost.max()), paths)


def _colour(share: float) -> str:
    stops = np.linspace(0, 1, len(RAMP))
    return "#" + "".join(f"{round(np.interp(share, stops, channel)):02x}" for channel in zip(*RAMP, strict=True))
