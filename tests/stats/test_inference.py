import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from arena.stats.inference import Sample, holm, wilson


@pytest.mark.parametrize("trials", [1, 7, 1000])
def test_wilson_agrees_with_scipy(trials):
    successes = np.array([0, 1, trials // 2, trials])
    low, high = wilson(successes, trials)
    expected = [stats.binomtest(count, trials).proportion_ci(method="wilson") for count in successes]
    assert np.transpose([low, high]) == pytest.approx(np.array(expected))
    assert (low[0], high[-1]) == (0, 1)


def simulated_gaffke(values, least, most):
    distinct, counts = np.unique(values, return_counts=True)
    weights = np.random.default_rng(0).dirichlet([1, *counts], 20_000)
    rest = weights[:, 1:] @ distinct
    return np.quantile(rest + weights[:, 0] * least, 0.025), np.quantile(rest + weights[:, 0] * most, 0.975)


SAMPLES = {
    "one game": [5],
    "three games": [3, 90, 400],
    "few games": [3, 9, 4] * 9,
    "no spread": [7] * 5000,
    "rare captures": [1000] * 995 + [1, 200, 400, 600, 800],
    "one escape": [5, 10, 15] * 300 + [1000],
    "a search": 10 * np.random.default_rng(0).geometric(0.14, 100),
    "a long search": 10 * np.random.default_rng(0).geometric(0.14, 2000),
    "half escape": [1000] * 40 + list(range(1, 400, 10)),
}


@pytest.mark.parametrize("values", SAMPLES.values(), ids=SAMPLES)
def test_the_interval_is_close_to_gaffkes_simulated_one(values):
    low, high = simulated_gaffke(values, 1, 1000)
    assert np.ravel(Sample.of(values, 1, 1000).interval()) == pytest.approx([low, high], abs=0.035 * (high - low))


@pytest.mark.parametrize(("ones", "games"), [(0, 1), (0, 50), (3, 10), (1, 1000), (50, 50)])
def test_values_at_the_limits_get_clopper_and_pearsons_interval(ones, games):
    interval = Sample.of(np.arange(games) < ones, 0, 1).interval()
    assert np.ravel(interval) == pytest.approx(stats.binomtest(ones, games).proportion_ci(), abs=1e-9)


@pytest.mark.parametrize("games", [1, 2, 3, 5, 10, 30, 300])
def test_tiny_and_very_skewed_samples_are_covered(games):
    rng, runs = np.random.default_rng(games), 1000
    for _ in range(12):
        values, odds = np.array([0, *rng.random(2), 1]), rng.dirichlet([0.2] * 4)
        low, high = Sample.of(rng.choice(values, (runs, games), p=odds), 0, 1).interval()
        assert ((low <= values @ odds) & (values @ odds <= high)).sum() >= stats.binom.ppf(1e-4, runs, 0.95)


def test_holm():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.6])) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
    assert holm(np.array([0.7, 0.9])).tolist() == [1, 1]


@given(st.lists(st.tuples(st.integers(-99, 99), st.integers(1, 300)), min_size=1, max_size=4), st.integers(1, 120))
def test_the_tests_agree_with_the_interval(runs, margin):
    sample = Sample.of(np.repeat(*zip(*runs, strict=True)), -99, 99)
    low, high = sample.interval()
    assert -99 <= low <= sample.mean <= high <= 99
    assert 0 < sample.p_value() <= 1
    assert (sample.p_value() < 0.05) == (low > 0 or high < 0)
    assert (sample.p_within(margin) < 0.05) == (-margin < low and high < margin)


def test_games_needed_is_the_textbook_figure():
    sample = Sample.of([-19, 21] * 50, -21, 21)
    assert sample.games_needed(0.05, 10**15) == pytest.approx(((1.96 + 0.84) * 20) ** 2, rel=0.25)
    assert sample.games_needed(0.001, 10**15) > sample.games_needed(0.05, 10**15)
    assert Sample.of([-1, 1] * 50, -999, 999).games_needed(0.05, 10**15) == np.inf
