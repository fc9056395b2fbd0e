"""Senses a hunter on its diagonals."""

from arena import Character, DecisionNode, DecisionTreeNode, Grab, IsColocated, MoveToward, Search


class OnDiagonal(DecisionNode):
    """The target is on one of my diagonals."""

    def is_true(self) -> bool:
        return abs(self.me.x - self.target.x) == abs(self.me.y - self.target.y)


def build(me: Character, target: Character) -> DecisionTreeNode:
    roam = OnDiagonal(me, target, if_true=MoveToward(me, target), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=roam)
