import math
import random

import pytest

from arena.limits import MAX_GRID
from tests.compiler.entries import action
from tests.compiler.interpreted import loops_in_python, unsettled
from tests.compiler.random_code import random_node
from tests.compiler.random_entries import KINDS, random_entry
from tests.compiler.stand_ins import Root, random_situation
from tests.game.harness import assert_engines_agree, matchup, source


@pytest.mark.parametrize("fog", [None, 2])
def test_random_code_gives_pythons_answers_and_never_overflows(fog):
    rng, telling = random.Random(fog or 0), 0
    for _ in range(100):
        root = Root(source(random_node(rng), "fuzz.py"), fog)
        if root.blueprint.program:
            telling += len(root.assert_faithful([random_situation(rng) for _ in range(40)])) > 1
    assert telling > 35


def test_random_code_gives_pythons_rows_as_machine_code():
    rng = random.Random(1)
    played = (matchup(source(random_node(rng), "fuzz.py"), grid=5, teams=(2, 1), max_turns=9, fog=2) for _ in range(8))
    compiled = [each for each in played if each.is_compiled]
    assert len(compiled) > 4
    for each in compiled:
        assert_engines_agree(each, range(60))


def random_matchup(rng, kinds):
    entry = source(random_entry(rng, kinds), "fuzz.py")
    teams, fog = rng.choice([(1, 1), (2, 1), (2, 2)]), rng.choice([None, 1, 2])
    return matchup(entry, rng.choice(["random", entry]), grid=rng.choice([4, 6]), teams=teams, fog=fog, max_turns=8)


@pytest.mark.filterwarnings("ignore:overflow", "ignore:divide", "ignore:invalid")
@pytest.mark.parametrize("kind", KINDS)
def test_random_entries_play_alike_move_by_move(kind):
    rng, settled = random.Random(kind), 0
    for _ in range(6):
        played = random_matchup(rng, [kind, rng.choice(list(KINDS))])
        if played.is_compiled:
            with loops_in_python(3):
                assert_engines_agree(played, range(3))
                settled += not unsettled(played, range(3))
    assert settled >= 4


def test_a_random_entry_of_every_kind_plays_alike_as_machine_code():
    played = random_matchup(random.Random(3), list(KINDS))
    assert_engines_agree(played, range(300))
    assert unsettled(played, range(300)) < 30


def test_rounding_to_digits_settles_ties_as_python_does():
    entry = action("return int(round(self.dx / 20, 1) * 10 + round(self.dy * 0.125, 2) * 100) % 16")
    assert_engines_agree(matchup(entry, grid=200, max_turns=1), range(2000))


def test_hypot_of_whole_sides_is_the_root_of_their_squares():
    """The compiler relies on this."""
    rng = random.Random(0)
    for x, y in ((rng.randint(0, MAX_GRID), rng.randint(0, MAX_GRID)) for _ in range(50_000)):
        assert math.hypot(x, y) == math.sqrt(x * x + y * y)
