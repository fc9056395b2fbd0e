"""`arena.benchmark` and `arena.profile`."""

import os
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from arena import validate
from arena.bench import folder
from arena.bench.changes import TOLERANCE, changes
from arena.bench.games import COMPILED, PYTHON
from arena.bench.node_costs import Profile, profile_side
from arena.bench.speeds import measure_speeds
from arena.bench.timer import ROUNDS, Timer
from arena.entries.resolve import EntrySpec
from arena.errors import InputError, unknown
from arena.game.matchup import Matchup
from arena.game.rules import RULE_NAMES
from arena.progress import Progress
from arena.runner.lineup import Lineup
from arena.settings.request import make_request
from arena.store.manifest import MatchupKey
from arena.store.outputs import output_folder

SETTINGS = ("wumpuses", "hunters", "nodes", "grids", "maps", "teams", "seed", *RULE_NAMES)
ENGINES = ("auto", COMPILED, PYTHON)
Folder = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Benchmark:
    speeds: pd.DataFrame
    """One row per matchup and engine, as in `bench.csv`."""
    changes: pd.DataFrame | None
    """Against the benchmark given as `compare`."""
    conditions: folder.Conditions
    """The hardware, versions and settings."""

    @property
    def has_failed(self) -> bool:
        """Whether every game ended in an error."""
        return bool((self.speeds["error_rate"] == 1).all())

    @property
    def has_regressed(self) -> bool:
        """Whether anything is slower than in the earlier benchmark, or now raises."""
        return self.changes is not None and bool(self.changes["verdict"].isin(["slower", "error"]).any())


def benchmark(
    *,
    engine: str = ENGINES[0],
    rounds: int = ROUNDS,
    tolerance: float = TOLERANCE,
    out: Folder = None,
    compare: Folder = None,
    progress: bool | None = None,
    **settings: Any,
) -> Benchmark:
    """Time decisions and whole games on one core, for every Wumpus × hunter × board × teams and each engine.

    The settings are a tournament's for the matchups, the rules and the seed. `out` is a folder to save in, and
    `compare` one that was saved earlier.
    """
    engine, tolerance = validate.one_of("engine", engine, ENGINES), validate.number("tolerance", tolerance, 0, 99)
    timer, reporter = Timer(rounds), Progress(progress)
    earlier, earlier_conditions = folder.read(Path(compare).expanduser()) if compare is not None else (None, {})
    saving = nullcontext() if out is None else output_folder(Path(out).expanduser(), folder.FILES)
    with saving as path, redirect_stdout(sys.stderr):  # what a node prints is no result
        lineup = _lineup(settings)
        matchups, conditions = _matchups(lineup), folder.conditions(lineup.settings, timer.rounds, tolerance)
        if earlier is not None:
            _require_overlap(matchups, engine, earlier, str(compare))
        for note in lineup.notes() if engine != PYTHON else ():
            reporter.note(note)
        for difference in folder.differences(conditions, earlier_conditions):
            reporter.note(f"Since {compare}: {difference}.")
        speeds = measure_speeds(matchups, engine, tolerance, timer, reporter)
        changed = None if earlier is None else changes(speeds, earlier, tolerance)
        if not lineup.settings.maps:
            speeds, changed = speeds.drop(columns="map"), None if changed is None else changed.drop(columns="map")
        if path:
            folder.save(path, speeds, changed, conditions)
    return Benchmark(speeds, changed, conditions)


def profile(entry: EntrySpec, *, as_hunter: bool = False, rounds: int = ROUNDS, **settings: Any) -> list[Profile]:
    """Time each node of an entry in the Python engine. There is one profile for each of its trees in each matchup.

    The settings are those of `benchmark`. A Wumpus plays `random` by default, and a hunter plays `standard`.
    """
    timer, side = Timer(rounds), "hunters" if as_hunter else "wumpuses"
    if side in settings:
        role, other = ("hunter", "a Wumpus") if as_hunter else ("Wumpus", "a hunter")
        raise InputError(f"the entry is profiled as the {role}, so its opponent must be {other}")
    with redirect_stdout(sys.stderr):
        matchups = _matchups(_lineup({"wumpuses": "standard", **settings, side: entry}))
        return [each for key, matchup in matchups.items() for each in profile_side(key, matchup, as_hunter, timer)]


def _lineup(settings: dict[str, Any]) -> Lineup:
    for name in settings.keys() - SETTINGS:
        raise unknown("setting", name, SETTINGS)
    # A request that says nothing would be for the default tournament.
    return Lineup(make_request(**settings, record=0))


def _matchups(lineup: Lineup) -> dict[MatchupKey, Matchup]:
    return {key: lineup.matchup(key) for key in lineup.manifest.matchups}


def _require_overlap(matchups: dict[MatchupKey, Matchup], engine: str, earlier: pd.DataFrame, path: str) -> None:
    rows = earlier if engine == "auto" else earlier[earlier["engine"] == engine]
    if matchups.keys().isdisjoint(rows[list(MatchupKey._fields)].itertuples(index=False, name=None)):
        raise InputError("this benchmark timed none of these matchups, so there is nothing to compare", path)
