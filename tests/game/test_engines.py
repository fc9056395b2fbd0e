"""Both engines against the naive game, move by move."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from arena.game.compiled.tile import LANES
from arena.game.plain.game import WINDOW
from arena.limits import MAX_GAMES, MAX_GRID, MAX_LEVELS, MAX_NODES, MAX_SEED, MAX_TEAM, MAX_TURNS
from tests.game import naive
from tests.game.harness import ENGINES, assert_plays_as_the_naive_game, endings, matchup, matchup_of, rows, source
from tests.game.naive import Node, Setup, Tree
from tests.game.random_setups import ACTIONS, DECISIONS, OTHERS, random_setup, random_tree


def ask(kind, argument, yes, no):
    return Node(kind, argument, tuple(Node(child) if isinstance(child, str) else child for child in (yes, no)))


STANDARD = Tree(ask("IsVisible", None, ask("IsColocated", None, "Grab", "MoveToward"), "Search"))
CHASER = Tree(ask("IsColocated", None, "Grab", "MoveToward"))
RANDOM = Tree(Node("Search"))


@pytest.mark.parametrize("seed", range(4))
def test_random_trees_and_settings(seed):
    rng, visited, outcomes = random.Random(seed), set(), set()
    for _ in range(40):
        setup, first = random_setup(rng), rng.choice([0, 17, 2**32 - 3])
        trees = {"wumpus": setup.wumpus_trees, "hunter": setup.hunter_trees}
        for game in assert_plays_as_the_naive_game(setup, range(first, first + 6)):
            visited |= {trees[role][member].nodes[node].kind for role, member, node in game.visits}
            outcomes.add(game.outcome)
    assert visited == {*DECISIONS, *ACTIONS, *OTHERS}
    assert outcomes == {"captured", "escaped"}


def test_lanes_are_reused_without_a_trace_of_their_last_game():
    remembers = ask("SawRecently", 6, "MoveToLastSeen", ask("RandomDecision", 0.5, "CutOff", "Search"))
    wumpus = Tree(
        ask("IsColocated", None, "Grab", ask("Every", 3, Node("ChangeState", "chase"), "KeepState")),
        {"roam": remembers, "chase": Node("MoveToward")},
    )
    setup = Setup([wumpus, CHASER], [RANDOM], grid=4, wumpuses=2, hunters=2, max_turns=9, fog=2)
    games = assert_plays_as_the_naive_game(setup, range(LANES + 300))
    assert {(game.outcome, game.turn) for game in games} >= {("captured", 4), ("captured", 9), ("escaped", 9)}


def test_games_longer_than_one_window_of_luck():
    idler = Tree(ask("RandomDecision", 0.5, Node("Patrol", "NE.SW"), "Search"))
    assert_plays_as_the_naive_game(Setup([idler], [RANDOM], max_turns=2 * WINDOW + 3), range(2))


def test_the_largest_seed_and_game_number():
    assert_plays_as_the_naive_game(Setup([STANDARD], [RANDOM], seed=MAX_SEED), range(MAX_GAMES - 5, MAX_GAMES))


@pytest.mark.parametrize("above", [-1, 0, 1])
def test_a_draw_whose_upper_bits_tie_with_the_cut(above):
    probe = naive.Game(Setup([RANDOM], [RANDOM], max_turns=1), 3)
    drawn = probe.draw(probe.agents[0], 0)
    setup = Setup([Tree(ask("RandomDecision", (drawn + above) / 2**31, "Wait", "Search"))], [RANDOM], max_turns=1)
    games = assert_plays_as_the_naive_game(setup, range(5))
    assert games[3].rows[0][6] == ("Wait" if above == 1 else "Search")


def test_a_draw_that_ties_with_several_cuts():
    probe = naive.Game(Setup([RANDOM], [RANDOM], max_turns=1), 0)
    drawn = probe.draw(probe.agents[0], 0)
    weights = [drawn - 1, 1, 1, 1, 2**31 - drawn - 2]
    tree = Tree(Node("RandomMultiDecision", weights, tuple(Node("Wait") for _ in weights)))
    games = assert_plays_as_the_naive_game(Setup([tree], [RANDOM], max_turns=1), range(3))
    assert games[0].rows[0][7] == 3


@pytest.mark.parametrize("seed", range(3))
def test_the_largest_grid(seed):
    rng, last = random.Random(seed), MAX_GRID - 1
    for start in None, ((0, 0), (last, last), (last, 0), (1, last)), ((last, last), (last, 1), (0, 0), (last, last)):
        trees = ([random_tree(rng, role) for _ in range(2)] for role in ("wumpus", "hunter"))
        fog = rng.choice([None, last, 10**9])
        assert_plays_as_the_naive_game(Setup(*trees, MAX_GRID, 2, 2, max_turns=6, fog=fog, start=start), range(8))


@pytest.mark.parametrize(("kind", "argument"), [("IsWithin", 19_997), ("DistanceDecision", 14_140)])
def test_the_longest_distances(kind, argument):
    setup = Setup([Tree(ask(kind, argument, "Wait", "MoveToward"))], [Tree(Node("Wait"))], MAX_GRID, max_turns=4)
    (game,) = assert_plays_as_the_naive_game(replace(setup, start=((0, 0), (MAX_GRID - 1, MAX_GRID - 1))), range(1))
    assert (game.rows[0][6], game.rows[-2][6]) == ("MoveToward", "Wait")


@pytest.mark.parametrize("teams", [(MAX_TEAM, 2), (2, MAX_TEAM)])
def test_the_largest_team(teams):
    hunter = Tree(ask("RandomDecision", 0.5, "Search", "Wait"))
    (game,) = assert_plays_as_the_naive_game(Setup([CHASER], [hunter], 64, *teams, max_turns=5), range(1))
    assert game.captures


def test_the_largest_teams_on_both_sides():
    setup = Setup([CHASER], [RANDOM], 45, MAX_TEAM, MAX_TEAM, max_turns=2)
    (game,) = assert_plays_as_the_naive_game(setup, range(1), ["compiled"])
    assert game.captures[-1][1] > 900


def test_a_full_grid():
    games = assert_plays_as_the_naive_game(Setup([CHASER], [RANDOM], 3, 4, 5, max_turns=3), range(20))
    assert all(len(set(game.start)) == 9 for game in games)


def test_the_deepest_tree_with_a_draw_at_every_level():
    def chain(leaf):
        for _ in range(MAX_LEVELS - 1):
            leaf = ask("RandomDecision", 0.998, leaf, "Search")
        return leaf

    tree = Tree(chain(Node("KeepState")), {"only": chain(Node("Wait"))})
    games = assert_plays_as_the_naive_game(Setup([tree], [RANDOM], max_turns=8), range(1))
    assert {row[6] for game in games for row in game.rows if row[1] == "wumpus"} == {"Wait", "Search"}


def test_the_largest_tree():
    directions = (Node("Step", ("north", "south", "east", "west")[n % 4]) for n in count())
    fans = [Node("RandomMultiDecision", None, tuple(next(directions) for _ in range(100))) for _ in range(99)]
    tree = Tree(Node("RandomMultiDecision", None, tuple(fans)))
    assert len(tree.nodes) == MAX_NODES
    assert_plays_as_the_naive_game(Setup([tree], [RANDOM], max_turns=10), range(10))


def test_turn_numbers_stay_exact_past_sixteen_bits():
    wumpus = source("tree: {if: Every(70001), then: Grab, else: Wait}")
    late = matchup(wumpus, "still", max_turns=MAX_TURNS, start=((1, 1), (1, 1)))
    for engine in ENGINES.values():
        assert endings(engine.play(late, range(1))) == [("captured", 70001, [(70001, 0, 0)])]


@pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
def test_a_game_is_the_same_in_any_batch(engine):
    packs = matchup("stalker+tracker", "coward", grid=6, teams=(2, 2), max_turns=40)
    batch = rows(engine.play(packs, range(430, 520), record=True))
    assert rows(engine.play(packs, range(500, 501), record=True)) == [row for row in batch if row[0] == 500]


def test_a_halt_ends_play_at_once():
    endless = matchup("wanderer", "still", grid=MAX_GRID, max_turns=MAX_TURNS)
    assert not ENGINES["compiled"].play(endless, range(LANES), halt=np.ones(1, bool)).visits.any()


def test_a_cursor_shows_whose_turn_it_is():
    class Activity(list):
        def __setitem__(self, item, value):
            super().__setitem__(item, value)
            seen.append(tuple(self[:3]))

    seen = []
    ENGINES["python"].play(
        matchup_of(Setup([RANDOM], [RANDOM], 99, max_turns=3)), range(7, 9), activity=Activity([0] * 4)
    )
    assert {(game, turn, seat) for game in (0, 1) for turn in (1, 2, 3) for seat in (0, 1)} <= set(seen)
    assert seen[-1] == (1, 3, -1)


def test_the_compiled_engine_stays_inside_its_arrays(request):
    script = """if True:
        import pytest
        from tests.game import test_engines as tests
        from arena.game.compiled.engine import CompiledMatch
        tests.test_lanes_are_reused_without_a_trace_of_their_last_game()
        tests.test_a_draw_that_ties_with_several_cuts()
        match = CompiledMatch(tests.matchup("wanderer"), range(9), tests.np.zeros(0, bool))
        pytest.raises(IndexError, match.play)  # so the checks are on
    """
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=request.config.rootpath, check=True)
