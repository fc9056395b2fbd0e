"""The tables that describe each matchup by itself: `summary`, `capture_curve` and `capture_cells`."""

from dataclasses import asdict
from fractions import Fraction
from math import ceil

import numpy as np
import pandas as pd

from arena.settings.values import Settings
from arena.stats.histogram import Counts
from arena.stats.inference import METHOD, Flags, Floats, wilson
from arena.stats.parameters import parameter_columns
from arena.stats.tally import Tally
from arena.stats.wording import notes

QUANTILES = {"median_turns": Fraction(1, 2), "p90_turns": Fraction(9, 10)}
REPEATED = "every game ended alike from the fixed start, so they may be one game repeated"


def summary(tally: Tally) -> pd.DataFrame:
    low, high = tally.sample.interval()
    figures = {
        "games": tally.games,
        "captured": tally.captured,
        "exited": tally.exited,
        "errors": sum(tally.errors.values()),
        **_rate("capture_rate", tally.captured, tally.games),
        **_rate("exit_rate", tally.exited, tally.games),
        "mean_turns": tally.sample.mean,
        "mean_turns_low": low,
        "mean_turns_high": high,
        **_quantiles(tally),
        "method": METHOD,
        "note": _notes(tally),
        "partial": tally.is_partial,
    }
    settings = setting_columns(tally.settings, tally.manifest.rules_version, len(tally.keys))
    table = pd.DataFrame(dict(tally.matchups) | figures | settings)
    return pd.concat([table, parameter_columns(tally.manifest, table)], axis="columns")


def capture_curve(tally: Tally) -> pd.DataFrame:
    rows, turns, counts = tally.capture_turns
    so_far = counts.cumsum() - _captured_in_earlier_rows(tally)[rows]
    return tally.matchups_at(rows).assign(turn=turns.astype(np.int32), capture_rate=so_far / tally.games)


def capture_cells(tally: Tally) -> pd.DataFrame:
    """A matchup whose captures were not all counted is left out."""
    rows, cells, counts = tally.totals.capture_cells.items()
    if tally.totals.uncounted:
        is_whole = ~np.isin(rows, list(tally.totals.uncounted))
        rows, cells, counts = rows[is_whole], cells[is_whole], counts[is_whole]
    widths = {board.name: board.width for board in tally.settings.maps}
    y, x = np.divmod(cells, np.array([widths.get(key.map, key.grid) for key in tally.keys], np.int64)[rows])
    return tally.matchups_at(rows).assign(x=x, y=y, captures=counts)


def repeats_one_game(tally: Tally) -> Flags:
    """For each matchup, whether its results look like those of a game without chance."""
    return np.asarray((tally.sample.variance == 0) & (tally.settings.start is not None and tally.games > 1))


def _rate(name: str, successes: Counts, games: int) -> dict[str, Floats]:
    low, high = wilson(successes, games)
    return {name: successes / games, f"{name}_low": low, f"{name}_high": high}


def _captured_in_earlier_rows(tally: Tally) -> Counts:
    return np.cumsum(tally.captured) - tally.captured


def _quantiles(tally: Tally) -> dict[str, pd.arrays.IntegerArray]:
    _, turns, counts = tally.capture_turns
    so_far, quantiles = counts.cumsum(), {}
    for name, share in QUANTILES.items():
        wanted = ceil(share * tally.games)
        reached, found = tally.captured >= wanted, np.zeros(len(tally.keys), np.int64)
        found[reached] = turns[so_far.searchsorted(_captured_in_earlier_rows(tally)[reached] + wanted)]
        quantiles[name] = pd.arrays.IntegerArray(found, ~reached)
    return quantiles


def _notes(tally: Tally) -> list[str]:
    has_median, has_p90 = (tally.captured >= ceil(share * tally.games) for share in QUANTILES.values())
    cases = {
        "one game only": np.full(len(tally.keys), tally.games == 1),
        REPEATED: repeats_one_game(tally),
        "no median or p90: under half of the games were captured": ~has_median,
        "no p90: under 90% of the games were captured": has_median & ~has_p90,
        "the Wumpus's errors count as max_turns": tally.errors["wumpus"] > 0,
        "the hunter's errors count as max_turns": tally.errors["hunter"] > 0,
    }
    return notes(len(tally.keys), cases)


def setting_columns(settings: Settings, rules_version: int, rows: int) -> dict[str, object]:
    """What a table of results says about how its games were played."""
    cells = " ".join(f"{x},{y}" for x, y in settings.start or ())
    rules = asdict(settings.rules) | {"fog": pd.array([settings.fog] * rows, "Int64"), "start": cells}
    return {"seed": settings.seed, **rules, "rules_version": rules_version}
