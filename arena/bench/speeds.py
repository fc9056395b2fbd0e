"""The speed of every matchup on every engine, as one table."""

import math
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from arena.bench.changes import KEY, MEASURES, YARDSTICK, speed_ratio
from arena.bench.games import COMPILED, PYTHON, Games, status
from arena.bench.positions import survey
from arena.bench.python_decisions import PythonDecisions, empty_laps
from arena.bench.timer import Probe, Sample, Timer, net, rate, typical_lap
from arena.game.matchup import Matchup
from arena.progress import Progress
from arena.store.manifest import OK, MatchupKey

YARDSTICK_STEPS = 100_000


class Subject:
    """A matchup, warmed up and ready to be timed on each engine that can play it."""

    def __init__(self, key: MatchupKey, matchup: Matchup, engine: str, timer: Timer) -> None:
        self.key, self.compiles = key, matchup.is_compiled
        self.in_python = Games(matchup, PYTHON, timer)
        self.survey = survey(self.in_python.matchup, timer.clock)
        self.engines: dict[str, tuple[Games, Probe]] = {}
        self.engines[PYTHON] = self.in_python, PythonDecisions(self.in_python, timer.clock)

    def row(self, engine: str, samples: dict[Probe, list[Sample]], lap_cost: float) -> dict[str, Any]:
        games, decisions = self.engines[engine]
        rates = rate(samples[decisions], lap_cost if engine == PYTHON else 0), rate(samples[games])
        row = dict(zip(KEY, (*self.key, engine), strict=True))
        for measure, figures in zip(MEASURES, rates, strict=True):
            row |= dict(zip((measure, f"{measure}_low", f"{measure}_high"), figures, strict=True))
        median, p99 = _quantiles(samples[decisions], lap_cost) if engine == PYTHON else (math.nan, math.nan)
        return row | {
            "nodes_per_decision": self.survey.nodes_per_decision,
            "median_decision_ns": median,
            "p99_decision_ns": p99,
            "compiles": self.compiles,
            "cut_at_turn": min(filter(None, (games.cut_at, self.in_python.cut_at)), default=None),
            "error_rate": games.error_rate,
            "status": status((*self.survey.faults, *games.faults())),
        }


def measure_speeds(
    matchups: dict[MatchupKey, Matchup], engine: str, tolerance: float, timer: Timer, progress: Progress
) -> pd.DataFrame:
    subjects = []
    compiling = engine != PYTHON and any(matchup.is_compiled for matchup in matchups.values())
    with _announcing(progress) if compiling else nullcontext(), progress.bar(len(matchups), "warm-ups") as advance:
        for key, matchup in matchups.items():
            subjects.append(Subject(key, matchup, engine, timer))
            advance(1)
    yardstick, nothing = partial(_yardstick, timer), partial(empty_laps, timer.clock)
    probes = [probe for subject in subjects for pair in subject.engines.values() for probe in pair]
    with progress.bar(timer.rounds, "rounds") as advance:
        samples = timer.interleave([yardstick, nothing, *probes], advance)
    lap_cost, machine_speed = typical_lap(samples[nothing]), rate(samples[yardstick]).value
    rows = [
        subject.row(name, samples, lap_cost) | {YARDSTICK: machine_speed}
        for name in (COMPILED, PYTHON)
        for subject in subjects
        if name in subject.engines
    ]
    return pd.DataFrame(_against_baselines(rows, tolerance)).astype({"cut_at_turn": "Int64"})


def _announcing(progress: Progress) -> AbstractContextManager[None]:
    from arena.game.compiled.cache import announcing_compilation

    return announcing_compilation(lambda: progress.note("Compiling first. This is done once, and is not timed."))


def _yardstick(timer: Timer, _: int) -> Sample:
    """Work that no change to a tree or an engine can touch. It shows how fast the machine is at present."""
    return timer.time(lambda: sum(1 for _ in range(YARDSTICK_STEPS)))


def _quantiles(samples: list[Sample], lap_cost: float) -> Iterable[float]:
    laps = net(np.concatenate([sample.laps for sample in samples]), lap_cost)
    return np.quantile(laps, [0.5, 0.99]).tolist() if len(laps) else (math.nan, math.nan)


def _against_baselines(rows: list[dict[str, Any]], tolerance: float) -> list[dict[str, Any]]:
    """In each setting, decisions are compared with those of the first tree that raised nothing."""
    baselines: dict[tuple[Any, ...], dict[str, Any]] = {}
    for row in sorted(rows, key=lambda row: row["status"] != OK):
        baseline = baselines.setdefault(tuple(row[name] for name in KEY[1:]), row)
        ratio, *_, verdict = speed_ratio(row, baseline, MEASURES[0], tolerance)
        is_baseline = row is baseline and verdict != "error"
        row |= {"baseline": baseline["wumpus"], "ratio": ratio, "verdict": "baseline" if is_baseline else verdict}
    return rows
