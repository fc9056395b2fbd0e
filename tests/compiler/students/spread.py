from arena import *


class Spread(ActionNode):
    """Keep away from the other Wumpuses."""

    def moves(self):
        me = self.me
        others = [c for c in me.world if "Wumpus" in c.name and c.name != me.name]
        if not others:
            return NORTH | SOUTH | EAST | WEST
        distance = lambda c: abs(c.x - me.x) + abs(c.y - me.y)
        closest = sorted(others, key=distance)[0]
        if distance(closest) > 3:
            return NORTH | SOUTH | EAST | WEST
        return toward(me.x - closest.x, me.y - closest.y) or NORTH | EAST


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=Spread(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
