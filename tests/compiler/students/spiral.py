from enum import IntEnum
from arena import *


class Dir(IntEnum):
    N = 0
    E = 1
    S = 2
    W = 3

    def right(self):
        return Dir((self + 1) % 4)


class Spiral(ActionNode):
    STEP = {Dir.N: NORTH, Dir.E: EAST, Dir.S: SOUTH, Dir.W: WEST}

    def moves(self):
        if not hasattr(self, "leg") or self.leg > self.me.grid:
            self.leg, self.done, self.dir = 1, 0, Dir.N
        if self.done >= self.leg:
            self.dir = self.dir.right()
            self.done = 0
            if self.dir in (Dir.N, Dir.S):
                self.leg += 1
        self.done += 1
        return self.STEP[self.dir]


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Spiral(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
