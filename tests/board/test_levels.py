"""Games on maps: the known values in docs/levels.md, and both engines against the naive game."""

import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.board.eyes import Eyes, in_view
from arena.board.map_file import built_in_maps, find_map
from arena.board.steps import SOUTH
from arena.game.dealing import deal
from arena.solver.positions import Positions
from tests.game.harness import (
    ENGINES,
    assert_engines_agree,
    assert_plays_as_the_naive_game,
    everything,
    level,
    matchup,
    matchup_of,
    rows,
    source,
)
from tests.game.naive_board import Level
from tests.game.random_setups import ACTIONS, DECISIONS, random_map, random_map_setup, random_setup
from tests.solver.helpers import duel

PILLARS, LEVEL = (str(Path(__file__).with_name(name)) for name in ("pillars.map", "level.txt"))
RUNNER = 'tree: {if: At("E"), then: Leave, else: MoveTo("E")}'
KNOWN = [
    ("standard", "random", PILLARS, {}, 1.0, 0, 37.692239),
    ("chaser", "coward", PILLARS, {}, 1.0, 0, 14.952947),
    ("chaser", "coward", PILLARS, {"fog": 2}, 0.992159, 0, 97.353583),
    ("standard", "random", LEVEL, {}, 0.999966, 0, 120.013951),
    ("standard", "runner.yaml", LEVEL, {}, 0.896766, 0.103234, 114.703213),
]


@pytest.mark.parametrize(("wumpus", "hunter", "board", "rules", "capture_rate", "exit_rate", "mean_turns"), KNOWN)
def test_known_values_are_solved_and_sampled(write, wumpus, hunter, board, rules, capture_rate, exit_rate, mean_turns):
    write("runner.yaml", RUNNER)
    solved = duel(wumpus, hunter, board, **rules)
    exact = solved.capture_rate, solved.exit_rate, solved.mean_turns
    assert exact == pytest.approx((capture_rate, exit_rate, mean_turns), abs=5e-7)
    assert solved.losses.leaves.turns_lost.sum() == pytest.approx(solved.turns_lost)
    assert (solved.values * duel_start(solved)).sum(where=duel_start(solved) > 0) == pytest.approx(mean_turns)
    (row,) = arena.evaluate(wumpuses=wumpus, hunters=hunter, maps=board, games=200_000, **rules).itertuples()
    assert row.mean_turns == pytest.approx(mean_turns, abs=row.mean_turns_high - row.mean_turns_low)
    assert (row.capture_rate, row.exit_rate) == pytest.approx((capture_rate, exit_rate), abs=0.003)


def duel_start(solved):
    return Positions(solved.settings.board(solved.key)).start_odds(None)


@pytest.mark.parametrize("seed", range(2))
def test_random_trees_on_random_maps_play_as_the_naive_game(seed):
    rng, visited, outcomes = random.Random(seed), set(), set()
    for _ in range(60):
        setup = random_map_setup(rng)
        trees = {"wumpus": setup.wumpus_trees, "hunter": setup.hunter_trees}
        for game in assert_plays_as_the_naive_game(setup, range(5)):
            visited |= {trees[role][member].nodes[node].kind for role, member, node in game.visits}
            outcomes.add(game.outcome)
    assert visited >= {*DECISIONS, *ACTIONS, "At", "MoveTo", "Tour", "Leave", "AtExit", "MoveToExit"}
    assert outcomes == {"captured", "escaped", "exited"}


def test_a_map_without_walls_gives_the_rows_of_the_grid():
    rng = random.Random(0)
    for setup in (random_setup(rng) for _ in range(15)):
        on_map = matchup_of(replace(setup, rows=("A" + "." * (setup.grid - 1), *["." * setup.grid] * (setup.grid - 1))))
        for engine in ENGINES.values():
            assert everything(engine.play(on_map, range(5), True)) == everything(
                engine.play(matchup_of(setup), range(5), True)
            )


def test_sight_is_symmetric_and_as_defined():
    rng = random.Random(0)
    for drawn in (random_map(rng) for _ in range(12)):
        board, naive = level(*drawn), Level.of(drawn)
        for a, b in product(board.floor, repeat=2):
            there, back = (in_view(board, Eyes.of(), SOUTH, *one, *other) for one, other in ((a, b), (b, a)))
            assert there == back == naive.in_view(a, b, "S")


def test_every_arrangement_of_starts_is_as_likely():
    dealt = deal(matchup("standard", grid=level("H.#", "H.."), teams=(2, 1)), range(24_000))
    _, counts = np.unique(dealt.xs + 3 * dealt.ys, axis=1, return_counts=True)
    assert counts.tolist() == pytest.approx([2000] * 12, rel=0.1)


@pytest.mark.parametrize("name", built_in_maps())
def test_the_sweep_passes_every_cell(name):
    board = find_map(name)
    played = matchup(source("tree: Sweep"), "still", board, max_turns=2 * board.floor_count)
    assert {row[9:11] for row in rows(ENGINES["python"].play(played, range(1), True)) if row[2] == "wumpus"} == {
        *board.floor
    }


def test_the_wall_follower_goes_round_a_room_clockwise():
    played = matchup(source("tree: FollowWall"), "still", level(*["....."] * 4), max_turns=16, start=((2, 1), (1, 1)))
    path = [row[9:11] for row in rows(assert_engines_agree(played, range(1))) if row[2] == "wumpus"]
    assert path[:5] == [(2, 2), (2, 3), (1, 3), (0, 3), (0, 2)]
    assert path[-1] == (2, 3)


def test_a_held_hunter_cannot_leave():
    for hold, outcome in (True, "captured"), (False, "exited"):
        played = matchup("chaser", source(RUNNER), level("E.", ".#"), hold=hold, start=((1, 0), (0, 0)))
        assert everything(assert_engines_agree(played, range(1)))[1][0][0] == outcome


@pytest.mark.parametrize(
    "answer",
    [
        "me.way_to(me.mark('a')) if me.distance_to((me.width - 2, me.height - 2)) > 3 else me.way_from((1, 1))",
        "me.heading if me.heading & me.open_steps and me.is_floor(me.x + 2, me.y - 1) else ANY_STEP",
        "me.way_to((me.turn - 5, 3)) if me.in_line_with((5, 3)) or me.sees((5, 1)) else me.way_to((-4, 70))",
        "STAY if me.mark('E') == (me.x, me.y) else me.way_to(me.mark('E'))",
    ],
)
def test_a_users_node_reads_the_map_in_compiled_code(answer):
    code = f"""
        from arena import *
        class Mine(ActionNode):
            def moves(self):
                me = self.me
                return {answer}
        def build(me, target):
            return Mine(me, target)
    """
    played = matchup(source(code, "mine.py"), grid=find_map(LEVEL), max_turns=30)
    assert played.wumpus_trees[0].blueprint.hindrances == ()
    assert not assert_engines_agree(played, range(5)).faults


@pytest.mark.parametrize(
    ("tree", "board", "cause"),
    [
        ('tree: MoveTo("C")', LEVEL, "tree.yaml:1: the map level has no mark 'C'; it has A, B, E, H, W"),
        ('tree: Tour("AB")', None, "the 8×8 grid has no mark 'A'; play on a map"),
        ("tree: MoveTo([0, 0])", LEVEL, "the cell 0,0 is not floor of the map level"),
        ("tree: MoveTo([8, 0])", None, "the cell 8,0 is not floor of the 8×8 grid"),
        ('tree: MoveTo("AB")', LEVEL, "a place must be a mark"),
        ("tree: Leave", LEVEL, "a Wumpus can't Leave"),
        ("eyes: {angle: 400}\ntree: Wait", None, "tree.yaml:1: angle must be a number from 0 to 360"),
        ("eyes: {rang: 4}\ntree: Wait", None, "did you mean 'range'"),
        ("eyes: {range: far}\ntree: Wait", None, "unknown parameter 'far'"),
    ],
)
def test_a_mistake_is_found_before_play(tree, board, cause):
    with pytest.raises(arena.InputError, match=cause):
        matchup(source(tree), grid=find_map(board) if board else 8)


def test_the_solver_takes_all_round_eyes_and_names_what_it_cannot(write):
    chase = "{if: IsColocated, then: Grab, else: {if: IsVisible, then: MoveToward, else: Search}}"
    owl = write("owl.yaml", f"eyes: {{range: 3}}\ntree: {chase}")
    (row,) = arena.evaluate(wumpuses=owl, maps=PILLARS, fog=2, games=200_000).itertuples()
    assert duel(owl, grid=PILLARS, fog=2).mean_turns == pytest.approx(row.mean_turns, abs=0.3)
    for tree, cause in (
        (f"eyes: {{angle: 90}}\ntree: {chase}", "has eyes that depend on its heading"),
        ("tree: Roam", "depends on its heading"),
        ("tree: {if: InStateFor(2), then: Wait, else: Search}", "counts the turns in its state"),
    ):
        with pytest.raises(arena.InputError, match=cause):
            arena.solve(wumpuses=write("tree.yaml", tree), maps=PILLARS)
