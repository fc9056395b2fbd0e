from arena import *


class Moody(ActionNode):
    anger = 0

    def __init__(self, me, target):
        super().__init__(me, target)
        self.behave = self.doze

    def doze(self):
        if self.anger > 0.5:
            self.behave = self.hunt
        return NORTH | SOUTH | EAST | WEST

    def hunt(self):
        if self.anger < 0.2:
            self.behave = self.doze
        seen = self.me.sighting
        return STAY if seen is None else toward(seen.x - self.me.x, seen.y - self.me.y)

    def moves(self):
        self.anger = 1 if self.target.known else self.anger * 0.8
        print(f"anger {self.anger:.2f}", end=" ")
        return self.behave()


def build(me, target):
    return IsColocated(me, target, if_true=Grab(me, target), if_false=Moody(me, target))
