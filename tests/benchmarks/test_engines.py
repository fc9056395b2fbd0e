"""The engines by themselves, on one core, per CPU-second."""

import os
import random
import statistics
import sys
from functools import partial
from itertools import product
from pathlib import Path

import pytest

from arena.entries import roster
from tests.benchmarks.measure import KNOWN_MEANS, cpu_seconds, require_known_mean, run_peer
from tests.benchmarks.peers import plain_objects
from tests.benchmarks.workloads import (
    DECISIONS,
    HUNTER_ACTIONS,
    PYTHON,
    WUMPUS_ACTIONS,
    Workload,
    matchup,
    matchups,
    random_tree,
    tree_file,
)

MILLION = 10**6
GRIDS = 8, 16, 32, 128, 1024
RANDOM_PAIRS = 60

SMELL = """
    from arena import DecisionNode, Grab, IsColocated, IsWithin, MoveToward, Search

    class IsNear(DecisionNode):
        def is_true(self):
            return abs(self.me.x - self.target.x) + abs(self.me.y - self.target.y) <= 3

    def build(me, target, own=True):
        branches = dict(if_true=MoveToward(me, target), if_false=Search(me))
        near = IsNear(me, target, **branches) if own else IsWithin(me, target, 3, **branches)
        return IsColocated(me, target, if_true=Grab(me, target), if_false=near)
"""


def test_standard_against_c(side_by_side, record, c_peer, scaled):
    standard = Workload(matchup(), scaled(200 * MILLION))
    ratio = side_by_side(standard.turns_per_s, c_peer, rounds=5)
    require_known_mean(standard.turns, standard.games)
    speed = f"{standard.turns / standard.cpu_seconds / MILLION:.0f} M turns/s"
    record("engine, standard against random", ratio, at_least=3.4, of="C", note=speed)


def test_standard_against_jax(side_by_side, record, scaled):
    pytest.importorskip("jax")
    jax = partial(run_peer, [sys.executable, Path(__file__).parent / "peers/tuned_jax.py"], KNOWN_MEANS[16])
    ratio = side_by_side(Workload(matchup(), scaled(400 * MILLION)).turns_per_s, jax)
    has_avx512 = "avx512bw" in Path("/proc/cpuinfo").read_text() and "NUMBA_CPU_NAME" not in os.environ
    record("engine, standard against random", ratio, at_least=4.3 if has_avx512 else 3, of="JAX")


def against_c(workloads, c_peer, grid=16):
    """Each workload's better of two passes, over the best of C's runs before, between and after them."""
    c = partial(c_peer, grid, 500_000 if grid <= 16 else 30_000)
    first, passes = c(), [({name: each.turns_per_s() for name, each in workloads.items()}, c()) for _ in range(2)]
    best_c = max(first, *(speed for _, speed in passes))
    return {name: max(speeds[name] for speeds, _ in passes) / best_c for name in workloads}


def record_worst(record, work, ratios, at_least):
    worst, misses = min(ratios, key=ratios.get), sum(ratio < at_least for ratio in ratios.values())
    record(work, ratios[worst], at_least=at_least, of="C", note=f"{worst}; {misses} of {len(ratios)} miss")


def test_roster(benchmark, record, c_peer, scaled):
    def measure():
        ratios = {}
        for grid in GRIDS:
            found = matchups(hunters=list(roster.hunters()), grids=grid).items()
            workloads = {f"{k.wumpus} v {k.hunter} on {grid}": Workload(m, scaled(8 * MILLION)) for k, m in found}
            ratios |= against_c(workloads, c_peer, grid)
        return ratios

    ratios = benchmark.extra_info["ratios"] = benchmark.pedantic(measure)
    record_worst(record, "roster matchups, grids 8 to 1,024: worst", ratios, at_least=1.5)
    record("roster matchups, grids 8 to 1,024: median", statistics.median(ratios.values()), of="C")


def random_pairs():
    for seed in range(RANDOM_PAIRS):
        chance = random.Random(seed)
        size = chance.choice([1, *range(3, 14), 15])
        wumpus, hunter = random_tree(chance, size, WUMPUS_ACTIONS), random_tree(chance, 16 - size, HUNTER_ACTIONS)
        yield tree_file(f"wumpus{seed}", wumpus), tree_file(f"hunter{seed}", hunter)


def test_random_pairs(benchmark, record, c_peer, scaled):
    workloads = {
        f"seed {seed}": Workload(matchup(*pair), scaled(10 * MILLION)) for seed, pair in enumerate(random_pairs())
    }
    assert {sum(len(tree.blueprint.outline) for tree in each.matchup.contenders) for each in workloads.values()} == {16}
    ratios = benchmark.extra_info["ratios"] = benchmark.pedantic(against_c, (workloads, c_peer))
    record("random pairs of 16 nodes: median", statistics.median(ratios.values()), at_least=1.5, of="C")
    record_worst(record, "random pairs of 16 nodes: worst", ratios, at_least=0.8)


def against_release(release, turns, wumpus="standard", hunter="random", rounds=3):
    ours, theirs = (
        Workload(matchup(wumpus, hunter), turns),
        partial(release.turns_per_s, wumpuses=wumpus, hunters=hunter),
    )
    return statistics.median(ours.turns_per_s() / theirs(turns) for _ in range(rounds))


def test_against_the_release(benchmark, record, release, scaled):
    ratio = benchmark.pedantic(against_release, (release, scaled(200 * MILLION)), {"rounds": 7})
    record("engine, standard against random", ratio, at_least=1.25, of="the release")
    for work, pairs in (
        ("roster matchups", product(release.wumpuses, release.hunters)),
        ("random pairs", random_pairs()),
    ):
        ratios = [against_release(release, scaled(10 * MILLION), *pair) for pair in pairs]
        note = f"worst {min(ratios):.2f}"
        record(f"engine, {work}: median", statistics.median(ratios), at_least=1.15, of="the release", note=note)


def test_users_node(side_by_side, record, write, scaled):
    entry = write("smell.py", SMELL)
    own, built_in = (Workload(matchup(f"{entry}(own={own})"), scaled(100 * MILLION)) for own in (True, False))
    ratio = side_by_side(own.turns_per_s, built_in.turns_per_s)
    assert own.turns == built_in.turns
    record("a user's arithmetic node", ratio, at_least=0.7, of="a built-in")


def test_states(side_by_side, record, scaled):
    chase = {"if": "IsColocated", "then": "Grab", "else": "MoveToward"}
    tree = {"if": "IsVisible", "then": chase, "else": {"if": "IsWithin(4)", "then": chase, "else": "Search"}}
    pair = matchup("stalker"), matchup(tree_file("stateless", tree))
    assert len({len(each.wumpus_trees[0].blueprint.outline) for each in pair}) == 1
    ratio = side_by_side(*(Workload(each, scaled(100 * MILLION)).turns_per_s for each in pair))
    record("a tree with states", ratio, at_least=0.7, of="one of its size without")


def test_small_teams(side_by_side, record, scaled):
    four, one = Workload(matchup(teams="4v4"), scaled(10 * MILLION)), Workload(matchup(), scaled(100 * MILLION))
    record(
        "4v4, decisions per second", side_by_side(four.decisions_per_s, one.decisions_per_s), at_least=1 / 3, of="1v1"
    )


def test_large_teams(side_by_side, record, scaled):
    # The grid is large and the games short, so that both teams stay near their full size.
    four = Workload(matchup(teams="4v4", grids=256, max_turns=64), scaled(10 * MILLION))
    hundred = Workload(matchup(teams="100v100", grids=256, max_turns=64), scaled(1 << 17))
    ratio = side_by_side(four.turns_per_s, hundred.turns_per_s)
    record("100v100, time per turn", ratio, at_most=100 * 100 / (4 * 4), of="4v4")


@pytest.mark.parametrize(
    ("kind", "decisions"), [("random", DECISIONS), ("coin tosses", ["RandomDecision"])], ids=["random", "coins"]
)
def test_large_tree(side_by_side, record, scaled, kind, decisions):
    """Most branches of a random tree are never taken. Coin tosses spread the games over the tree."""
    large = matchup(tree_file("large", random_tree(random.Random(0), 1000, WUMPUS_ACTIONS, decisions)))
    compiled, python = Workload(large, scaled(8 * MILLION)), Workload(large, scaled(50_000), PYTHON)
    ratio = side_by_side(compiled.turns_per_s, python.turns_per_s)
    record(f"a tree of 1,000 nodes: {kind}", ratio, at_least=20, of="the Python engine")


def peer_turns_per_s(games, players):
    played = []
    spent = cpu_seconds(lambda: played.append(plain_objects.play(games, players)))
    require_known_mean(played[0], games)
    return played[0] / spent


def test_python_engine_against_py_trees(side_by_side, record, scaled):
    pytest.importorskip("py_trees")
    from tests.benchmarks.peers.behaviour_trees import players

    # It plays the very games of the bare objects, whose mean can be checked over many more.
    assert plain_objects.play(100, players) == plain_objects.play(100)
    ours = Workload(matchup(), scaled(400_000), PYTHON)
    ratio = side_by_side(ours.turns_per_s, partial(peer_turns_per_s, scaled(700), players))
    record("the Python engine", ratio, at_least=8, of="py_trees")


def test_python_engine_against_bare_objects(side_by_side, record, scaled):
    ours = Workload(matchup(), scaled(400_000), PYTHON)
    ratio = side_by_side(ours.turns_per_s, partial(peer_turns_per_s, scaled(25_000), plain_objects.players))
    require_known_mean(ours.turns, ours.games)
    record("the Python engine", ratio, at_least=0.5, of="bare objects")
