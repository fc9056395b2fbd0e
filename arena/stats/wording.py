"""Figures and names, put into words that the terminal and the report share."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.game.matchup import MatchupKey
from arena.text import command_line

NOUNS = {"wumpus": "Wumpus", "hunter": "hunter"}
MOST_NAMES = 4
UNSEEN_ESCAPES = (
    "only the allowance for escapes too rare to have been seen blocks a verdict, "
    "which more games or a lower --max-turns would cure"
)


def figures(value: float, low: float, high: float, decimals: int = 1) -> tuple[str, str, str]:
    """A figure and its interval, with more decimals if the interval is too narrow to show in these."""
    decimals = _decimals_to_show(high - low, decimals)
    return f"{value:z,.{decimals}f}", f"{low:z,.{decimals}f}", f"{high:z,.{decimals}f}"


def common_decimals(table: pd.DataFrame) -> int:
    """Enough for every row's interval of `mean_turns`, so that the column's points line up."""
    return _decimals_to_show((table["mean_turns_high"] - table["mean_turns_low"]).min(), fewest=2)


def _decimals_to_show(width: float, fewest: int) -> int:
    return max(fewest, 1 - math.floor(math.log10(width))) if width > 0 else fewest


def setting_name(hunter: str, grid: int, teams: str, map: str = "") -> str:
    """It takes a matchup's key, less the Wumpus."""
    return f"{hunter}, {map or f'{grid:,}×{grid:,}'}" + ("" if teams == "1v1" else f", {teams}")


def listing(names: Sequence[str]) -> str:
    shown = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1:,} others"] if len(names) > MOST_NAMES else names
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def notes(rows: int, cases: Mapping[str, NDArray[np.bool_]]) -> list[str]:
    """For each row, the remarks that apply to it."""
    found: list[list[str]] = [[] for _ in range(rows)]
    for remark, applies in cases.items():
        for row in np.flatnonzero(applies):
            found[row].append(remark)
    return ["; ".join(remarks) for remarks in found]


def replay_command(run: Path, keys: Sequence[MatchupKey], game: int) -> str:
    """Two matchups that differ in their Wumpus are shown side by side."""
    folder = f"./{run}" if str(run).startswith(("-", "~")) else str(run)
    wumpuses = [word for key in keys for word in ("-w", key.wumpus)]
    _, hunter, grid, teams, name = keys[0]
    setting = "-H", hunter, *(("--map", name) if name else ("--grid", str(grid))), "--teams", teams
    return command_line(["arena", "replay", folder, "--game", str(game), *wumpuses, *setting])
