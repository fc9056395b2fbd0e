"""The speed of every matchup on every engine, as one table."""

import math
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np
import pandas as pd

from arena.bench.changes import KEY, MEASURES, YARDSTICK, Row, speed_ratio
from arena.bench.decisions import compiled_nodes, empty_laps, python_decisions
from arena.bench.games import COMPILED, PYTHON, Games
from arena.bench.timer import Probe, Timer, Timing, net, rate, typical_lap
from arena.game.matchup import Matchup, MatchupKey
from arena.progress import Progress
from arena.settings.manifest import OK

YARDSTICK_STEPS = 100_000


class Subject:
    """A matchup on one engine, warmed up and ready to be timed."""

    def __init__(self, key: MatchupKey, matchup: Matchup, engine: str, timer: Timer) -> None:
        self.key, self.engine, self.games = key, engine, Games(matchup, engine, timer)
        self.decisions: Probe = partial(python_decisions, self.games, timer)
        if engine == COMPILED:
            self.decisions = partial(compiled_nodes, self.games, range(len(matchup.wumpus_trees)))

    def row(self, timings: dict[Probe, list[Timing]], lap_cost: float) -> Row:
        games, decisions, in_python = self.games, timings[self.decisions], self.engine == PYTHON
        row = dict(zip(KEY, (*self.key, self.engine), strict=True))
        for measure, figures in zip(
            MEASURES, (rate(decisions, lap_cost * in_python), rate(timings[games])), strict=True
        ):
            row |= dict(zip((measure, f"{measure}_low", f"{measure}_high"), figures, strict=True))
        median, p99 = _quantiles(decisions, lap_cost) if in_python else (math.nan, math.nan)
        return row | {
            "nodes_per_decision": games.nodes_per_decision,
            "median_decision_ns": median,
            "p99_decision_ns": p99,
            "compiles": games.matchup.is_compiled,
            "cut_at_turn": games.cut_at,
            "error_rate": games.error_rate,
            "status": games.status(),
        }


def measure_speeds(
    matchups: dict[MatchupKey, Matchup], engine: str, tolerance: float, timer: Timer, progress: Progress
) -> pd.DataFrame:
    wanted = [(key, COMPILED) for key, matchup in matchups.items() if matchup.is_compiled and engine != PYTHON]
    compiling, subjects = bool(wanted), []
    wanted += [(key, PYTHON) for key, matchup in matchups.items() if engine != COMPILED or not matchup.is_compiled]
    with announcing(progress) if compiling else nullcontext(), progress.bar(len(wanted), "warm-ups") as advance:
        for key, name in wanted:
            subjects.append(Subject(key, matchups[key], name, timer))
            advance(1)
    yardstick, nothing = partial(_yardstick, timer), partial(empty_laps, timer)
    probes = [probe for subject in subjects for probe in (subject.games, subject.decisions)]
    with progress.bar(timer.rounds, "rounds") as advance:
        timings = timer.interleave([yardstick, nothing, *probes], advance)
    lap_cost, machine_speed = typical_lap(timings[nothing]), rate(timings[yardstick]).value
    rows = [subject.row(timings, lap_cost) | {YARDSTICK: machine_speed} for subject in subjects]
    return pd.DataFrame(_against_baselines(rows, tolerance)).astype({"cut_at_turn": "Int64"})


def announcing(progress: Progress) -> AbstractContextManager[None]:
    from arena.game.compiled.cache import announcing_compilation

    return announcing_compilation(lambda: progress.note("Compiling first. This is done once, and is not timed."))


def _yardstick(timer: Timer, _: int) -> Timing:
    """Work that no change to a tree or an engine can touch. It shows how fast the machine is at present."""
    return timer.time(lambda: sum(1 for _ in range(YARDSTICK_STEPS)))


def _quantiles(timings: list[Timing], lap_cost: float) -> Iterable[float]:
    laps = net(np.concatenate([timing.laps for timing in timings]), lap_cost)
    return np.quantile(laps, [0.5, 0.99]).tolist() if len(laps) else (math.nan, math.nan)


def _against_baselines(rows: list[Row], tolerance: float) -> list[Row]:
    """In each setting, decisions are compared with those of the first tree that raised nothing."""
    baselines: dict[tuple[object, ...], Row] = {}
    for row in sorted(rows, key=lambda row: row["status"] != OK):
        baseline = baselines.setdefault(tuple(row[name] for name in KEY[1:]), row)
        ratio, *_, verdict = speed_ratio(row, baseline, MEASURES[0], tolerance)
        is_baseline = row is baseline and verdict != "error"
        row |= {"baseline": baseline["wumpus"], "ratio": ratio, "verdict": "baseline" if is_baseline else verdict}
    return rows
