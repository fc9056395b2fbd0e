import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from arena.stats import betting
from arena.stats.inference import Spread, holm, wilson


def sample_of(values, least, most):
    values = np.atleast_2d(values)
    spread = Spread(values.mean(axis=1), least, most)
    spread.add(values)
    return spread.sample()


@pytest.mark.parametrize("trials", [1, 7, 1000])
def test_wilson_agrees_with_scipy(trials):
    successes = np.array([0, 1, trials // 2, trials])
    low, high = wilson(successes, trials)
    expected = [stats.binomtest(count, trials).proportion_ci(method="wilson") for count in successes]
    assert np.transpose([low, high]) == pytest.approx(np.array(expected))
    assert (low[0], high[-1]) == (0, 1)


def test_ordinary_data_gets_students_t():
    values = np.random.default_rng(0).integers(-50, 55, 500)
    sample, expected = sample_of(values, -999, 999), stats.ttest_1samp(values, 0)
    assert sample.method == ["t"]
    assert np.ravel(sample.interval()) == pytest.approx(expected.confidence_interval())
    assert sample.p_value() == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(
    "values",
    [[5], [3, 9, 4] * 9, [7] * 5000, [1000] * 995 + [1, 200, 400, 600, 800], [9, 10, 11] * 300 + [1000]],
    ids=["one game", "few games", "no spread", "rare captures", "one escape"],
)
def test_few_informative_games_get_a_bounded_interval(values):
    sample = sample_of(values, 1, 1000)
    low, high = sample.interval()
    assert sample.method == ["bounded"]
    assert 1 <= low < sample.mean < high <= 1000


def test_holm():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.6])) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
    assert holm(np.array([0.7, 0.9])).tolist() == [1, 1]


@given(st.lists(st.tuples(st.integers(-99, 99), st.integers(1, 300)), min_size=1, max_size=4))
def test_an_interval_leaves_out_zero_exactly_when_the_test_says_so(runs):
    sample = sample_of(np.repeat(*zip(*runs, strict=True)), -99, 99)
    low, high = sample.interval()
    assert -99 <= low <= sample.mean <= high <= 99
    assert 0 < sample.p_value() <= 1
    assert (sample.p_value() < 0.05) == (low > 0 or high < 0)


@pytest.mark.parametrize("games", [1, 10, 200, 5000])
def test_the_bound_holds_for_the_widest_data_at_every_rate(games):
    ones = np.arange(games + 1)
    means = ones / games
    lows = means - betting.margin(games, means, ones * (1 - means), 0.025)
    for rate in np.append(np.geomspace(1e-4, 0.5, 20), 1 - np.geomspace(1e-4, 0.5, 20)):
        assert stats.binom.pmf(ones, games, rate)[lows > rate].sum() <= 0.025


def test_games_needed_is_the_textbook_figure():
    sample = sample_of([-19, 21] * 50, -999, 999)
    assert sample.games_needed(1, 10**15) == pytest.approx(((1.96 + 0.84) * 20) ** 2, rel=0.2)
    assert sample.games_needed(20, 10**15) > sample.games_needed(1, 10**15)
    assert sample_of([-1, 1] * 50, -999, 999).games_needed(1, 10**15) == np.inf
