"""Entries as students write them are compiled, and play move for move as they do in Python."""

from pathlib import Path

import pytest

from arena.board.map_file import find_map
from tests.compiler.interpreted import assert_compiled_alike, unsettled
from tests.game.harness import assert_engines_agree, matchup

FOLDER = Path(__file__).parent / "students"
NOT_COMPILED = {"belief": "belief.py:17: FollowBelief is not compiled, because it calls pad()"}
ENTRIES = [path.stem for path in sorted(FOLDER.glob("*.py")) if path.stem not in ("utils", *NOT_COMPILED)]


@pytest.mark.parametrize("name", ENTRIES)
def test_plays_alike(name):
    assert_compiled_alike(str(FOLDER / f"{name}.py"), grid=9, fog=2)


@pytest.mark.parametrize("name", ["explorer", "nearest"])
def test_plays_alike_as_machine_code_on_a_map(name):
    played = matchup(str(FOLDER / f"{name}.py"), "thief", grid=find_map("vault"), teams=(2, 2), max_turns=40, fog=3)
    assert not unsettled(played, range(300))
    assert not assert_engines_agree(played, range(30)).faults


@pytest.mark.parametrize("name", NOT_COMPILED)
def test_the_cause_is_named(name):
    (hindrance,) = matchup(str(FOLDER / f"{name}.py"), fog=2).contenders[0].blueprint.hindrances
    assert hindrance.reason.endswith(NOT_COMPILED[name])


@pytest.mark.parametrize("name", ["blackboard", "corners", "global_count", "greedy", "modes", "timer"])
def test_numbers_and_tuples_need_no_loop_over_single_games(name):
    loops = matchup(str(FOLDER / f"{name}.py"), fog=2).contenders[0].blueprint.loops
    assert loops
    assert not any("continue" in loop.source for loop in loops)
