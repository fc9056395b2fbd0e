"""Real games, cut into many independent small runs, against the exact values of the rules."""

import numpy as np
import pytest
from scipy import stats

import arena
from tests.stats.made_up import ESCAPED, reports_of

RUNS = 600
FEWEST_HITS, MOST_HITS = stats.binom.interval(0.999, RUNS, 0.95)
COIN = """
    tree:
      if: IsColocated
      then: Grab
      else: {{if: RandomDecision, then: {}, else: {}}}
"""


def small_runs(games, **settings):
    """By small run, then matchup, then game."""
    played = arena.tournament(games=RUNS * games, record=0, **settings).games
    return played["capture_time"].fillna(ESCAPED).to_numpy(int).reshape(-1, RUNS, games).swapaxes(0, 1)


def hits(table, column, value):
    assert len(table) == RUNS
    return ((table[f"{column}_low"] <= value) & (value <= table[f"{column}_high"])).sum()


def test_summary_intervals_cover_95_percent():
    summary = reports_of(small_runs(300, wumpuses="standard", grids=8, max_turns=20), max_turns=20).summary
    assert FEWEST_HITS <= hits(summary, "capture_rate", 0.673578) <= MOST_HITS
    assert hits(summary, "mean_turns", 12.567815) >= FEWEST_HITS


@pytest.mark.parametrize("games", [1, 3, 20, 500])
def test_leaderboard_intervals_cover_95_percent_over_grids_that_share_their_luck(games):
    results = small_runs(games, wumpuses="standard", grids=[4, 8])
    board = reports_of(results[:, np.newaxis]).leaderboard
    assert hits(board, "mean_turns", np.sqrt(5.539184 * 18.729921)) >= FEWEST_HITS


def test_leaderboard_intervals_cover_when_one_escape_on_one_board_would_mislead():
    is_stuck = np.random.default_rng(0).random((RUNS, 1, 2, 5)) < [[0.015], [0]]
    board = reports_of(np.where(is_stuck, ESCAPED, [[20], [1]])).leaderboard
    assert hits(board, "mean_turns", np.sqrt(0.015 * 1000 + 0.985 * 20)) >= 0.95 * RUNS


def test_paired_intervals_cover_95_percent():
    results = small_runs(500, wumpuses=["standard", "chaser"], grids=8)
    comparisons = reports_of(results.swapaxes(0, 1)).comparisons
    assert hits(comparisons, "difference", 6.535023 - 18.729921) >= FEWEST_HITS


def test_intervals_cover_a_tree_that_is_stuck_in_one_game_in_a_thousand():
    rng = np.random.default_rng(0)
    sound = rng.integers(1, 13, (RUNS + 1, 1, 1000))
    stuck = np.where(rng.random(sound.shape) < 0.001, ESCAPED, sound)
    stuck[0], mean = sound[0], 0.999 * 6.5 + 1
    reports, over_two_hunters = reports_of(stuck), reports_of(np.hstack([stuck, sound])[1:301])
    assert hits(reports.summary[1:], "mean_turns", mean) >= FEWEST_HITS
    assert hits(reports.comparisons, "difference", mean - 6.5) >= FEWEST_HITS
    board = over_two_hunters.leaderboard
    assert (board["mean_turns_high"] >= (mean + 6.5) / 2).mean() >= 0.95


@pytest.mark.parametrize(("games", "widest"), [(100, 2.1), (1000, 1.25), (10_000, 1.1)])
def test_intervals_are_nearly_as_narrow_as_students_t(games, widest):
    run = arena.tournament(wumpuses="standard", games=games, record=0)
    by_t = np.ptp(stats.ttest_1samp(run.games["turns"], 0).confidence_interval())
    assert 1 < (run.summary["mean_turns_high"] - run.summary["mean_turns_low"]).item() / by_t < widest


@pytest.mark.parametrize("rate", [0.001, 0.004, 0.02])
def test_intervals_cover_when_captures_are_rare(rate):
    rng = np.random.default_rng(1)
    results = np.where(rng.random((RUNS, 1000)) < rate, rng.integers(1, 1000, (RUNS, 1000)), ESCAPED)
    assert hits(reports_of(results).summary, "mean_turns", 1000 - 500 * rate) >= FEWEST_HITS


def test_equally_good_trees_are_seldom_called_different(write):
    trees = [
        write("heads.yaml", COIN.format("Search", "MoveToward")),
        write("tails.yaml", COIN.format("MoveToward", "Search")),
    ]
    results = small_runs(200, wumpuses=trees, grids=6)
    single = reports_of(results.swapaxes(0, 1)).comparisons
    assert (single["p_value"] >= 0.05).sum() >= FEWEST_HITS

    tables = [reports_of(each.swapaxes(0, 1)) for each in results.reshape(-1, 6, 2, 200)]
    most = stats.binom.ppf(0.999, len(tables), 0.05)
    assert sum((table.comparisons["verdict"] != "unclear").any() for table in tables) <= most
    assert sum(not table.leaderboard["tied_with_next"][0] for table in tables) <= most
