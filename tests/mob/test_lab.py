"""The C++ lab's nodes, ported line by line."""

import pytest

from arena import InputError
from arena.mob import DecisionTreeComponent, DecisionTreeNode, Entity, StateMachineComponent, StationaryState, simulate

NODES = """
import math
from arena.mob import DecisionNode, DecisionTreeNode, RandomDecision, StateMachineComponent

class Near(DecisionNode):
    def __init__(self, me, target, distance, if_true=None, if_false=None):
        super().__init__(me, target, if_true, if_false)
        self.distance = distance
    def get_branch(self):
        return self.if_true if math.dist(self.me.position, self.target.position) < self.distance else self.if_false
    def make_decision(self):
        self.get_branch().make_decision()

class Become(DecisionTreeNode):
    def __init__(self, me, name):
        self.me, self.name = me, name
    def make_decision(self):
        self.me.get_component(StateMachineComponent).change_state(self.name)

def build(me, player):
    coin = RandomDecision(me, if_true=Become(me, "seek"), if_false=Become(me, "stationary"))
    return Near(me, player, 50, Become(me, "flee"), Near(me, player, 100, coin, Become(me, "seek")))
"""
TREE = """
tree:
  if: Near(50)
  then: Become("flee")
  else:
    if: Near(100)
    then: {if: RandomDecision, then: Become("seek"), else: Become("stationary")}
    else: Become("seek")
"""


@pytest.mark.parametrize("tree", ["lab.py", "lab.yaml"])
def test_the_ported_tree_plays_the_built_in_scene(write, cli, tree):
    write("lab.py", NODES), write("lab.yaml", TREE)
    ported = simulate(10, 8, tree=tree, nodes="lab.py")
    assert ported.equals(simulate(10, 8)) and ported["state"].nunique() == 3
    assert cli("check", tree, "--nodes", "lab.py").exit_code == 0
    assert "arena mob --tree" in cli("tournament", "-w", tree, "--nodes", "lab.py").stderr


def test_nodes_made_for_no_one_serve_each_owner_in_turn():
    class Side(DecisionTreeNode):
        def make_decision(self):
            self.me.get_component(StateMachineComponent).change_state("west" if self.me.x < 0 else "east")

    tree, entities = Side(), [Entity("a", -1), Entity("b", 1)]
    for entity in entities:
        machine = entity.add_component(StateMachineComponent())
        machine.add_state("west", StationaryState()), machine.add_state("east", StationaryState())
        entity.add_component(DecisionTreeComponent(tree))
        entity.update(1)
    assert [entity.state for entity in entities] == ["west", "east"]


def test_children_in_the_labs_order_are_refused():
    from arena.mob import DecisionNode, RandomDecision, SeekDecision

    for kind in DecisionNode, RandomDecision:
        with pytest.raises(InputError, match="if_true="):
            kind(SeekDecision(), SeekDecision())
