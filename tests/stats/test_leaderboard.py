import numpy as np
import pytest

from arena.store.folder import REPORTS
from arena.views.terminal.standings import print_standings
from tests.stats.made_up import ESCAPED, HUNTER_ERROR, WUMPUS_ERROR, noisy, reports_of

FIGURES = ["capture_rate", "mean_turns", "mean_turns_low", "mean_turns_high"]


def test_one_setting_gives_the_summarys_figures_in_their_order():
    reports = reports_of(noisy(30, 10, 20))
    board = reports.leaderboard
    assert (board["wumpus"].tolist(), board["rank"].tolist()) == (["w1", "w2", "w0"], [1, 2, 3])
    assert board[FIGURES].equals(reports.summary[FIGURES].take([1, 2, 0]).reset_index(drop=True))


def test_a_large_grid_does_not_decide():
    board = reports_of([[[[10] * 50, [800] * 50]], [[[5] * 50, [900] * 50]]]).leaderboard
    assert board["wumpus"].tolist() == ["w1", "w0"]
    assert board["mean_turns"].tolist() == pytest.approx([np.sqrt(4500), np.sqrt(8000)])
    assert board["weights"][0] == "the geometric mean over 2 grids, with equal weights"


def test_hunters_are_averaged_before_grids():
    board = reports_of([[[[2], [30]], [[6], [20]]]]).leaderboard
    assert board["mean_turns"][0] == pytest.approx(np.sqrt(4 * 25))


def test_another_entry_changes_nobodys_figures():
    results = noisy([[5, 50], [9, 80]], [[6, 70], [9, 90]], [[90, 900], [90, 900]])
    assert reports_of(results).leaderboard[FIGURES][:2].equals(reports_of(results[:2]).leaderboard[FIGURES])


@pytest.mark.parametrize("copies", [(1, 5, 1, 1), (1, 1, 5, 1)], ids=["hunters", "grids"])
def test_copies_of_a_setting_do_not_narrow_the_interval(copies):
    results = noisy([[20]])
    once, often = (reports_of(each).leaderboard[FIGURES].to_numpy() for each in (results, np.tile(results, copies)))
    assert often == pytest.approx(once)


def test_neighbours_are_told_apart_by_paired_games():
    luck = np.random.default_rng(0).integers(1, 900, 400)
    board = reports_of(luck + noisy(5, 7, 7)).leaderboard
    assert board["mean_turns_high"][0] > board["mean_turns_low"][1]
    assert board["tied_with_next"].tolist() == [False, True, False]


def test_hunters_rank_by_how_long_they_last():
    assert reports_of(noisy([10, 30, 20])).hunter_leaderboard["hunter"].tolist() == ["h1", "h2", "h0"]


def test_failing_never_improves_a_rank():
    reports = reports_of([[WUMPUS_ERROR] * 2, [ESCAPED] * 2, [1, WUMPUS_ERROR], [9, 9]], unloaded=["empty"])
    assert reports.leaderboard[["rank", "wumpus", "status"]].to_numpy().tolist() == [
        [1, "w3", "ok"],
        [2, "w2", "error in 1 game"],
        [3, "w1", "ok"],
        [4, "w0", "error in 2 games"],
        [5, "empty", "it is empty"],
    ]
    assert reports.leaderboard["note"][4] == "not ranked: it failed"


def test_a_hunter_that_fails_anywhere_is_left_out_for_everyone():
    results = noisy([10, 500], [20, 30])
    results[0, 1, 7] = HUNTER_ERROR
    reports = reports_of(results)
    assert reports.leaderboard[FIGURES].equals(reports_of(results[:, :1]).leaderboard[FIGURES])
    assert "h1" in reports.leaderboard["note"][0]
    assert reports.leaderboard["status"].tolist() == ["ok", "ok"]
    assert reports.hunter_leaderboard[["rank", "hunter"]].to_numpy().tolist() == [[1, "h0"], [2, "h1"]]
    assert reports.comparisons["verdict"].tolist() == ["slower", "unclear"]


@pytest.mark.parametrize(
    ("results", "options", "reason"),
    [
        ([[5, HUNTER_ERROR]], {}, "every hunter failed"),
        (np.zeros((0, 0)), {"unloaded": ["empty"], "games": 5}, "every Wumpus failed"),
        (np.zeros((2, 0)), {"games": 5}, "no game was finished"),
    ],
)
def test_a_run_with_nothing_to_rank_says_why(results, options, reason, capsys):
    reports, ordinary = reports_of(results, **options), reports_of([[1], [2]])
    assert reports.leaderboard["rank"].isna().all()
    assert set(reports.leaderboard["note"]) == {f"not ranked: {reason}"}
    for name in REPORTS:
        assert list(getattr(reports, name)) == list(getattr(ordinary, name))
    print_standings(reports)
    assert capsys.readouterr().out.startswith(f"No Wumpus can be ranked: {reason}")


def test_a_partial_run_is_marked(capsys):
    reports = reports_of(noisy(10, 20), games=1000)
    assert all(table["partial"].all() for table in (reports.summary, reports.leaderboard, reports.comparisons))
    print_standings(reports)
    assert "the run is partial, at 400 of 1,000 games." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("results", "headline"),
    [
        ([[9, 11] * 50], "w0 won 100% of 100 games and takes 10.00 turns on average, with a 95% interval of 9.80 to"),
        ([[20, 23] * 50, [9, 11] * 50], "w1 is the faster, at 10.0 turns on average against 21.5 for w0."),
        ([[1], [3], [2]], "There is no clear winner after 1 game: w0, w2 and w1 take 1.0 to 3.0 turns on average."),
        ([[ESCAPED]] * 2, "No Wumpus won a game within 1,000 turns."),
    ],
)
def test_the_headline(results, headline):
    assert reports_of(results).headline.startswith(headline)


def test_the_terminal_shows_a_hundred_rows_and_counts_the_rest(capsys):
    print_standings(reports_of(np.arange(1, 131)[:, np.newaxis]))
    out = capsys.readouterr().out
    assert " w99 " in out and " w100 " not in out and "30 more" in out


def test_the_terminal_marks_ties_and_counts_verdicts(capsys):
    print_standings(reports_of([[[5] * 5000, [9] * 5000], *[[[3] * 5000, [9] * 5000]] * 2]))
    out = capsys.readouterr().out
    assert next(line for line in out.splitlines() if "≈" in line).split()[::5] == ["1≈", "1/0/1"]
    assert "Verdicts are against w0, and count settings: faster/slower/unclear." in out
