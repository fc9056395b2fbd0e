"""Entries as students write them are compiled, and play move for move as they do in Python."""

from pathlib import Path

import pytest

from tests.game.harness import assert_engines_agree, matchup

FOLDER = Path(__file__).parent / "students"
NOT_COMPILED = {"belief": "belief.py:14: FollowBelief is not compiled, because it assigns to a slice of an array"}
ENTRIES = [path.stem for path in sorted(FOLDER.glob("*.py")) if path.stem not in ("utils", *NOT_COMPILED)]


@pytest.mark.parametrize("name", ENTRIES)
def test_plays_alike(name):
    played = matchup(str(FOLDER / f"{name}.py"), grid=9, teams=(2, 2), max_turns=60, fog=2)
    assert played.wumpus_trees[0].blueprint.hindrances == ()
    assert not assert_engines_agree(played, range(40)).faults
