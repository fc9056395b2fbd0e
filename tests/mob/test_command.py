from pathlib import Path

import pandas as pd
import pytest

from arena.mob import simulate
from arena.mob.scene import TREE_FILE

SMALL = "mob", "--enemies", 4, "--seconds", 0.5
LATE = """
    from arena import DecisionNode, MultiDecision

    class Late(DecisionNode):
        def is_true(self):
            return 1 / (5 - self.me.turn) > 0

    class Overshoots(MultiDecision):
        def branch_index(self):
            return len(self.children)
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_it_writes_the_frames_that_python_returns(cli):
    result = cli(*SMALL, "--seed", 3, "--player", "circle", "--out", "a/b")
    assert result.stdout.startswith("4 enemies, 30 frames.")
    assert contents("a/b").keys() == {"frames.csv", "mob.html"}
    written = pd.read_csv("a/b/frames.csv", engine="pyarrow")
    assert written.to_dict("list") == simulate(4, 0.5, seed=3, player="circle").to_dict("list")


def test_each_scene_gets_a_new_folder_and_equal_scenes_equal_bytes(cli):
    first, second = (Path(cli(*SMALL).stdout.splitlines()[-1]).parent for _ in range(2))
    assert first != second
    assert first.parent == Path("results")
    assert contents(first) == contents(second)


@pytest.mark.parametrize("name", ["frames.csv", "mob.html"])
def test_results_are_never_overwritten(name, cli, write):
    write(f"out/{name}", "mine")
    result = cli(*SMALL, "--out", "out")
    assert (result.exit_code, contents("out")) == (2, {name: b"mine"})
    assert f"already holds {name}" in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--enemies 0", "enemies must be a whole number from 1 to 100,000"),
        ("--enemies 100001", "enemies must be a whole number from 1 to 100,000"),
        ("--seconds 0", "long enough for one frame"),
        ("--seconds nan", "seconds must be a number"),
        ("--enemies 100000", "past the limit of 100,000,000 rows"),
        ("--seed -1", "seed must be"),
        ("--player cirle", "did you mean 'circle'"),
        ("--tree missing.yaml", "no such file"),
        ("--tree standard", "is an action for the grid"),
        ("--play --player circle", "does not go with --play"),
        ("--out file", "can't write in this folder"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(flags, message, cli, write):
    write("file", "")
    result = cli("mob", *flags.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert contents(".") == {"file": b""}


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ("{if: Late, then: SeekDecision, else: FleeDecision}", "late.py:5: ZeroDivisionError"),
        ("{switch: Overshoots, cases: [SeekDecision]}", "t.yaml: IndexError: Overshoots chose child 1"),
    ],
)
def test_a_node_that_raises_is_named_and_leaves_no_files(tree, message, cli, write):
    result = cli(*SMALL, "--tree", write("t.yaml", f"tree: {tree}"), "--nodes", write("late.py", LATE), "--out", "out")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert message in result.stderr


def test_the_scene_tree_can_be_checked_and_shown_but_not_entered_on_the_grid(cli):
    assert cli("check", TREE_FILE).stdout == "mob: ok (7 nodes, for the mob scene)\n"
    assert "yes: FleeDecision" in cli("show", TREE_FILE).stdout
    result = cli("tournament", "-w", TREE_FILE)
    assert result.exit_code == 2
    assert "mob.yaml:5: FleeDecision needs a tree with states" in result.stderr


def test_check_finds_a_grid_action_in_a_scene_tree(cli, write):
    result = cli("check", write("t.yaml", "tree:\n  if: Every(2)\n  then: SeekDecision\n  else: Search"))
    assert result.exit_code == 2
    assert "t.yaml:4: Search is an action for the grid" in result.stderr
