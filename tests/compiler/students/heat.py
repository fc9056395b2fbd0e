import numpy as np
import arena
from arena import ActionNode, Grab, IsColocated, IsKnown, MoveToward


class Coldest(ActionNode):
    def __init__(self, me):
        super().__init__(me)
        self.last_there = np.zeros((me.height, me.width), dtype=int)

    def moves(self):
        me = self.me
        self.last_there[me.y, me.x] = me.turn
        scores = {}
        for step, dx, dy in ((arena.NORTH, 0, -1), (arena.EAST, 1, 0), (arena.SOUTH, 0, 1), (arena.WEST, -1, 0)):
            if me.is_floor(me.x + dx, me.y + dy):
                scores[step] = me.turn - self.last_there[me.y + dy, me.x + dx] + me.rng.uniform(0, 0.5)
        return max(scores, key=scores.get)


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Coldest(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
