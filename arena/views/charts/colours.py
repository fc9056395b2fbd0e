"""The charts' colours. A chart is drawn in the light ones, and carries a style sheet for a dark theme."""

import numpy as np


def _ramp(*stops: str, steps: int = 24) -> tuple[str, ...]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    mixed = [np.interp(np.linspace(0, len(stops) - 1, steps), range(len(stops)), channel) for channel in channels]
    return tuple("#" + bytes(colour).hex() for colour in np.rint(mixed).astype(int).T.tolist())


INK, MUTED, FAINT, GRID, PAPER = "#1d2430", "#626c7a", "#c3c9d2", "#e9ecf0", "#ffffff"
BLUE, GREEN, RED, GREY = "#1f63b5", "#17794d", "#b42332", "#8a93a0"
PALETTE = (BLUE, "#d95f02", "#1b9e77", "#c2307d", "#7554b8", "#c9a000", "#3fb5dc", "#8c5a2b", "#7fb52b")
FLOOR, WALL = "#f4f6f8", "#8f98a5"
HEAT = _ramp("#ffefcf", "#fdbe6e", "#e8682b", "#a52030", "#520c38")
IN_THE_DARK = {
    **dict(zip(HEAT, _ramp("#3a2036", "#8a2a3c", "#d9532f", "#f9a13e", "#fff0a8"), strict=True)),
    FLOOR: "#1f242c",
    WALL: "#566070",
    INK: "#e4e8ee",
    MUTED: "#9ba5b3",
    FAINT: "#4d5663",
    GRID: "#292f38",
    PAPER: "#15181e",
    BLUE: "#5c9ded",
    GREEN: "#4cc38a",
    RED: "#f57d88",
    "#c2307d": "#e66aab",
    "#7554b8": "#a88bea",
    "#8c5a2b": "#bf9468",
}


def themed(svg: str) -> str:
    """A program that knows no media queries, as most editors don't, shows the light colours."""
    rules = "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in IN_THE_DARK.items()
        for paint in ("fill", "stroke")
        if f"{paint}: {light}" in svg
    )
    body = svg.rpartition("</svg>")[0]
    return f"{body}<style>@media screen and (prefers-color-scheme:dark){{{rules}}}</style></svg>\n"
