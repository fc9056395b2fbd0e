import random
from collections import defaultdict, namedtuple
from arena import *

Move = namedtuple("Move", "step dx dy")
MOVES = [Move(NORTH, 0, -1), Move(SOUTH, 0, 1), Move(EAST, 1, 0), Move(WEST, -1, 0)]


class Curious(ActionNode):
    def __init__(self, me):
        super().__init__(me)
        self.seen = defaultdict(int)

    def moves(self):
        self.seen[self.me.x, self.me.y] += 1
        legal = [m for m in MOVES if 0 <= self.me.x + m.dx < self.me.grid and 0 <= self.me.y + m.dy < self.me.grid]
        random.shuffle(legal)
        legal.sort(key=lambda m: self.seen[(self.me.x + m.dx, self.me.y + m.dy)])
        return legal[0].step


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Curious(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
