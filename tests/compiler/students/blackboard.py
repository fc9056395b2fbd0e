from dataclasses import dataclass
from typing import Optional
from arena import *


@dataclass
class Blackboard:
    last_seen: Optional[tuple] = None
    age: int = 0
    state: str = "patrol"


class Remembers(DecisionNode):
    def __init__(self, me, target, board, **branches):
        super().__init__(me, target, **branches)
        self.bb = board

    def is_true(self):
        bb = self.bb
        bb.age += 1
        if self.target.known:
            bb.last_seen, bb.age, bb.state = (self.target.x, self.target.y), 0, "chase"
        elif bb.age > 8:
            bb.state = "patrol"
        return bb.state != "patrol"


class GoThere(ActionNode):
    def __init__(self, me, board):
        super().__init__(me)
        self.bb = board

    def moves(self):
        return toward(self.bb.last_seen[0] - self.me.x, self.bb.last_seen[1] - self.me.y)


def build(me, target):
    board = Blackboard()
    remembers = Remembers(me, target, board, if_true=GoThere(me, board), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=remembers)
