import math
import random

import pytest

from arena.limits import MAX_GRID
from tests.compiler.random_code import random_node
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


def test_hypot_of_whole_sides_is_the_root_of_their_squares():
    """The compiler relies on this."""
    rng = random.Random(0)
    for x, y in ((rng.randint(0, MAX_GRID), rng.randint(0, MAX_GRID)) for _ in range(50_000)):
        assert math.hypot(x, y) == math.sqrt(x * x + y * y)
