import os
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.errors import InputError

HANGS = """
    from arena import ActionNode

    class Hang(ActionNode):
        def moves(self):
            while open(__file__):
                pass

    def build(me, target):
        return Hang(me)
"""


@pytest.mark.parametrize(
    "settings",
    [
        {"wumpuses": ["standard", "smell(radius=1..3)"], "hunters": ["random", "coward"], "games": 9000, "fog": 3},
        {"wumpuses": "standard+chaser", "teams": ["1v1", "2v3"], "grids": [5, 6], "games": 20, "engine": "python"},
        {"config": "contest", "games": 50, "seed": 7},
    ],
)
def test_it_gives_a_tournaments_summary_and_writes_nothing(settings):
    before = os.listdir()  # noqa: PTH208
    summary = arena.evaluate(**settings)
    assert os.listdir() == before  # noqa: PTH208
    pd.testing.assert_frame_equal(summary, arena.tournament(**settings).summary, check_exact=True)


def test_users_python_is_contained_and_its_failure_is_explained(write):
    hangs = write("hangs.py", HANGS)
    with pytest.warns(UserWarning, match=r"hangs: error in 5 games.*time limit"):
        summary = arena.evaluate(wumpuses=[hangs, "chaser"], games=5, time_limit=0.3)
    assert summary["errors"].tolist() == [5, 0]


@pytest.mark.parametrize("keyword", [{"out": "run"}, {"resume": True}, {"report": True}])
def test_a_keyword_that_needs_a_folder_is_refused(keyword):
    with pytest.raises(InputError, match=r"writes nothing.*arena\.tournament"):
        arena.evaluate(**keyword)
    assert not Path("run").exists()


def test_it_can_expect():
    with pytest.raises(AssertionError, match="is not inside"):
        arena.evaluate(wumpuses="chaser", games=100, expect="mean_turns=..5")
