"""Whether two speeds differ: those of two trees, or of one tree now and earlier."""

import math
from typing import Any, NamedTuple

import pandas as pd

from arena.game.matchup import MatchupKey
from arena.settings.manifest import OK

KEY = [*MatchupKey._fields, "engine"]
MEASURES = ("decisions_per_s", "turns_per_s")
YARDSTICK = "yardstick_per_s"
COLUMNS = [*KEY, "measure", "before", "after", "ratio", "ratio_low", "ratio_high", "verdict"]
TOLERANCE = 10
"""In percent. Two processes lay out their memory differently, and no interval within one of them can see that."""

Row = dict[str, Any]


class Ratio(NamedTuple):
    ratio: float
    low: float
    high: float
    verdict: str


def speed_ratio(row: Row, other: Row, measure: str, tolerance: float) -> Ratio:
    """The interval spans the ratio as measured, and the ratio allowing for a change in the machine's own speed."""
    ratio, drift = row[measure] / other[measure], row[YARDSTICK] / other[YARDSTICK]
    widths = (math.log(each[f"{measure}_high"] / each[f"{measure}_low"]) for each in (row, other))
    margin = math.exp(math.hypot(*widths) / 2)
    low, high = ratio / margin / max(1, drift), ratio * margin / min(1, drift)
    least = 1 - tolerance / 100
    verdict = "slower" if high < least else "faster" if low > 1 / least else "unclear"
    return Ratio(ratio, low, high, verdict if row["status"] == other["status"] == OK else "error")


def changes(now: pd.DataFrame, earlier: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """A row for each measure of each matchup that both have. A tree that is no longer compiled has changed engine."""
    after, rows = _by_key(now), []
    uncompiled = {key[:-1]: row for key, row in after.items() if not row["compiles"]}
    for key, old in _by_key(earlier).items():
        if (new := after.get(key) or uncompiled.get(key[:-1])) and old["status"] == OK:
            rows += [(*key, each, old[each], new[each], *speed_ratio(new, old, each, tolerance)) for each in MEASURES]
    return pd.DataFrame(rows, columns=COLUMNS)


def _by_key(table: pd.DataFrame) -> dict[tuple[object, ...], Row]:
    return {tuple(row[name] for name in KEY): row for row in table.to_dict("records")}
