"""The same two trees in py_trees, at its quickest: roots are ticked directly, with no blackboard or visitors."""

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence


class Leaf(Behaviour):
    def __init__(self, me, target):
        super().__init__(type(self).__name__)
        self.me, self.target = me, target


class IsVisible(Leaf):
    def update(self):
        return Status.SUCCESS if self.me.x == self.target.x or self.me.y == self.target.y else Status.FAILURE


class IsColocated(Leaf):
    def update(self):
        return Status.SUCCESS if self.me.x == self.target.x and self.me.y == self.target.y else Status.FAILURE


class Search(Leaf):
    def update(self):
        self.me.search()
        return Status.SUCCESS


class MoveToward(Leaf):
    def update(self):
        self.me.move_toward(self.target)
        return Status.SUCCESS


class Grab(Leaf):
    def update(self):
        self.target.caught = True
        return Status.SUCCESS


def branch(condition, if_true, if_false):
    return Selector("either", memory=False, children=[Sequence("both", False, [condition, if_true]), if_false])


def players(wumpus, hunter):
    chase = branch(IsColocated(wumpus, hunter), Grab(wumpus, hunter), MoveToward(wumpus, hunter))
    standard = branch(IsVisible(wumpus, hunter), chase, Search(wumpus, hunter))
    return standard.tick_once, Search(hunter, wumpus).tick_once
