import numpy as np
import pandas as pd
import pytest
from scipy import stats

import arena
from arena.errors import InputError
from arena.settings.values import Settings
from arena.stats.differences import from_baseline, is_sure
from arena.stats.inference import look_penalty, looks
from arena.stats.tally import Tally
from arena.stats.totals import Totals
from arena.store.folder import REPORTS
from tests.stats.made_up import HUNTER_ERROR, MadeUpRun, noisy, reports_of

PAIR = {"wumpuses": ["standard", "tracker"], "games": 10**15, "until_sure": True, "record": 0}
TWINS = "-w", "standard", "-w", "short_sighted(sight=16)"


def verdicts_when_sure(results, **settings):
    run, totals = MadeUpRun(results, until_sure=True, **settings), Totals()
    for stop in *looks(run.games_played), run.games_played:
        games = run.read(run.manifest.matchups, range(totals.games, stop))
        totals += Totals.of(games, run.manifest.settings.max_turns)
        if is_sure(run.manifest, totals):
            break
    return from_baseline(Tally(run.manifest, totals)).verdicts.words.tolist()


def test_all_looks_together_spend_no_more_than_one():
    assert (looks(128), looks(129), looks(1024), looks(1025)) == ([], [128], [128, 256, 512], [128, 256, 512, 1024])
    assert 0.85 < sum(1 / look_penalty(Settings(until_sure=True), games) for games in looks(10**15)) < 1


@pytest.mark.parametrize(("gap", "margin", "false"), [(0, None, ("faster", "slower")), (1, 1, ("faster", "same"))])
def test_false_verdicts_stay_under_5_percent(gap, margin, false):
    """The values fill the allowed range, so the intervals have no slack to hide behind."""
    rng, runs = np.random.default_rng(0), 150
    shares = np.array([[0.5], [0.5 + gap / 20]])
    games = (1 + 20 * (rng.random((2, 8192)) < shares) for _ in range(runs))
    found = [verdicts_when_sure(each, max_turns=21, margin=margin)[0] for each in games]
    assert sum(verdict in false for verdict in found) <= stats.binom.median(runs, 0.05)


def test_a_margin_gives_every_pair_a_verdict():
    results = noisy(20, 20, 14, 26, games=20_000)
    assert verdicts_when_sure(results, max_turns=100, margin=1) == ["same", "faster", "slower"]
    assert verdicts_when_sure(results, max_turns=100) == ["unclear", "faster", "slower"]


def test_it_does_not_wait_for_a_comparison_that_errors_have_spoilt():
    results = noisy([10, 10], [500, 10], games=128)
    for error, sure in (None, False), (HUNTER_ERROR, True):
        results[0, 1, 0] = error or 10
        tally = reports_of(results, until_sure=True, games=1000).tally
        assert is_sure(tally.manifest, tally.totals) == sure


def test_it_stops_at_one_point_whoever_plays_and_the_run_is_complete(cli):
    first, second = (arena.tournament(workers=workers, **PAIR) for workers in (1, 5))
    games = first.summary["games"][0]
    assert games in looks(10_000) and first.comparisons["verdict"].tolist() == ["faster"]
    for name in "games", *REPORTS:
        pd.testing.assert_frame_equal(getattr(first, name), getattr(arena.load(second.path), name), check_exact=True)
    pd.testing.assert_frame_equal(arena.evaluate(**PAIR), first.summary)
    assert not first.summary["partial"].any() and len(first.games) == 2 * games
    assert cli("compare", first.path, "tracker", "standard", "--fail-if-slower").exit_code == 0
    shorter = arena.tournament(**PAIR | {"games": games // 2})
    assert shorter.comparisons["verdict"].tolist() == ["unclear"]
    for run in first, shorter:
        pd.testing.assert_frame_equal(arena.tournament(out=run.path, resume=True, **PAIR).summary, second.summary)


def test_the_python_engine_stops_at_the_same_point():
    lopsided = PAIR | {"wumpuses": ["chaser", "wanderer"], "grids": 8, "max_turns": 30}
    pd.testing.assert_frame_equal(arena.evaluate(engine="python", **lopsided), arena.evaluate(**lopsided))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (TWINS, "The run reached its cap of 20,000 games (--games) with 1 comparison unclear."),
        ((*TWINS, "--margin", 2), "Every comparison had a verdict after 4,096 games."),
        (("-w", "chaser", "-w", "ambusher", "-H", "still"), "Every comparison had a verdict after 128 games."),
        (("-w", "chaser"), "There is no comparison to be sure of"),
    ],
)
def test_equal_and_one_sided_matches_end_properly(flags, words, cli):
    result = cli("tournament", *flags, "--until-sure", "--games", 20_000)
    assert result.exit_code == 0 and words in result.stdout and "partial" not in result.stdout


def test_compare_speaks_of_the_margin(cli):
    assert "same" in cli("tournament", *TWINS, "--margin", 2, "--out", "run").stdout
    assert "is the same as standard, within the margin of 2" in cli("compare", "run", "short", "standard").stdout
    with pytest.raises(InputError, match="margin must be more than 0"):
        arena.tournament(margin=0)
