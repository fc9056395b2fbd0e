import shlex
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.search.tuning import Tuner

DOZER = """
params: {doze: 0.5, radius: 2}
target: nearest
tree:
  if: RandomDecision(doze)
  then: Wait
  else: {if: IsColocated, then: Grab, else: {if: IsWithin(radius), then: MoveToward, else: Search}}
"""
NOSE = """
from arena import *
from helper import pounce

def build(me, target, radius=1, *, unused="é"):
    return IsWithin(me, target, radius, if_true=pounce(me, target), if_false=Search(me))
"""
HELPER = """
from arena import *

def pounce(me, target):
    return IsColocated(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target))
"""
SMALL = {"grids": 6, "max_turns": 30}


def exact(tuned, side="wumpuses", **settings):
    return arena.solve(**{side: [tuned.path / name for name in tuned.summary.file]}, **SMALL | settings).summary


@pytest.mark.parametrize("seed", range(3))
def test_tuned_rates_agree_with_the_solver(write, seed):
    targets = [0.55, 0.3, 0.8]
    entry = write("dozer.yaml", DOZER) + "(doze=0.0..1.0, radius=1..3)"
    tuned = arena.tune(entry, target={"capture_rate": targets}, seed=seed, **SMALL)
    assert (list(tuned.summary.target), tuned.reached) == (targets, True)
    assert list(exact(tuned).capture_rate) == pytest.approx(targets, abs=0.01)


def test_a_target_on_a_narrow_step_of_the_response_is_found():
    """From 179° to 180° the rate drops from 0.74 to 0.61, unless the guard has hardly any patience."""
    entry, settings = "guard(patience=1..20, angle=30..360)", {"maps": "vault", "hunters": "thief"}
    assert arena.tune(entry, target={"exit_rate": [0.7]}, **settings).reached


def test_a_hunter_is_tuned_to_a_number_of_turns():
    tuned = arena.tune("coward(slip=0.0..1.0)", wumpuses="standard", target="mean_turns=15,20", **SMALL)
    assert list(exact(tuned, "hunters", wumpuses="standard").mean_turns) == pytest.approx([15, 20], rel=0.01)


def test_without_a_target_a_wumpus_is_made_fast_and_a_hunter_slow(write):
    wumpus = arena.tune(write("dozer.yaml", DOZER) + "(doze=0.1..0.9, radius=0..4)", **SMALL).summary
    hunter = arena.tune("coward(slip=0.1..0.9)", wumpuses="chaser", **SMALL).summary
    assert (wumpus.doze[0], wumpus.radius[0], wumpus.verdict[0]) == (pytest.approx(0.1, abs=0.01), 4, "faster")
    assert (hunter.slip[0], hunter.verdict[0]) == (pytest.approx(0.1, abs=0.01), "slower")
    assert wumpus.best_mean_turns[0] == pytest.approx(arena.solve(wumpuses="smell", **SMALL).summary.best_mean_turns[0])


def test_an_entry_without_ranges_takes_those_of_its_nodes(write):
    tuned = arena.tune(write("dozer.yaml", DOZER) + "(radius=3)", **SMALL)
    assert (tuned.parameters, tuned.summary.doze[0]) == (["doze"], pytest.approx(0, abs=0.01))


def test_a_target_out_of_reach_gets_the_nearest_and_status_1(cli):
    result = cli("tune", "smell(radius=1..3)", "--grid", 6, "--target", "mean_turns=2", "--out", "out")
    table = pd.read_csv("out/tuned.csv")
    assert (result.exit_code, table.radius[0], table.reached[0]) == (1, 3, False)
    assert "not reached; smell(radius=3) is nearest" in result.stderr
    assert "<svg" in Path("out/response.svg").read_text(encoding="utf-8")


def test_the_printed_command_gives_the_figures_again(cli):
    tuned = arena.tune("smell(radius=1..3)", hunters="coward", fog=2, hold=True, start="0,0 5,5", seed=7, **SMALL)
    assert cli(*shlex.split(tuned.command)[1:], "--out", "again").exit_code == 0
    again, row = arena.load("again"), tuned.summary.iloc[0]
    for column in "mean_turns", "mean_turns_low", "capture_rate", "capture_rate_high", "games":
        assert again.summary[column][1] == pytest.approx(row[column])
    assert again.summary.mean_turns[1] - again.summary.mean_turns[0] == pytest.approx(row.difference)


def test_a_python_entry_gets_a_ready_file(write):
    write("class/helper.py", HELPER)
    tuned = arena.tune(write("class/nose.py", NOSE) + "(1..3)", **SMALL)
    assert 'radius=3, *, unused="é"' in (tuned.path / "tuned.py").read_text(encoding="utf-8")
    played = arena.evaluate(wumpuses=tuned.path / "tuned.py", **SMALL)
    assert played.mean_turns[0] == pytest.approx(tuned.summary.mean_turns[0])


def test_the_workers_change_nothing():
    runs = (
        arena.tune("coward(1..4, 0.0..0.9)", target="capture_rate=0.9", wumpuses="smell", workers=n, **SMALL)
        for n in (1, 3)
    )
    pd.testing.assert_frame_equal(*(run.summary for run in runs))


def test_ctrl_c_keeps_the_best_so_far(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Tuner, "_around", interrupt)
    with pytest.raises(KeyboardInterrupt):
        arena.tune("coward(slip=0.0..0.9)", wumpuses="chaser", out="out", **SMALL)
    assert arena.read_tree("out/tuned.yaml").params["slip"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["standard"], "say what to tune"),
        (["smell(raduis=1..3)"], "did you mean 'radius'"),
        (["smell(radius=-3..-1)"], "radius must be a number of at least 0"),
        (["smell", "--target", "capture_rate=55"], "from 0 to 1, not 55"),
        (["smell", "--target", "capture=0.5"], "did you mean 'capture_rate'"),
        (["smell", "--target", "0.5"], "as in capture_rate="),
        (["smell", "-w", "standard", "-H", "random"], "give only its opponents"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(cli, arguments, cause):
    result = cli("tune", *arguments, "--out", "out")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert cause in result.stderr
