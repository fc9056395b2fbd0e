import time

from arena.game.plain.engine import play
from tests.game.harness import matchup, source

ENTRY = """
import numpy as np
from arena import ActionNode
TABLE = np.random.default_rng(0).integers(1, 16, (16, 16, {depth}))
class Lookup(ActionNode):
    def moves(self):
        return int(np.asarray(TABLE)[self.me.x, self.me.y, 0])
def build(me, target):
    return Lookup(me)
"""


def test_a_large_array_that_is_only_read_costs_a_game_nothing(side_by_side, record, scaled):
    def seconds_with(depth):
        played = matchup(source(ENTRY.format(depth=depth), "lookup.py"), "random", max_turns=100)
        began = time.process_time()
        assert play(played, range(scaled(2000))).faults == ()
        return time.process_time() - began

    ratio = side_by_side(lambda: seconds_with(5000), lambda: seconds_with(1))
    record("Python engine, an entry with a 10 MB array", ratio, at_most=1.25, of="the time with 2 kB")
