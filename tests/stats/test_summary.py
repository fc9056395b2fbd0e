import numpy as np
import pandas as pd
import pytest

import arena
from arena.stats import totals
from arena.stats.differences import from_baseline
from arena.store.folder import REPORTS
from tests.stats.made_up import ESCAPED, HUNTER_ERROR, WUMPUS_ERROR, noisy, reports_of


def test_escapes_and_errors_count_as_max_turns():
    row = reports_of([[2, 4, 6, ESCAPED, WUMPUS_ERROR, HUNTER_ERROR]], max_turns=10).summary.iloc[0]
    assert (row.games, row.captured, row.errors, row.capture_rate, row.mean_turns) == (6, 3, 2, 0.5, 7)


@pytest.mark.parametrize(
    ("games", "median", "p90", "note"),
    [
        (range(1, 11), 5, 9, ""),
        ([*range(1, 10), ESCAPED], 5, 9, ""),
        ([1, 2, 3], 2, 3, ""),
        ([1, 1000, ESCAPED, ESCAPED], 1000, None, "no p90"),
        ([1, ESCAPED, ESCAPED], None, None, "no median or p90"),
    ],
)
def test_quantiles_respect_escapes(games, median, p90, note):
    row = reports_of([games]).summary.to_dict("records")[0]
    assert (row["median_turns"], row["p90_turns"], row["note"].partition(":")[0]) == (median, p90, note)


def test_the_curve_has_a_row_for_each_change():
    curve = reports_of([[3, 3, 7, ESCAPED], [ESCAPED] * 4, [1000, 1, 1, 1]]).capture_curve
    expected = [["w0", 3, 0.5], ["w0", 7, 0.75], ["w2", 1, 0.75], ["w2", 1000, 1]]
    assert curve[["wumpus", "turn", "capture_rate"]].to_numpy().tolist() == expected


@pytest.mark.parametrize("games", [[7], [ESCAPED], [ESCAPED] * 500, [7] * 500, [1] * 500, [WUMPUS_ERROR] * 40])
def test_degenerate_runs_have_figures_and_no_false_certainty(games):
    reports = reports_of([games, games])
    for table, column in [
        (reports.summary, "capture_rate"),
        (reports.summary, "mean_turns"),
        (reports.leaderboard, "mean_turns"),
        (reports.comparisons, "difference"),
    ]:
        low, value, high = table[[f"{column}_low", column, f"{column}_high"]].iloc[0]
        assert low <= value <= high and low < high
    assert reports.comparisons.loc[0, ["p_adjusted", "verdict"]].tolist() == [1, "unclear"]
    assert "same turns in every game" in reports.comparisons["note"][0]
    assert reports.leaderboard["rank"].tolist() == [1, 1]


def test_a_limit_of_one_turn_leaves_only_one_mean():
    reports = reports_of([[1, ESCAPED] * 30] * 2, max_turns=1)
    assert (reports.summary[["mean_turns_low", "mean_turns", "mean_turns_high"]] == 1).all(axis=None)
    assert reports.comparisons["p_adjusted"].tolist() == [1]


def test_a_fixed_start_without_chance_is_called_one_game_repeated():
    run = arena.tournament(wumpuses="chaser", hunters=["still", "random"], start="0,0 7,0", games=200)
    still, random = run.summary.itertuples()
    assert still.mean_turns_low < still.mean_turns == 8 < still.mean_turns_high
    assert "one game repeated" in still.note and not random.note
    assert "one fixed start" in run.reports.headline
    assert "one game repeated" in reports_of([[8] * 99, [70] * 99], start=((0, 0), (3, 0))).headline


def test_the_longest_games_do_not_overflow():
    longest = 10**7
    first = np.tile([1, longest], 100_000)  # the sum of squared differences passes 2^63
    reports = reports_of([first, first[::-1]], max_turns=longest)
    assert reports.summary["mean_turns"].tolist() == [(longest + 1) / 2] * 2
    assert reports.comparisons["difference_high"][0] == pytest.approx(1.96 * longest / np.sqrt(200_000), rel=2e-3)


@pytest.mark.parametrize("max_turns", [1000, 10**7])
@pytest.mark.parametrize("most_paired", [1, totals.MOST_PAIRED], ids=["read again", "products"])
def test_no_digit_depends_on_how_the_games_are_cut_up(max_turns, most_paired, monkeypatch):
    results = np.random.default_rng(0).integers(1, max_turns, (3, 2, 9, 120))
    by_products = reports_of(results, max_turns=max_turns)
    monkeypatch.setattr(totals, "MOST_PAIRED", most_paired)
    whole, *cuts = (reports_of(results, max_turns=max_turns, block_size=size) for size in (120, 1, 37))
    for name in REPORTS:
        pd.testing.assert_frame_equal(getattr(whole, name), getattr(by_products, name), rtol=1e-9)
        for cut in cuts:
            pd.testing.assert_frame_equal(getattr(whole, name), getattr(cut, name), check_exact=True)


@pytest.mark.parametrize("shape", [(1, 150_000), (3, 400_000), (700, 300), (1100, 50)])
def test_long_and_wide_blocks(shape):
    results = np.random.default_rng(0).integers(1, 1000, shape)
    reports = reports_of(results, block_size=10**6)
    assert reports.summary["mean_turns"].tolist() == results.mean(axis=1).tolist()
    variances = from_baseline(reports.tally).verdicts.sample.variance
    assert variances == pytest.approx((results[1:] - results[0]).var(axis=1))


def test_the_games_are_read_once(monkeypatch):
    reports = reports_of(noisy([[5, 50], [9, 80]], [[6, 70], [9, 90]]))
    monkeypatch.setattr(reports.run, "read", None)
    assert all(getattr(reports, name) is not None for name in (*REPORTS, "headline"))


def test_settings_and_parameters_are_columns(write):
    odd = write("odd.yaml", "params: {games: 2, radius: 1.5, word: east}\ntree: Step(word)")
    wumpuses = ["standard", "smell(radius=[1, 2])", odd, "smell(radius=1)+smell(radius=4)"]
    summary = arena.tournament(wumpuses=wumpuses[:3], hunters="coward(radius=6)", games=3, seed=2**64 - 1).summary
    assert summary["radius"].tolist()[1:] == [1, 2, 1.5]
    assert summary.iloc[3][["games", "wumpus_games", "word", "hunter_radius"]].tolist() == [3, 2, "east", 6]
    assert summary.iloc[0][["seed", "max_turns", "hold"]].tolist() == [2**64 - 1, 1000, True]
    assert summary.iloc[0][["radius", "word", "fog"]].isna().all()
    assert arena.tournament(wumpuses=wumpuses[3], games=1).summary["radius"].tolist() == ["1+4"]
