"""The tables that describe each matchup by itself: `summary` and `capture_curve`."""

from dataclasses import asdict
from fractions import Fraction
from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.settings.values import Settings
from arena.stats.inference import wilson
from arena.stats.parameters import parameter_columns
from arena.stats.tally import Counts, Tally
from arena.stats.wording import notes

QUANTILES = {"median_turns": Fraction(1, 2), "p90_turns": Fraction(9, 10)}
REPEATED = "every game ended alike from the fixed start, so they may be one game repeated"


def summary(tally: Tally) -> pd.DataFrame:
    sample, errors = tally.sample, sum(tally.errors.values())
    rate_low, rate_high = wilson(tally.captured, tally.games)
    low, high = sample.interval()
    table = tally.matchups.assign(
        games=tally.games,
        captured=tally.captured,
        errors=errors,
        capture_rate=tally.captured / tally.games,
        capture_rate_low=rate_low,
        capture_rate_high=rate_high,
        mean_turns=sample.mean,
        mean_turns_low=low,
        mean_turns_high=high,
        **{name: _quantile(tally, share) for name, share in QUANTILES.items()},
        method=sample.method,
        note=_notes(tally),
        partial=tally.is_partial,
    ).assign(**setting_columns(tally.run.manifest.settings, tally.run.manifest.rules_version, len(tally.keys)))
    return pd.concat([table, parameter_columns(tally.run.manifest, table)], axis="columns")


def capture_curve(tally: Tally) -> pd.DataFrame:
    matchups = tally.matchups.astype(dict.fromkeys(("wumpus", "hunter", "teams"), "category"))
    columns = {name: column.array.take(tally.rows) for name, column in matchups.items()}
    columns |= {"turn": tally.turns, "capture_rate": _captured_so_far(tally) / tally.games}
    return pd.DataFrame(columns, copy=False)


def repeats_one_game(tally: Tally) -> NDArray[np.bool_]:
    """For each matchup, whether its results look like those of a game without chance."""
    return tally.sample.is_constant & (tally.run.manifest.settings.start is not None and tally.games > 1)


def _captured_so_far(tally: Tally) -> Counts:
    in_earlier_rows = tally.captured.cumsum() - tally.captured
    return np.asarray(tally.counts.cumsum() - in_earlier_rows[tally.rows])


def _quantile(tally: Tally, share: Fraction) -> pd.arrays.IntegerArray:
    wanted, so_far = ceil(share * tally.games), _captured_so_far(tally)
    crossings = (so_far >= wanted) & (so_far - tally.counts < wanted)
    turns = np.zeros(len(tally.keys), np.int64)
    turns[tally.rows[crossings]] = tally.turns[crossings]
    return pd.arrays.IntegerArray(turns, turns == 0)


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
