import random
from collections import deque
from arena import *

STEPS = [NORTH, EAST, SOUTH, WEST]
DX = [0, 1, 0, -1]
DY = [-1, 0, 1, 0]


class NoBacktrack(ActionNode):
    def __init__(self, me, memory=6):
        super().__init__(me)
        self.recent = deque(maxlen=memory)

    def moves(self):
        x, y = self.me.x, self.me.y
        self.recent.append((x, y))
        fresh = [STEPS[i] for i in range(4) if (x + DX[i], y + DY[i]) not in self.recent]
        if len(fresh) == 0:
            return STEPS[random.randint(0, 3)]
        return fresh[random.randrange(len(fresh))]


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=NoBacktrack(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
