"""What only the Python engine plays: nodes that look at the world, steer the walk, or misbehave."""

import textwrap

import pytest

from arena import InputError
from arena.game.plain.engine import play
from tests.game.harness import endings, everything, matchup, rows, source


def entry(code):
    return source("from arena import *\n" + textwrap.dedent(code).lstrip("\n"), "entry.py")


def action(body):
    return entry(f"""
        class Node(ActionNode):
            def moves(self):
                {body}
        def build(me, target):
            return Node(me, target)
    """)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("self.me.x = self.target.x", "can't set Wumpus's x"),
        ("self.target.y += 1", "can't set Player's y"),
        ("self.me.ally.x = 0", "can't set Wumpus 1's x"),
        ("self.me.world.get_character('Player').x = 0", "can't set Player's x"),
        ("self.me.state = 'chase'", "can't set Wumpus's state"),
        ("del self.me.x", "can't set Wumpus's x"),
        ("return self.target.rng.random()", "only `me` has a rng"),
        ("return (1, 0)", "moves() returned (1, 0)"),
        ("return GRAB | NORTH", "moves() returned 17"),
        ("pass", "moves() returned None"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_node_that_breaks_the_rules_ends_the_game_with_nobody_moved(body, message):
    results = play(matchup(action(body), teams=(2, 1)), range(3, 5), record=True)
    assert endings(results) == [("wumpus_error", 1, [])] * 2
    assert rows(results) == []
    (fault,) = results.faults
    assert (fault.game, fault.turn, fault.node, fault.path) == (3, 1, "Node", "entry.py")
    assert fault.line == (3 if "returned" in message else 4)
    assert message in fault.message


@pytest.mark.parametrize("copy", ["copy", "deepcopy"])
def test_a_copy_of_a_character_keeps_the_position_that_it_had(copy):
    tree = entry(f"""
        import copy
        class Leash(ActionNode):
            def moves(self):
                self.home = getattr(self, "home", None) or copy.{copy}(self.me)
                return EAST if self.me.distance_to(self.home) < 2 else STAY
        def build(me, target):
            return Leash(me)
    """)
    played = matchup(tree, "still", max_turns=5, start=((0, 0), (5, 5)))
    assert rows(play(played, range(1), record=True))[-2][9:11] == (2, 0)


def test_a_build_that_moves_a_character_is_refused():
    with pytest.raises(InputError, match=r"entry\.py:3: a tree can't set Wumpus's x"):
        matchup(entry("def build(me, target):\n    me.x = 0\n    return Wait(me)"))


@pytest.mark.parametrize(
    "peek",
    [
        "self.target.x",
        "self.dy",
        "self.me.distance_to(self.target)",
        "self.me.ally.distance_to(self.target)",
        "self.me.world.get_character('Player').y",
        "[other.x for other in self.me.world]",
        "repr(self.target)",
    ],
)
@pytest.mark.parametrize(("hunter", "step"), [((3, 3), 0), ((1, 1), 1), ((7, 0), 1)])
def test_every_way_to_a_hidden_position_ends_the_node(peek, hunter, step):
    node = action(f"try: {peek}\n                except Exception: pass\n                return SOUTH")
    played = matchup(node, "still", teams=(2, 1), max_turns=1, fog=2, start=((0, 0), (3, 2), hunter))
    assert rows(play(played, range(1), record=True))[0][9:11] == (0, step)


def test_a_build_that_reads_a_hidden_position_is_told_so():
    tree = entry("def build(me, target):\n    return Wait(me) if target.x else Search(me)")
    (fault,) = play(matchup(tree, fog=0, start=((0, 0), (3, 3))), range(1)).faults
    assert (fault.node, fault.line) == ("build", 3)
    assert "the fog hides Player" in fault.message


@pytest.mark.parametrize("fog", [None, 1])
@pytest.mark.parametrize(
    "method",
    [
        "def is_true(self): return self.me.world and super().is_true()",
        "def get_branch(self): return self.if_true if self.is_true() else self.if_false",
        "def get_branch(self): return super().get_branch()",
        "def make_decision(self): return super().make_decision()",
    ],
)
def test_a_node_that_steers_the_walk_itself_plays_as_the_standard_tree(method, fog):
    tree = entry(f"""
        class Sees(IsVisible):
            {method}
        def build(me, target):
            near = IsColocated(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target))
            return Sees(me, target, if_true=near, if_false=Search(me))
    """)
    own, standard = (matchup(wumpus, grid=5, teams=(2, 2), fog=fog) for wumpus in (tree, "standard"))
    assert not own.is_compiled
    assert everything(play(own, range(10), True)) == everything(play(standard, range(10), True))


def test_states_built_in_python_play_as_those_of_a_file():
    tree = entry("""
        class Leash(IsWithin):
            def is_true(self): return self.me.world and self.me.state and super().is_true()
        def build(me, target):
            chase = IsColocated(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target))
            keep = Leash(me, target, 4, if_true=KeepState(me), if_false=ChangeState(me, "roam"))
            pick = IsVisible(me, target, if_true=ChangeState(me, "chase"), if_false=keep)
            return StateMachine(me, pick, {"roam": Search(me), "chase": chase})
    """)
    own, stalker = (matchup(wumpus, teams=(2, 2)) for wumpus in (tree, "stalker"))
    assert everything(play(own, range(10), True)) == everything(play(stalker, range(10), True))


def test_each_node_on_the_path_is_asked_once_for_each_decision():
    tree = entry("""
        class Once:
            asked = 0
            def ask(self):
                self.asked += 1
                assert self.asked == self.me.turn
        class Test(Once, DecisionNode):
            def is_true(self): return not self.ask()
        class Pick(Once, MultiDecision):
            def branch_index(self): return self.ask() or 0
        class Act(Once, ActionNode):
            def moves(self): return self.ask() or STAY
        def build(me, target):
            return Test(me, if_true=Pick(me, children=[Act(me)]), if_false=Wait(me))
    """)
    results = play(matchup(tree, "still", max_turns=9), range(2), record=True)
    assert (results.faults, results.visits.tolist()) == ((), [18, 18, 18, 0, 18])


def test_a_leaf_made_during_the_game_plays_without_a_number():
    tree = entry("""
        class Improvise(DecisionTreeNode):
            def make_decision(self): return Step(self.me, "east")
        def build(me, target):
            return Improvise(me)
    """)
    played = matchup(tree, "still", max_turns=1, start=((0, 0), (5, 5)))
    assert rows(play(played, range(1), record=True))[0][7:11] == ("Step", None, 1, 0)


def test_a_tree_whose_shape_varies_is_never_counted_against_another_shape():
    tree = entry("""
        def build(me, target):
            return Wait(me) if me.index == 0 else AtWall(me, if_true=Search(me), if_false=Search(me))
    """)
    results = play(matchup(tree, "still", teams=(2, 1), max_turns=1), range(1), record=True)
    assert [row[7:9] for row in rows(results)[:2]] == [("Wait", 0), ("Search", None)]
    assert results.visits[0] == 1
