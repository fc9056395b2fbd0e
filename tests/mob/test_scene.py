import itertools
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from arena import InputError
from arena.mob import Scene, simulate
from arena.mob.scene import TREE_FILE

STEP = 50 / 60
FICKLE = """
    import random
    from arena import DecisionNode, FleeDecision, SeekDecision

    class Fickle(DecisionNode):
        def is_true(self):
            return random.random() < 0.5

    def build(me, target):
        return Fickle(me, target, if_true=SeekDecision(me), if_false=FleeDecision(me))
"""


def distances(frames):
    return np.hypot(frames.x - frames.player_x, frames.y - frames.player_y)


def by_frame(frames, column):
    return frames[column].to_numpy().reshape(-1, frames.enemy.nunique())


@pytest.fixture(scope="module")
def default():
    return simulate()


def test_there_is_a_row_for_each_frame_and_enemy(default):
    assert list(default) == ["frame", "enemy", "x", "y", "state", "player_x", "player_y"]
    assert list(zip(default.frame, default.enemy, strict=True)) == list(itertools.product(range(1200), range(100)))
    assert (set(default.player_x), set(default.player_y)) == ({640}, {360})


def test_around_a_still_player_every_enemy_settles_on_the_ring(default):
    assert distances(default[default.frame == 0]).max() > 600
    settled = default[default.frame >= 17 * 60]
    assert distances(settled).between(50 - STEP, 50 + STEP).all()


def test_states_follow_the_tree(default):
    distance = distances(default)
    assert set(default.state[distance < 50]) == {"flee"}
    assert set(default.state[distance >= 100]) == {"seek"}
    tossed = default.state[(distance >= 50) & (distance < 100)].value_counts(normalize=True)
    assert tossed.to_dict() == pytest.approx({"seek": 0.5, "stationary": 0.5, "flee": 0}, abs=0.01)


def test_a_decision_takes_effect_on_the_next_frame():
    frames = simulate(50, 5, player="circle")
    x, y, player_x, player_y, state = (by_frame(frames, c) for c in ("x", "y", "player_x", "player_y", "state"))
    dx, dy = player_x[1:] - x[:-1], player_y[1:] - y[:-1]
    pull = STEP * (1.0 * (state[:-1] == "seek") - (state[:-1] == "flee")) / np.hypot(dx, dy)
    assert set(frames.state) == {"stationary", "seek", "flee"}
    np.testing.assert_allclose([np.diff(x, axis=0), np.diff(y, axis=0)], [pull * dx, pull * dy], atol=1e-9)
    assert list(zip(x[0], y[0], strict=True)) == [enemy.position for enemy in Scene(50).enemies]


def test_enemies_are_placed_uniformly():
    x, y = np.transpose([enemy.position for enemy in Scene(1600).enemies])
    counts = np.histogram2d(x, y, bins=4, range=[(0, 1280), (0, 720)])[0]
    assert counts.sum() == 1600
    assert ((counts - 100) ** 2 / 100).sum() < 37.7  # chi-squared with 15 degrees of freedom, at p = 0.001


@pytest.mark.parametrize("tree", [None, "fickle.py"])
def test_the_seed_decides_the_frames(tree, write):
    write("fickle.py", FICKLE)
    before = random.getstate()
    first, again, other = (simulate(30, 1, seed=seed, player="wander", tree=tree) for seed in (5, 5, 6))
    assert first.equals(again)
    assert not any(first[column].equals(other[column]) for column in ("x", "state", "player_x"))
    assert random.getstate() == before


def test_more_enemies_change_nothing_for_the_first():
    few, many = (simulate(count, 8, player="wander") for count in (5, 12))
    assert many[many.enemy < 5].reset_index(drop=True).equals(few)


@pytest.mark.parametrize("player", ["circle", "wander"])
def test_a_moving_player_keeps_its_speed_and_stays_on_the_screen(player):
    frames = simulate(1, 120, player=player)
    x, y = np.r_[640, frames.player_x], np.r_[360, frames.player_y]
    np.testing.assert_allclose(np.hypot(np.diff(x), np.diff(y)), 100 / 60)
    assert 0 < x.min() < x.max() - 290 < 1280 - 290
    assert 0 < y.min() < y.max() - 290 < 720 - 290


@pytest.mark.parametrize(("direction", "corner"), [((1, 1), (1280, 720)), ((-1, -1), (0, 0))])
def test_the_player_cannot_leave_but_an_enemy_can(direction, corner, write):
    tree = write("shy.yaml", "tree: FleeDecision")
    frames = simulate(10, 15, player=lambda _: itertools.repeat(direction), tree=tree)
    assert (frames.player_x.iloc[-1], frames.player_y.iloc[-1]) == corner
    assert frames.x.min() < 0 or frames.x.max() > 1280


def test_a_tree_can_count_frames_and_keep_its_state(write):
    tree = write("late.yaml", "tree: {if: Every(3), then: ChangeState('flee'), else: KeepState}")
    states = simulate(1, 4 / 60, tree=tree).state
    assert (list(states.isna()), list(states[2:])) == ([True, True, False, False], ["flee", "flee"])


def test_the_tree_takes_parameters():
    frames = simulate(5, 15, tree=f"{TREE_FILE}(too_close=200)")
    assert distances(frames.tail(5)).between(200 - STEP, 200 + STEP).all()


def test_python_writes_files_only_when_asked():
    frames = simulate(3, 1, player="wander")
    assert list(Path().iterdir()) == []
    assert simulate(3, 1, player="wander", out="here").equals(frames)
    written = pd.read_csv("here/frames.csv", engine="pyarrow")
    assert written.to_dict("list") == frames.to_dict("list")


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ("tree:\n  if: Every(2)\n  then: SeekDecision\n  else: Search", "t.yaml:4: Search is an action for the grid"),
        ("tree:\n  if: AtWall\n  then: SeekDecision\n  else: KeepState", "t.yaml:2: AtWall works on the grid only"),
        ("tree: ChangeState('sek')", "t.yaml:1: unknown state 'sek'; did you mean 'seek'"),
        ("tree: SeekDecision\nstates:\n  seek: Wait", "t.yaml:3: the mob scene has its own states"),
    ],
)
def test_a_tree_that_does_not_fit_is_refused_at_its_line(tree, message, write):
    with pytest.raises(InputError, match=message):
        Scene(tree=write("t.yaml", tree))


def test_too_many_nodes_in_all_are_refused(write):
    with pytest.raises(InputError, match="100,000 trees of 31 nodes are past the limit of 2,000,000"):
        Scene(100_000, tree=write("wide.yaml", f"tree: {{choose: [{'SeekDecision, ' * 30}]}}"))


def test_on_the_grid_the_roster_mob_keeps_its_distance_and_grabs_whoever_steps_on_it():
    run = arena.tournament(wumpuses=["mob"], hunters=["still", "random"], games=20, max_turns=300, grids=[8],
                           start="0,0 7,7", engine="python", workers=1)  # fmt: skip
    assert dict(zip(run.summary.hunter, run.summary.captured, strict=True)) == {"still": 0, "random": 20}
    turns = run.turns.query("hunter == 'still' and role == 'wumpus'")
    distance = np.hypot(turns.x - 7, turns.y - 7)
    assert set(turns.state[distance < 2]) == {"flee"}
    assert set(turns.state[(distance >= 2) & (distance < 4)]) == {"seek", "stationary"}
    assert set(turns.state[distance >= 4]) == {"seek"}
