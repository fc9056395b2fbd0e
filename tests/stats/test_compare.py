import shlex

import numpy as np
import pytest

import arena
from arena.errors import InputError
from arena.stats.compare import compare
from arena.stats.inference import Sample, holm
from arena.stats.wording import UNSEEN_ESCAPES
from arena.views.terminal.comparison import print_comparison
from tests.stats.made_up import HUNTER_ERROR, WUMPUS_ERROR, MadeUpRun, noisy, reports_of


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("compare") / "a run"
    wumpuses = ["standard", "chaser", "smell(radius=2)"]
    return arena.tournament(wumpuses=wumpuses, hunters=["random", "still"], grids=8, games=1000, out=out)


def test_comparisons_are_paired_and_adjusted_over_the_whole_table(run):
    turns = run.games["turns"].to_numpy().reshape(3, 2, -1)
    sample, table = Sample.of((turns[1:] - turns[:1]).reshape(4, -1), -999, 999), run.comparisons
    assert table["difference"].to_numpy() == pytest.approx(sample.mean)
    # The run does not know the third moments of its differences, and allows for the worst.
    ends = table[["difference_low", "difference_high"]].to_numpy().T
    ratios = (ends - sample.mean) / (sample.interval() - sample.mean)
    assert ratios.min() >= 1 and ratios.max() < 1.15
    assert table["p_adjusted"].tolist() == holm(table["p_value"].to_numpy()).tolist()
    assert table["verdict"].tolist() == ["faster", "faster", "slower", "slower"]


@pytest.mark.parametrize(("asked", "chosen"), [(None, "w1"), ("w2", "w2"), ("w0", "w0"), ("empty", "w1")])
def test_the_baseline(asked, chosen):
    table = reports_of([[WUMPUS_ERROR], [5], [6]], baseline=asked, unloaded=["empty"]).comparisons
    assert set(table["baseline"]) == {chosen} == {"w0", "w1", "w2"} - set(table["wumpus"])


def test_the_largest_gaps_are_found_across_blocks_and_settings():
    results = np.full((2, 2, 50), 100)
    results[0, 1, 41], results[1, 0, 3], results[0, 0, 20], results[0, 1, 30] = 900, 400, 400, 99
    run = MadeUpRun(results, block_size=8)
    gaps = compare(run, "w0", "w1", gaps=3).largest_gaps[["hunter", "game", "difference"]]
    assert gaps.to_numpy().tolist() == [["h1", 41, 800], ["h0", 3, -300], ["h0", 20, 300]]
    assert len(compare(run, "w0", "w1", gaps=9).largest_gaps) == 4


def test_an_unclear_case_says_how_many_games_it_needs(capsys):
    comparison = compare(MadeUpRun([[31, 71] * 50, [50] * 100], max_turns=80), "w0", "w1")
    needed = comparison.settings["games_needed"][0]
    assert 3000 < needed < 4000
    print_comparison(comparison, MadeUpRun.path)
    assert f"roughly {needed:,} games" in capsys.readouterr().out
    longer = MadeUpRun([[31, 71] * (needed // 2), [50] * needed], max_turns=80)
    assert compare(longer, "w0", "w1").overall["verdict"] == "slower"


def test_the_overall_figures_are_the_leaderboards(run):
    overall, means = (
        compare(run.folder, "chaser", "standard").overall,
        run.leaderboard.set_index("wumpus")["mean_turns"],
    )
    assert overall["difference"] == means["chaser"] - means["standard"]


def test_one_slower_setting_is_an_objection_and_can_be_left_out():
    run = MadeUpRun(noisy([10, 25], [90, 20]), max_turns=200)
    assert compare(run, "w0", "w1").objection == "w0 is slower than w1 in 1 of 2 settings"
    assert compare(run, "w0", "w1", run.manifest.matchups[::2]).objection is None


@pytest.mark.parametrize(("error", "culprit"), [(WUMPUS_ERROR, "w0"), (HUNTER_ERROR, "h0")])
def test_errors_are_shown(error, culprit, capsys):
    results = noisy(10, 90)
    results[0, 0] = error
    comparison = compare(MadeUpRun(results), "w0", "w1")
    assert comparison.objection == f"{culprit} ended games with an error"
    print_comparison(comparison, MadeUpRun.path)
    assert "error in 1 game" in capsys.readouterr().out


def test_a_run_without_games_is_refused():
    with pytest.raises(InputError, match="no finished game"):
        compare(MadeUpRun(np.zeros((2, 0)), games=5), "w0", "w1")


@pytest.mark.parametrize("blocks_left", [0, 1])
def test_an_unfinished_run_fails_the_gate(blocks_left, cli):
    run = arena.tournament(wumpuses=["chaser", "standard"], grids=8, games=20_000, record=0)
    assert cli("compare", run.path, "chaser", "standard", "--fail-if-slower").exit_code == 0
    for path in sorted(run.path.glob("games/*"))[blocks_left:]:
        path.unlink()
    result = cli("compare", run.path, "chaser", "standard", "--fail-if-slower")
    assert result.exit_code == 1 and "--resume finishes it" in result.stderr


def test_it_is_said_when_only_unseen_escapes_block_a_verdict(capsys):
    results = noisy(10, 12, 10)
    reports = reports_of(results)
    assert reports.comparisons[["verdict", "note"]].to_numpy().tolist() == [
        ["unclear", UNSEEN_ESCAPES],
        ["unclear", ""],
    ]
    print_comparison(compare(reports.run, "w1", "w0"), MadeUpRun.path)
    assert "more games or a lower --max-turns" in capsys.readouterr().out
    for cured in reports_of(results, max_turns=50), reports_of(np.tile(results[:2], 10)):
        assert cured.comparisons.loc[0, ["verdict", "note"]].tolist() == ["slower", ""]


def test_a_verdict_does_not_vanish_as_like_games_are_added():
    pair = [[10, 10, 10, 30], [40, 45, 50, 55]]
    p_values = [reports_of(np.tile(pair, times)).comparisons["p_value"][0] for times in (1, 5, 7, 8, 20, 50, 100)]
    assert p_values == sorted(p_values, reverse=True) and p_values[-1] < 0.05


def test_the_gate_fails_when_the_first_named_is_slower(run, cli):
    passed = cli("compare", run.path, "chaser", "standard", "--fail-if-slower")
    failed = cli("compare", run.path, "standard", "chaser", "--fail-if-slower")
    assert (passed.exit_code, failed.exit_code, cli("compare", run.path, "standard", "chaser").exit_code) == (0, 1, 0)
    assert passed.stdout.startswith("Overall: chaser is faster than standard by ")
    assert "The candidate, standard," in failed.stdout and "standard is slower than chaser" in failed.stderr


def test_the_replay_command_is_quoted_for_a_shell(run, cli):
    out = cli("compare", run.path, "smell(radius=2)", "chaser", "-H", "still").stdout
    game = run.compare("smell(radius=2)", "chaser", hunter="still").largest_gaps["game"][0]
    expected = f"--game {game} -w smell(radius=2) -w chaser -H still --grid 8 --teams 1v1".split()
    assert shlex.split(out.splitlines()[-1]) == ["arena", "replay", str(run.path), *expected]
    assert "'smell(radius=2)'" in out


def test_hunters_can_be_compared(run, cli):
    assert "still is caught later than random" in cli("compare", run.path, "still", "rand", "-w", "smell").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chasr standard", "did you mean 'chaser'"),
        ("chaser chaser", "two different entries"),
        ("chaser still", "opposite sides"),
        ("chaser standard --grid 9", "unknown grid"),
        ("chaser standard -w chaser", "select only their opponents"),
        ("still random --fail-if-slower", "is for Wumpuses"),
    ],
)
def test_bad_input(run, cli, arguments, message):
    result = cli("compare", run.path, *arguments.split())
    assert result.exit_code == 2 and message in result.stderr
