import time
from functools import partial

import pytest

from arena.bench.timer import Timer

SLOW_TREE = """
    import time
    from arena import DecisionNode, Grab, IsColocated, MoveToward

    class Ponder(DecisionNode):
        def __init__(self, me, target, cost, **branches):
            super().__init__(me, target, **branches)
            self.cost = cost

        def is_true(self):
            time.pretend.spend(self.cost)
            return self.me.x == self.target.x and self.me.y == self.target.y

    def build(me, target, cost=1000):
        return Ponder(me, target, cost, if_true=Grab(me, target), if_false=MoveToward(me, target))
"""


class PretendClock:
    """Time passes only when it is read, or when a node spends it."""

    TICK = 8_000_000

    def __init__(self):
        self.now = 0

    def __call__(self):
        self.now += self.TICK
        return self.now

    def spend(self, nanoseconds):
        self.now += nanoseconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Entries reach it as `time.pretend`, where the engine does not put it back between games."""
    clock = PretendClock()
    monkeypatch.setattr(time, "pretend", clock, raising=False)
    monkeypatch.setattr("arena.api.bench.Timer", partial(Timer, clock=clock, waited=lambda: 0))
    return clock


@pytest.fixture
def slow_tree(write):
    """Write a chaser whose root takes `cost` nanoseconds."""
    return lambda name="slow", cost=1000: write(f"{name}.py", SLOW_TREE.replace("1000", str(cost)))
