"""A Java or C++ spelling gets an error that names ours."""

import pytest

from arena import ActionNode, DecisionNode, DecisionTreeNode, InputError
from arena.entries.blueprint import examine
from arena.mob import Steering
from arena.settings.manifest import StoredTree
from tests.game.harness import source

SETTING = """
from arena import *
from arena.mob import *
me, world, enemy = Character("Wumpus", 0, 0), WorldState(), Entity("Enemy")
"""
USED = {
    "IsVisible(me, me).isTrue()": "is_true()",
    "IsVisible(me, me).setFalse(None)": "set_false()",
    "IsVisible(me, me)._trueNode": ".if_true",
    "Grab(me, me).getAction()": "get_action()",
    "Search(me).makeDecision()": "make_decision()",
    "me.getX()": ".x",
    "me.set_name('a')": ".name",
    "world.addCharacter(me)": "add_character()",
    "enemy.getPosition()": ".position",
    "enemy.get_components(State)": "get_component()",
    "StateMachineComponent().changeState('a')": "change_state()",
    "StateMachineComponent().currentState()": ".current_state",
    "from arena import WumpusDecisionTree": "WumpusDT",
    "WumpusDecisionTree(world)": "WumpusDT",
    "from arena.mob import Decision": "DecisionNode",
    "import arena.mob; arena.mob.DecisionScene": "arena.mob.Scene",
}


@pytest.mark.parametrize(("line", "ours"), USED.items())
def test_called_or_imported(line, ours):
    with pytest.raises(InputError, match=r"^port\.py:4: .*spelling") as raised:
        source(SETTING + line, "port.py").load()
    assert str(raised.value).endswith(ours)


@pytest.mark.parametrize(
    ("base", "theirs", "ours"),
    [
        (ActionNode, "getAction", "get_action"),
        (DecisionNode, "isTrue", "is_true"),
        (DecisionNode, "getBranch", "get_branch"),
        (DecisionTreeNode, "makeDecision", "make_decision"),
        (Steering, "getSteering", "get_steering"),
    ],
)
def test_overridden(base, theirs, ours):
    method = {theirs: lambda self: 1}
    for bases, members in ((base,), method), ((type("Mixin", (), method), base), {}):
        with pytest.raises(InputError, match=rf"Mine\.{theirs} .* {ours}\(\)"):
            type("Mine", bases, members)
    bridged = type("Mine", (base,), method | {ours: lambda self: getattr(self, theirs)()})
    assert getattr(bridged, ours)(object.__new__(bridged)) == 1


def test_an_owner_parameter_is_pointed_to_me():
    with pytest.raises(InputError, match=r"self\.me"):
        type("Mine", (DecisionNode,), {"get_branch": lambda self, owner: None})


@pytest.mark.parametrize("call", ["RandomDecision(leaf, leaf)", "DistanceDecision(me, 50, leaf, leaf)"])
def test_children_given_by_position_are_pointed_to_the_keywords(call):
    with pytest.raises(InputError, match="if_true= and if_false="):
        source(f"{SETTING}leaf = SeekDecision(); {call}", "port.py").load()


def test_they_are_not_offered_for_completion():
    assert "is_true" in dir(DecisionNode()) and "isTrue" not in dir(DecisionNode())


def test_a_tree_that_a_run_already_holds_still_loads():
    text = "from arena import *\nclass Mine(Wait):\n    def {}(self): pass\nbuild = lambda me, target: Mine(me)"
    blueprint = examine(source(text.format("other"), "old.py"), "wumpus")
    assert examine(StoredTree.of(source(text.format("getAction"), "old.py"), blueprint), "wumpus").outline
