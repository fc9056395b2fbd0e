import numpy as np
import pytest

from arena.settings.manifest import UNFINISHED, StoredEntry
from arena.stats.compare import compare
from arena.stats.wording import listing
from arena.store.folder import REPORTS
from arena.views.terminal.standings import print_standings
from tests.stats.made_up import ESCAPED, EXITED, HUNTER_ERROR, WUMPUS_ERROR, noisy, reports_of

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
    assert often == pytest.approx(once, rel=2e-3)


def test_neighbours_are_told_apart_by_paired_games():
    luck = np.random.default_rng(0).integers(1, 900, 4000)
    board = reports_of(luck + noisy(5, 7, 7, games=4000)).leaderboard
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
    results = noisy([10, 500], [40, 30])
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
        (
            [[9, 11] * 50],
            "w0 won 100% of 100 games and takes 10.0 turns on average, with a 95% interval of 9.6 to",
        ),
        ([[20, 23] * 500, [9, 11] * 500], "w1 is the faster, at 10.0 turns on average against 21.5 for w0."),
        ([[1], [3], [2]], "There is no clear winner after 1 game: w0, w2 and w1 take 1.0 to 3.0 turns on average."),
        ([[ESCAPED]] * 2, "No Wumpus won a game within 1,000 turns."),
    ],
)
def test_the_headline(results, headline):
    assert reports_of(results).headline.startswith(headline)


def test_the_headline_names_only_those_that_cannot_be_told_from_the_leader():
    reports = reports_of(noisy(*np.linspace(20, 24, 20)), max_turns=60)
    names = reports.leaderboard["wumpus"].tolist()
    assert reports.leaderboard["tied_with_next"][:-1].all()
    rivals = [name for name in names[1:] if compare(reports.run, name, names[0]).overall["verdict"] == "unclear"]
    assert 0 < len(rivals) < 10 and f": {listing([names[0], *rivals])} take " in reports.headline


def test_a_real_lead_is_claimed_however_many_tie_behind_it():
    reports = reports_of([[19, 20] * 200, *[[20] * 400] * 99], max_turns=40)
    assert reports.headline.startswith("w0 is the fastest of 100") and not reports.leaderboard["tied_with_next"][0]


def test_exits_count_as_max_turns_and_are_shown(capsys):
    reports = reports_of([[10, 10, EXITED, ESCAPED] * 100, [10, EXITED, EXITED, EXITED] * 100], max_turns=100)
    for table in reports.summary, reports.leaderboard:
        figures = table[["capture_rate", "exit_rate", "mean_turns"]].to_numpy().tolist()
        assert figures == [[0.5, 0.25, 55], [0.25, 0.75, 77.5]]
    assert reports.summary["errors"].tolist() == [0, 0]
    print_standings(reports)
    out = capsys.readouterr().out
    assert "h0 got out in 25.0% of the games against w0." in out
    assert next(line for line in out.splitlines() if " w1 " in line).split()[2:4] == ["25.0%", "75.0%"]


def test_an_unfinished_entry_is_listed_and_changes_no_figure(capsys):
    reports, before = reports_of(noisy(10, 50)), reports_of(noisy(10, 50))
    reports.run.manifest.wumpuses["late"] = StoredEntry("late", (), UNFINISHED)
    assert reports.leaderboard[:2].equals(before.leaderboard) and not reports.failures
    assert reports.leaderboard.loc[2, ["wumpus", "status", "partial"]].tolist() == ["late", "unfinished", True]
    print_standings(reports)
    assert "; late is unfinished." in capsys.readouterr().out


def test_the_terminal_shows_a_hundred_rows_and_counts_the_rest(capsys):
    print_standings(reports_of(np.arange(1, 131)[:, np.newaxis]))
    out = capsys.readouterr().out
    assert " w99 " in out and " w100 " not in out and "30 more" in out


def test_the_terminal_marks_ties_and_counts_verdicts(capsys):
    print_standings(reports_of([[[5] * 5000, [9] * 5000], *[[[3] * 5000, [9] * 5000]] * 2]))
    out = capsys.readouterr().out
    assert next(line for line in out.splitlines() if "≈" in line).split()[::5] == ["1≈", "1/0/1"]
    assert "Verdicts are against w0, and count settings: faster/slower/unclear." in out
