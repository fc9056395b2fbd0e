"""Maps, against C that has a table for everything."""

import random
import subprocess
from functools import partial
from pathlib import Path

import pytest

from arena.board.map_file import find_map
from tests.benchmarks.measure import run_arena, run_peer
from tests.benchmarks.workloads import Workload, matchup

MILLION = 10**6
MATCHUPS = {"standard": "random", "chaser": "coward"}


def rooms(side, room, seed=0):
    """Square rooms with a door or two in each inner wall, as a MovingAI file."""
    chance, period = random.Random(seed), room + 1
    rows = [["@" if room in (x % period, y % period) else "." for x in range(side)] for y in range(side)]
    for wall in range(room, side - 1, period):
        for first in range(0, side, period):
            for _ in range(1 + room // 8):
                doors = range(first, min(side, first + room))
                rows[wall][chance.choice(doors)] = rows[chance.choice(doors)][wall] = "."
    path = Path(f"rooms-{side}.map")
    path.write_text("\n".join(["type octile", f"height {side}", f"width {side}", "map", *map("".join, rows)]) + "\n")
    assert find_map(path).walled_off == 0
    return path


@pytest.fixture(scope="module")
def map_peer(tmp_path_factory):
    program = tmp_path_factory.mktemp("peers") / "map"
    subprocess.run(["cc", "-O3", "-march=native", Path(__file__).parent / "peers/map.c", "-o", program], check=True)
    return program


@pytest.mark.parametrize("wumpus", MATCHUPS)
@pytest.mark.parametrize(("side", "room"), [(32, 3), (53, 8)])
def test_against_c(side_by_side, record, scaled, map_peer, side, room, wumpus):
    path = rooms(side, room)
    workload = Workload(matchup(wumpus, MATCHUPS[wumpus], maps=path), scaled(150 * MILLION))
    workload.turns_per_s()
    mean = workload.turns / workload.games
    peer = partial(run_peer, [map_peer, path, wumpus, workload.games], mean if workload.games > 10**5 else None)
    work = f"{wumpus} against {MATCHUPS[wumpus]}, {workload.matchup.board.floor_count:,} floor cells"
    record(f"engine, {work}", side_by_side(workload.turns_per_s, peer), at_least=2, of="C")

    games = 20 * workload.games
    command = "tournament", "-w", wumpus, "-H", MATCHUPS[wumpus], "--map", path, "--workers", 1, "--games"
    run_arena(*command, 10**5)
    record(f"command, {work}", games * mean / run_arena(*command, games).cpu_seconds / peer(), at_least=1.5, of="C")


@pytest.mark.all_cores
def test_what_a_new_map_adds_to_a_run(benchmark, record):
    command = "tournament", "-w", "chaser", "-H", "coward", "--games", 1000
    benchmark.pedantic(run_arena, (*command, "--map", rooms(53, 8)))
    on_grid = min(run_arena(*command, "--grid", 53).seconds for _ in range(3))
    on_map = min(run_arena(*command, "--map", rooms(53, 8, random.random())).seconds for _ in range(3))
    record("a new map of 2,300 floor cells, added to a run", on_map - on_grid, at_most=0.5, of="a second")


def test_a_guard_with_a_cone(side_by_side, record, scaled):
    guard, standard = (
        Workload(matchup(each, "thief", maps="vault"), scaled(50 * MILLION)) for each in ("guard", "standard")
    )
    record("guard against thief, on the vault", side_by_side(guard.turns_per_s, standard.turns_per_s), of="standard")
