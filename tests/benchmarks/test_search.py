"""What `evolve` and `tune` find, over five seeds and on fresh games. The peers get five times the CPU time.

The search's constants were chosen on `contest` and "a hunter" alone.
"""

import statistics
import time
from pathlib import Path

import pytest

import arena
from arena.api.evolve import prepare
from arena.api.searching import local_arena, unseen
from arena.progress import Progress
from arena.search.evolution import Evolution
from arena.search.pruning import best_of_each_size
from arena.search.response import Response
from arena.search.task import Allowance
from arena.search.tuning import Tuner, tolerance
from arena.settings.request import make_request
from tests.benchmarks.measure import run_arena

SEEDS, FRESH_SEED, FRESH_GAMES = range(1, 6), 99, 100_000
MAX_NODES, CPU_SECONDS, HANDICAP = 31, 4, 5
EVOLVING = {
    "contest": ("wumpus", {"config": "contest"}),
    "a pack": ("wumpus", {"wumpuses": "driver", "hunters": "coward", "teams": "2v2", "grids": 12, "fog": 2}),
    "a maze": ("wumpus", {"wumpuses": "standard", "hunters": ["random", "hider"], "maps": "maze", "fog": 3}),
    "a hunter": ("hunter", {"wumpuses": ["driver+blocker", "tracker"], "teams": "3v1", "grids": 8, "fog": 2}),
    "a hunter in rooms": ("hunter", {"wumpuses": ["chaser", "smell(8)"], "maps": "rooms", "teams": "3v1"}),
}
FORGETFUL = """
params: {doze: 0.0, radius: 3, memory: 12, stray: 0.5}
tree:
  if: IsColocated
  then: Grab
  else:
    if: RandomDecision(doze)
    then: Wait
    else:
      if: IsWithin(radius)
      then: MoveToward
      else:
        if: SawRecently(memory)
        then: MoveToLastSeen
        else: {if: RandomDecision(stray), then: Search, else: Sweep}
"""
TUNING = {
    "three parameters": (
        "wumpus",
        "forgetful.yaml(radius=0..6, memory=1..40, stray=0.0..1.0)",
        None,
        {"config": "contest"},
    ),
    "a hunter": ("hunter", "coward(radius=1..12, slip=0.05..0.9)", None, {"wumpuses": "tracker"}),
    "a rate on a map": (
        "wumpus",
        "forgetful.yaml(doze=0.0..1.0, radius=1..8)",
        0.55,
        {"maps": "rooms", "max_turns": 200},
    ),
}


@pytest.fixture
def share(request):
    return min(1, request.config.getoption("scale"))


def over_seeds(benchmark, ratio):
    ratios = benchmark.pedantic(lambda: list(map(ratio, SEEDS)))
    return statistics.mean(ratios), "each seed: " + " ".join(f"{each:.3f}" for each in ratios)


@pytest.mark.all_cores
def test_the_contest_in_twenty_seconds(benchmark, record, share, scaled):
    def turns(seed):
        run_arena("evolve", "contest", "--seconds", 20 * share, "--max-nodes", MAX_NODES, "--seed", seed, "--out", seed)
        fresh = arena.evaluate("contest", wumpuses=f"{seed}/best.yaml", seed=FRESH_SEED, games=scaled(FRESH_GAMES))
        return fresh.mean_turns.mean()

    mean, note = over_seeds(benchmark, turns)
    record("arena evolve contest --seconds 20", mean, at_most=25.2, of="turns", note=note)


@pytest.mark.parametrize("name", EVOLVING)
def test_evolve_against_deap(benchmark, record, share, scaled, name):
    searchers = pytest.importorskip("tests.benchmarks.peers.searchers")
    role, settings = EVOLVING[name]

    def ratio(seed):
        with local_arena(make_request(**settings, seed=seed, workers=1), Progress(False)) as local:
            task = local.task(role)
            _, setup, words, starts = prepare(local, unseen(task), MAX_NODES)
            began = time.process_time()
            evolution = Evolution(setup.track, words, MAX_NODES, Allowance(seconds=CPU_SECONDS * share))
            evolution.start(starts)
            evolution.run()
            ours, spent = best_of_each_size(evolution, Allowance())[-1], time.process_time() - began
            theirs = searchers.genetic_programming(setup, words, starts, MAX_NODES, HANDICAP * spent, seed)
            played = task.play_all(list(map(setup.track.assembler.team, (ours, theirs))), range(scaled(FRESH_GAMES)))
        return (played[0].turns.mean() / played[1].turns.mean()) ** task.sign

    mean, note = over_seeds(benchmark, ratio)
    of = "DEAP's turns" if role == "wumpus" else "our turns, for DEAP's hunter"
    record(f"evolve in a fifth of the time: {name}", mean, at_most=1, of=of, note=note)


@pytest.mark.parametrize("name", TUNING)
def test_tune_against_optuna(benchmark, record, scaled, name):
    searchers = pytest.importorskip("tests.benchmarks.peers.searchers")
    role, entry, target, settings = TUNING[name]
    figure = "mean_turns" if target is None else "capture_rate"
    Path("forgetful.yaml").write_text(FORGETFUL)

    def ratio(seed):
        request = make_request(**settings, seed=seed, workers=1)
        with local_arena(request, Progress(False)) as local:
            task, sweep = local.task(role), request.resolver.sweep(entry)

            def loss(scores):
                """A miss counts only beyond the tolerance."""
                mean = scores.figure(figure).mean()
                return mean**task.sign if target is None else max(abs(mean - target), tolerance(figure, target))

            Tuner(Response(task, sweep, figure, Allowance()))  # compiles
            began = time.process_time()
            response = Response(unseen(task), sweep, figure, Allowance())
            ours = response.entry(Tuner(response).tune(target))
            theirs = searchers.default_sampler(
                unseen(task), sweep, loss, HANDICAP * (time.process_time() - began), seed
            )
            played = task.play_all([task.team(each.trees) for each in (ours, theirs)], range(scaled(10 * FRESH_GAMES)))
        return loss(played[0]) / loss(played[1])

    mean, note = over_seeds(benchmark, ratio)
    record(f"tune in a fifth of the time: {name}", mean, at_most=1.002, of="Optuna's loss", note=note)
