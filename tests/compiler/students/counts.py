from arena import *

DELTAS = {NORTH: (0, -1), SOUTH: (0, 1), EAST: (1, 0), WEST: (-1, 0)}


class LeastVisited(ActionNode):
    def __init__(self, me):
        super().__init__(me)
        self.n = me.grid
        self.visits = [[0] * self.n for _ in range(self.n)]

    def neighbours(self):
        for move, (dx, dy) in DELTAS.items():
            x, y = self.me.x + dx, self.me.y + dy
            if 0 <= x < self.n and 0 <= y < self.n:
                yield move, x, y

    def moves(self):
        self.visits[self.me.y][self.me.x] += 1
        move, _, _ = min(self.neighbours(), key=lambda n: self.visits[n[2]][n[1]])
        return move


def build(me, target):
    known = IsKnown(me, target, if_true=MoveToward(me, target), if_false=LeastVisited(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=known)
