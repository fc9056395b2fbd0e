from arena import *


class Intercept(ActionNode):
    """Aim at where the player will be."""

    def __init__(self, me, target):
        super().__init__(me, target)
        self.history = []

    def moves(self):
        self.history.append((self.target.x, self.target.y))
        self.history = self.history[-3:]
        if len(self.history) < 2:
            return toward(self.dx, self.dy)
        (x0, y0), (x1, y1) = self.history[0], self.history[-1]
        ahead = self.me.distance_to(self.target) / 2
        goal_x = round(x1 + (x1 - x0) / (len(self.history) - 1) * ahead)
        goal_y = round(y1 + (y1 - y0) / (len(self.history) - 1) * ahead)
        return toward(goal_x - self.me.x, goal_y - self.me.y) or toward(self.dx, self.dy)


def build(me, target):
    known = IsKnown(me, target, if_true=Intercept(me, target), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
