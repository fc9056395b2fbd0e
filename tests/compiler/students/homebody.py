import math
from arena import *


class Leash(ActionNode):
    """Circle the cell on which I began."""

    def __init__(self, me):
        super().__init__(me)
        self.home = (me.x, me.y)
        self.angle = 0.0

    def moves(self):
        self.angle = (self.angle + 0.3) % (2 * math.pi)
        x = self.home[0] + int(4 * math.cos(self.angle))
        y = self.home[1] + math.floor(4 * math.sin(self.angle))
        return toward(x - self.me.x, y - self.me.y)


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Leash(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
