"""A scripted hunter that senses nothing, and runs `stride` cells before it picks a new heading."""

from arena import EAST, NORTH, SOUTH, WEST, ActionNode, Character, DecisionTreeNode


class Run(ActionNode):
    """Keeps its heading between turns, so it plays in the Python engine."""

    def __init__(self, me: Character, stride: int) -> None:
        super().__init__(me)
        self.stride = stride
        self.steps_left = 0
        self.heading = NORTH

    def moves(self) -> int:
        if self.steps_left == 0:
            self.heading = self.me.rng.choice([NORTH, SOUTH, EAST, WEST])
            self.steps_left = self.stride
        self.steps_left -= 1
        return self.heading


def build(me: Character, target: Character, stride: int = 4) -> DecisionTreeNode:
    return Run(me, stride)
