import numpy as np
import pytest

from tests.solver.helpers import duel


@pytest.mark.parametrize(
    ("wumpus", "hunter", "grid", "settings", "capture_rate", "mean_turns"),
    [
        ("standard", "random", 4, {}, "1.000000", "5.539184"),
        ("standard", "random", 8, {}, "1.000000", "18.729921"),
        ("standard", "random", 16, {}, "0.999998", "71.137126"),
        ("standard", "random", 8, {"max_turns": 20}, "0.673578", "12.567815"),
        ("standard", "random", 8, {"hold": False}, "0.492063", "518.298028"),
        ("standard", "still", 8, {}, "1.000000", "17.091186"),
        ("chaser", "random", 8, {}, "1.000000", "6.535023"),
    ],
)
def test_a_known_value_to_its_last_digit(wumpus, hunter, grid, settings, capture_rate, mean_turns):
    solved = duel(wumpus, hunter, grid, **settings)
    assert (f"{solved.capture_rate:.6f}", f"{solved.mean_turns:.6f}") == (capture_rate, mean_turns)


def test_the_best_possible_against_the_random_hunter():
    assert f"{duel(grid=8).best_mean_turns:.6f}" == "6.199417"


@pytest.mark.parametrize("grid", [2, 3, 7, 10])
def test_a_straight_chase_of_a_still_hunter_is_the_best_possible(grid):
    solved = duel("chaser", "still", grid)
    assert solved.mean_turns == pytest.approx(2 * grid / 3 + 1, abs=1e-12)
    assert (solved.capture_rate, solved.efficiency) == (1, 1)
    assert solved.losses.positions.empty
    wx, wy, hx, hy = np.indices(solved.values.shape)
    assert solved.values == pytest.approx(abs(wx - hx) + abs(wy - hy) + 1)


@pytest.mark.parametrize(("grid", "resistance"), [(2, 1), (3, 3 / 2), (4, 13 / 7), (5, 47 / 22)])
def test_a_random_walk_between_opposite_corners(grid, resistance):
    solved = duel("wanderer", "still", grid, start=[(0, 0), (grid - 1, grid - 1)], max_turns=10**7)
    assert solved.mean_turns == pytest.approx(2 * grid * (grid - 1) * resistance + 1, abs=1e-9)


def test_a_quantile_is_the_first_turn_that_reaches_its_share():
    # From a neighbouring cell of the 2×2 grid, a random walk arrives on each odd turn with half of what is left.
    solved = duel("wanderer", "still", 2, start="0,0 0,1", max_turns=7)
    assert solved.capture_times.tolist() == [0, 1 / 2, 0, 1 / 4, 0, 1 / 8, 0]
    assert [solved.quantile(share) for share in (0.5, 0.51, 0.875, 0.9)] == [2, 4, 6, None]


def test_a_grab_on_the_last_turn_counts():
    solved = duel(start="1,1 1,1", max_turns=1)
    assert (solved.capture_rate, solved.mean_turns, solved.best_mean_turns) == (1, 1, 1)
