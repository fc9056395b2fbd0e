from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

from arena.board.steps import EAST, NORTH, SOUTH, WEST
from arena.game import randomness
from arena.game.dealing import deal
from arena.game.randomness import DRAW_BITS, ROLLS, cuts, draw_luck, game_key, step_fraction, step_rolls, step_words
from arena.game.rules import STEP_BY_ROLL, pick_step
from tests.game import naive
from tests.game.harness import ENGINES, matchup, rows, source

# From kat_vectors in D. E. Shaw Research's Random123, for threefry2x32 with 13 rounds: counter, key, output.
PUBLISHED = [
    ((0x00000000, 0x00000000), (0x00000000, 0x00000000), (0x9D1C5EC6, 0x8BD50731)),
    ((0xFFFFFFFF, 0xFFFFFFFF), (0xFFFFFFFF, 0xFFFFFFFF), (0xFD36D048, 0x2D17272C)),
    ((0x243F6A88, 0x85A308D3), (0x13198A2E, 0x03707344), (0xBA3E4725, 0xF27D669E)),
]
GAMES = 400_000


def keys_of(games, seed=0):
    return tuple(word.astype(np.uint32) for word in game_key(seed, 0, np.arange(games)))


def assert_even(*columns, sizes):
    """Every combination of the columns' values is equally common, so each is uniform and all are independent."""
    counts = np.bincount(np.ravel_multi_index([column.astype(int) for column in columns], sizes), None, np.prod(sizes))
    assert 1e-4 < chisquare(counts).pvalue < 1 - 1e-4


@pytest.mark.parametrize(("counter", "key", "output"), PUBLISHED)
def test_the_published_vectors(counter, key, output):
    assert randomness.threefry(*key, *counter) == naive.threefry(key, counter) == output
    on_arrays = randomness.threefry(*np.array([[word] for word in (*key, *counter)], np.uint32))
    assert tuple(words[0] for words in on_arrays) == output


def test_every_offered_step_has_an_equal_share_of_the_rolls():
    steps = {NORTH: (0, -1), SOUTH: (0, 1), EAST: (1, 0), WEST: (-1, 0)}
    for offered, by_roll in enumerate(STEP_BY_ROLL):
        expected = [step for bit, step in steps.items() if offered & bit] or [(0, 0)]
        assert list(by_roll) == [step for step in expected for _ in range(ROLLS // len(expected))]


def test_a_blocks_four_rolls_share_out_all_words_evenly():
    """Exact, not sampled: the rolls change at each of these words, and a run of words gives each combination."""
    combinations = np.arange(ROLLS**4)
    first_words = -(-combinations * 2**28 // ROLLS**4) * 16
    last_words = np.append(first_words[1:], 2**32) - 1
    between = np.random.default_rng(0).integers(first_words, last_words, (50, len(combinations)))
    for words in first_words, last_words, *between:
        assert (np.ravel_multi_index(step_rolls(words.astype(np.uint32)), (ROLLS,) * 4) == combinations).all()
    # Even a player who knew the first three rolls would find the fourth pick fair.
    shares = (last_words - first_words + 1).reshape(-1, ROLLS)
    for steps in 2, 3, 4:
        picks = shares.reshape(len(shares), steps, -1).sum(axis=2)
        assert np.abs(picks / picks.sum(axis=1, keepdims=True) - 1 / steps).max() < 2**-16


@pytest.mark.parametrize("offered", [NORTH | WEST, NORTH | SOUTH | EAST, NORTH | SOUTH | EAST | WEST])
def test_a_rounds_fraction_picks_as_its_rolls_do(offered):
    words = (-(-np.arange(ROLLS**4) * 2**28 // ROLLS**4) * 16).astype(np.uint32)
    for phase, rolls in enumerate(step_rolls(words)):
        fractions = (step_fraction(words) * ROLLS**phase % 2**16).tolist()
        picked = [pick_step(offered, (1, 1, 1, 1), fraction) for fraction in fractions]
        assert picked == [STEP_BY_ROLL[offered][roll] for roll in rolls]


def test_rolls_are_independent_across_turns_roles_characters_games_and_seeds():
    keys = keys_of(GAMES)
    (wumpus, hunter), (later, _), (teammate, _) = (step_words(*keys, *at) for at in ((0, 0), (1, 0), (0, 1)))
    other_seed, _ = step_words(*keys_of(GAMES, seed=1), 0, 0)
    assert_even(*step_rolls(wumpus), sizes=(ROLLS,) * 4)
    for other in hunter, later, teammate, other_seed, np.roll(wumpus, 1):
        assert_even(*step_rolls(wumpus)[::3], *step_rolls(other)[::3], sizes=(ROLLS,) * 4)


def test_draws_are_independent_of_each_other_of_steps_and_of_starts():
    keys = keys_of(GAMES)
    turns = draw_luck(*keys, 0, 0, 1)
    assert_even(*(bits >> 13 for bits in turns), sizes=(8,) * 4)
    others = [draw_luck(*keys, 0, who, stream)[0] >> 12 for who, stream in ((0, 2), (0, 3), (1, 1), (0x8000, 1))]
    start = randomness.start_cell(*(key.astype(np.int64) for key in keys), 0, 0, 16)
    for other in *others, step_words(*keys, 0, 0)[0] >> 28, *start:
        assert_even(turns[0] >> 12, turns[0] & 15, other, sizes=(16,) * 3)


def test_starts_are_uniform_over_distinct_cells():
    _, xs, ys = deal(matchup("standard", grid=3, teams=(1, 2)), range(100_000))
    counts = np.bincount(np.ravel_multi_index(xs * 3 + ys, (9,) * 3), minlength=9**3)
    distinct = np.array([len(set(cells)) == 3 for cells in product(range(9), repeat=3)])
    assert not counts[~distinct].any()
    assert chisquare(counts[distinct]).pvalue > 1e-4


def test_starts_reach_all_of_the_largest_grid():
    _, xs, ys = deal(matchup("standard", grid=10_000), range(GAMES))
    assert_even(xs[0], sizes=(10_000,))
    assert_even(xs[1] % 100, ys[1] // 100, sizes=(100, 100))


@pytest.mark.parametrize("odds", [(0.2, 0.8), (1e-9, 1 - 1e-9), (0, 1), (1, 0), (3, 0, 1e-3, 7), (1,) * 9_999])
def test_odds_are_kept_to_24_bits(odds):
    shares, total = np.diff([0, *cuts(odds), 2**DRAW_BITS]).tolist(), sum(map(Fraction, odds))
    for share, weight in zip(shares, odds, strict=True):
        assert abs(Fraction(share, 2**DRAW_BITS) - Fraction(weight) / total) <= (2**-24 if weight else 0)


@pytest.mark.parametrize(("engine", "games"), [("compiled", 20_000), ("python", 200)])
@pytest.mark.parametrize("weights", [[1], [1, 1], [1, 1, 1], [1] * 7, [0, 3, 0, 1, 0]])
def test_a_random_pick_reaches_every_child_by_its_weight_and_no_other(engine, games, weights):
    given = "" if set(weights) == {1} else f", weights: {weights}"
    wumpus = source(f"tree: {{choose: {['Wait'] * len(weights)}{given}}}")
    root, *children, _ = ENGINES[engine].play(matchup(wumpus, "still", max_turns=50), range(games)).visits
    assert root == sum(children) == games * 50
    for visits, share in zip(children, np.divide(weights, sum(weights)), strict=True):
        assert visits / root == pytest.approx(share, abs=4 * (share * (1 - share) / root) ** 0.5)


def test_a_hunter_has_the_same_start_and_luck_against_every_wumpus():
    def hunters_moves(wumpus):
        results = ENGINES["compiled"].play(matchup(wumpus, max_turns=30, hold=False), range(50), record=True)
        return [row for row in rows(results) if row[2] == "hunter"]

    assert hunters_moves(source("tree: Wait")) == hunters_moves(source("tree: {choose: [Search, MoveToward]}"))


def test_a_branch_that_is_not_taken_changes_no_draw():
    def actions(first):
        tree = source(f"tree: {{if: Every(2), then: {first}, else: {{choose: [Wait, Search]}}}}")
        results = ENGINES["compiled"].play(matchup(tree, max_turns=30), range(20), record=True)
        return [row[7] for row in rows(results) if row[2] == "wumpus" and row[1] % 2]

    assert actions("Wait") == actions("{choose: [Wait, {choose: [Search, Wait]}]}")
