from arena import *

RADIO = {"cell": None, "turn": -100}


class Heard(DecisionNode):
    """Whoever sees a player tells the pack."""

    def is_true(self):
        if self.target.known:
            RADIO["cell"] = (self.target.x, self.target.y)
            RADIO["turn"] = self.me.turn
            print("%s sees %s at %d,%d" % (self.me.name, self.target.name, self.target.x, self.target.y))
        return self.me.turn - RADIO["turn"] < 5


class Converge(ActionNode):
    def moves(self):
        return self.me.way_to(RADIO["cell"])


def build(me, target):
    heard = Heard(me, target, if_true=Converge(me), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=heard)
