"""`arena.benchmark` and `arena.profile`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from arena import validate
from arena.bench import folder
from arena.bench.changes import TOLERANCE, changes
from arena.bench.games import COMPILED, PYTHON
from arena.bench.node_costs import Profile, profile_side
from arena.bench.speeds import announcing, measure_speeds
from arena.bench.timer import ROUNDS, Timer
from arena.entries.resolve import EntrySpec
from arena.errors import InputError, unknown
from arena.explain.check import SPARRING, Checker
from arena.files import typed_path
from arena.game.matchup import Matchup, MatchupKey
from arena.game.rules import RULE_NAMES
from arena.progress import Progress
from arena.runner.lineup import Lineup
from arena.settings.request import make_request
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
    no_longer_loading: frozenset[str] = frozenset()
    """A folder's entries that the earlier benchmark timed, and that are now left out."""

    @property
    def has_failed(self) -> bool:
        """Whether every game ended in an error."""
        return bool((self.speeds["error_rate"] == 1).all())

    @property
    def has_regressed(self) -> bool:
        """Whether anything is slower than in the earlier benchmark, or now raises."""
        is_worse = self.changes is not None and self.changes["verdict"].isin(["slower", "error"]).any()
        return bool(is_worse or self.no_longer_loading)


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
    earlier, earlier_conditions = folder.read(typed_path(compare)) if compare is not None else (None, {})
    saving = nullcontext() if out is None else output_folder(typed_path(out), folder.FILES)
    with saving as path, _prints_discarded():
        lineup = _lineup(settings, reporter)
        matchups, conditions = _matchups(lineup), folder.conditions(lineup.settings, timer.rounds, tolerance)
        if earlier is not None:
            _require_overlap(matchups, engine, earlier, str(compare))
        for note in lineup.notes(compiling=engine != PYTHON):
            reporter.note(note)
        for difference in folder.differences(conditions, earlier_conditions):
            reporter.note(f"Since {compare}: {difference}.")
        speeds = measure_speeds(matchups, engine, tolerance, timer, reporter)
        changed = None if earlier is None else changes(speeds, earlier, tolerance)
        if not lineup.settings.maps:
            speeds, changed = speeds.drop(columns="map"), None if changed is None else changed.drop(columns="map")
        if path:
            folder.save(path, speeds, changed, conditions)
    left_out = lineup.manifest.wumpuses.keys() - lineup.wumpuses | lineup.manifest.hunters.keys() - lineup.hunters
    timed = () if earlier is None else (*earlier["wumpus"], *earlier["hunter"])
    return Benchmark(speeds, changed, conditions, frozenset(left_out).intersection(timed))


def profile(entry: EntrySpec, *, as_hunter: bool = False, rounds: int = ROUNDS, **settings: Any) -> list[Profile]:
    """Time each node of an entry in each engine. There is one profile for each of its trees in each matchup.

    The settings are those of `benchmark`. A Wumpus plays `random` by default, and a hunter plays `standard`.
    """
    timer, side = Timer(rounds), "hunters" if as_hunter else "wumpuses"
    if side in settings:
        role, other = ("hunter", "a Wumpus") if as_hunter else ("Wumpus", "a hunter")
        raise InputError(f"the entry is profiled as the {role}, so its opponent must be {other}")
    reporter = Progress()
    with _prints_discarded():
        matchups = _matchups(_lineup({"wumpuses": "standard", **settings, side: entry}, reporter))
        with announcing(reporter) if any(matchup.is_compiled for matchup in matchups.values()) else nullcontext():
            return [each for key in matchups for each in profile_side(key, matchups[key], as_hunter, timer)]


@contextmanager
def _prints_discarded() -> Iterator[None]:
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        yield


def _lineup(settings: dict[str, Any], reporter: Progress) -> Lineup:
    for name in settings.keys() - SETTINGS:
        raise unknown("setting", name, SETTINGS)
    # A request that says nothing would be for the default tournament.
    request = make_request(**settings, record=0)
    with Checker(make_request(None, **settings | SPARRING)) as checker:
        wumpuses, hunters = checker.screened(request.wumpuses, "wumpus"), checker.screened(request.hunters, "hunter")
    lineup = Lineup(replace(request, wumpuses=wumpuses, hunters=hunters))
    for note in lineup.left_out():
        reporter.note(note)
    return lineup


def _matchups(lineup: Lineup) -> dict[MatchupKey, Matchup]:
    return {key: lineup.matchup(key) for key in lineup.manifest.matchups}


def _require_overlap(matchups: dict[MatchupKey, Matchup], engine: str, earlier: pd.DataFrame, path: str) -> None:
    rows = earlier if engine == "auto" else earlier[earlier["engine"] == engine]
    if matchups.keys().isdisjoint(rows[list(MatchupKey._fields)].itertuples(index=False, name=None)):
        raise InputError("this benchmark timed none of these matchups, so there is nothing to compare", path)
