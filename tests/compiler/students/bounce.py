import random
from arena import *

OPPOSITE = {NORTH: SOUTH, SOUTH: NORTH, EAST: WEST, WEST: EAST}


class Bounce(ActionNode):
    def __init__(self, me):
        super().__init__(me)
        self.heading = random.choice(list(OPPOSITE))
        self.previous = None

    def moves(self):
        here = (self.me.x, self.me.y)
        if here == self.previous or random.random() < 0.1:
            old = self.heading
            while self.heading in (old, OPPOSITE[old]):
                self.heading = random.choice([NORTH, SOUTH, EAST, WEST])
        self.previous = here
        return self.heading


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Bounce(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
