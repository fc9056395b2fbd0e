import random
from arena import *


class Errands(ActionNode):
    """A queue of places to look, made anew whenever it runs out."""

    def __init__(self, me):
        ActionNode.__init__(self, me)
        self.todo = []
        self.goal = None

    def plan(self):
        n = self.me.grid
        for _ in range(3):
            self.todo.append((random.randrange(n), random.randint(0, n - 1)))

    def moves(self):
        while self.goal is None or self.goal == (self.me.x, self.me.y):
            if not self.todo:
                self.plan()
            self.goal = self.todo.pop(0)
        gx, gy = self.goal
        options = []
        if gx != self.me.x:
            options += [EAST if gx > self.me.x else WEST]
        if gy != self.me.y:
            options += [SOUTH if gy > self.me.y else NORTH]
        return random.choices(options, weights=[2, 1][: len(options)])[0]


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Errands(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
