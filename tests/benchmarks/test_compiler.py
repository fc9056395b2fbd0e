"""Nodes as people write them: how fast they play, and what compiling them costs."""

import shutil
from functools import partial
from pathlib import Path

import pytest

from tests.benchmarks.measure import run_arena
from tests.benchmarks.workloads import Workload, matchup, tree_file
from tests.compiler.policies import STYLES, policy
from tests.compiler.test_students import ENTRIES, FOLDER

CONTEST = {"hunter": "random", "grids": 16, "fog": 3}
ONLY_NUMBERS = ("blackboard", "corners", "global_count", "modes", "radio", "spiral", "timer")
CATCH = {"if": "IsColocated", "then": "Grab"}
BUILT_IN = {
    5: CATCH | {"else": {"if": "SawRecently(4)", "then": "MoveToLastSeen", "else": "Search"}},
    6: CATCH | {"else": {"choose": ["Sweep", "MoveToward", "MoveToLastSeen"]}},
}


@pytest.mark.parametrize("name", [name for name in ENTRIES if name != "heat"])  # the release has no `me.height`
def test_students_entry(side_by_side, record, release, scaled, name):
    played = matchup(FOLDER / f"{name}.py", **CONTEST)
    settings = {"wumpuses": str(FOLDER / f"{name}.py"), "hunters": "random", "grids": 16, "fog": 3}
    before = partial(release.turns_per_s, scaled(50_000), **settings)
    ratio = side_by_side(Workload(played, scaled(5_000_000)).turns_per_s, before)
    # A search with its own queue is a scalar loop, and as slow as the search is long.
    record(f"{name}.py", ratio, at_least=None if name == "breadth_first" else 50, of="the release")
    if name in ONLY_NUMBERS:
        size = len(played.contenders[0].blueprint.outline)
        built_in = Workload(matchup(tree_file("like", BUILT_IN[size]), **CONTEST), scaled(50_000_000))
        longer = Workload(played, scaled(50_000_000))
        ratios = sorted(longer.turns_per_s() / built_in.turns_per_s() for _ in range(3))
        record(f"{name}.py", ratios[1], at_least=0.5, of=f"a built-in tree of {size} nodes")


@pytest.mark.parametrize("style", STYLES)
def test_table_policy(side_by_side, record, scaled, style):
    Path("learned.py").write_text(policy(style, 16))
    table, chaser = (Workload(matchup(entry, grids=16), scaled(50_000_000)) for entry in ("learned.py", "chaser"))
    record(
        f"a table policy, as {style}", side_by_side(table.turns_per_s, chaser.turns_per_s), at_least=0.5, of="chaser"
    )


@pytest.mark.all_cores
@pytest.mark.parametrize("names", [["timer"], ["explorer"], ["breadth_first"], ENTRIES], ids=lambda names: names[-1])
def test_compiling(side_by_side, record, monkeypatch, names):
    """The engine, its generator and the built-in nodes are in the cache already."""
    monkeypatch.setenv("ARENA_CACHE_DIR", str(Path("cache").absolute()))
    Path("class").mkdir()
    for name in (*names, "utils")[: len(names) + ("corners" in names)]:
        shutil.copy(FOLDER / f"{name}.py", "class")
    line = "tournament", "contest", "--games", 2000, "--python"
    run_arena(*line, "-w", FOLDER / "lucky.py", "-w", "tracker", "-w", "sweeper")
    first, later = (run_arena(*line, "-w", "class").seconds for _ in range(2))
    each = side_by_side(lambda: first - later, lambda: len(names), rounds=1)
    record(
        f"compiling {names[0] + '.py' if len(names) == 1 else 'a class, for each entry'}",
        each,
        at_most=2,
        of="a second",
    )
