import numpy as np
from arena import *

ACTIONS = [NORTH, SOUTH, EAST, WEST]
dx, dy = np.mgrid[-31:32, -31:32]
Q = np.stack([-dy, dy, dx, -dx], axis=-1).astype(np.float32) / 7


class Greedy(ActionNode):
    epsilon = 0.05

    def moves(self):
        if self.me.rng.random() < self.epsilon:
            return self.me.rng.choice(ACTIONS)
        return ACTIONS[int(np.argmax(Q[self.dx + 31, self.dy + 31]))]


def build(me, target):
    known = IsKnown(me, target, if_true=Greedy(me, target), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
