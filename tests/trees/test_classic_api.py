import subprocess
import sys

import pytest

from arena import (
    ActionNode,
    Character,
    DecisionNode,
    Grab,
    InputError,
    IsColocated,
    IsVisible,
    MoveToward,
    MultiDecision,
    Search,
    Wait,
    WorldState,
    WumpusDT,
)


def world(player_x, player_y):
    return WorldState([Character("Wumpus", 0, 0), Character("Player", player_x, player_y)])


@pytest.mark.parametrize(
    ("cell", "sentence"),
    [
        ((10, 0), "Wumpus moves toward Player."),
        ((0, 3), "Wumpus moves toward Player."),
        ((0, 0), "Wumpus grabs Player."),
        ((1, 1), "Wumpus searches."),
    ],
)
def test_the_standard_tree(cell, sentence):
    assert WumpusDT(world(*cell)).get_action() == sentence


def test_moving_a_character_changes_the_next_answer():
    state = world(10, 0)
    tree = WumpusDT(state)
    state.get_character("Player").y = 4
    assert isinstance(tree.make_decision(), Search)


@pytest.mark.parametrize("bad", [-1, -0.5, float("nan"), "3", None])
def test_a_coordinate_must_be_a_number_that_is_not_negative(bad):
    character = Character("Wumpus", 1, 2)
    with pytest.raises(ValueError, match="x must be"):
        Character("Wumpus", bad, 0)
    with pytest.raises(ValueError, match="y must be"):
        character.y = bad
    assert character.y == 2


def test_names_in_a_world_are_known_and_distinct():
    state = world(1, 1)
    with pytest.raises(InputError, match="unknown character 'Playr'; did you mean 'Player'"):
        state.get_character("Playr")
    with pytest.raises(InputError, match="already a character named 'Player'"):
        state.add_character(Character("Player", 5, 5))


def test_children_can_be_set_or_given():
    me, target = world(4, 0)
    visible = IsVisible(me, target)
    visible.set_true(IsColocated(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target)))
    with pytest.raises(InputError, match="IsVisible has no false branch"):
        IsVisible(me, Character("Far", 3, 3)).make_decision()
    assert isinstance(visible.get_branch(), IsColocated)
    assert isinstance(visible.make_decision(), MoveToward)


def test_a_users_nodes_need_no_call_of_the_base_constructor():
    class IsEast(DecisionNode):
        def __init__(self, me, target, dx):
            self.me, self.target, self.dx = me, target, dx

        def is_true(self):
            return self.target.x - self.me.x == self.dx

    class Roar(ActionNode):
        def get_action(self):
            return "Roar!"

    me, target = world(4, 0)
    root = IsEast(me, target, 4)
    root.set_true(Roar())
    assert root.make_decision().get_action() == "Roar!"


@pytest.mark.parametrize("index", [-1, 2])
def test_a_many_way_decision_never_wraps_around(index):
    class Pick(MultiDecision):
        def branch_index(self):
            return index

    me, target = world(4, 0)
    with pytest.raises(IndexError, match=f"Pick chose child {index}, but has 2"):
        Pick(me, target, children=[Search(me), Wait(me)]).make_decision()


def test_any_entry_can_be_embedded():
    assert WumpusDT(world(1, 1), tree="smell").get_action() == "Wumpus moves toward Player."
    assert WumpusDT(world(1, 1), tree="smell(radius=1)").get_action() == "Wumpus searches."


def test_an_embedded_tree_remembers_and_forgets():
    state = world(5, 0)
    tree = WumpusDT(state, tree="tracker(memory=3)")
    tree.make_decision()
    state.get_character("Player").y = 2
    kinds = [type(tree.make_decision()).__name__ for _ in range(3)]
    assert kinds == ["MoveToLastSeen", "MoveToLastSeen", "Search"]


def test_an_embedded_tree_keeps_its_state():
    state = world(3, 0)
    tree, player, kinds = WumpusDT(state, tree="stalker"), state.get_character("Player"), []
    for player.x, player.y in (2, 1), (3, 0), (2, 1), (5, 5), (2, 1):
        kinds.append(type(tree.make_decision()).__name__)
    assert kinds == ["Search", "MoveToward", "MoveToward", "Search", "Search"]


@pytest.mark.parametrize("arguments", [["demo"], ["--help"], ["list"], ["check", "smell"], ["show", "smell"]])
def test_trees_load_neither_numba_nor_pandas(arguments):
    program = f"""
import sys
from arena import *
from arena.cli import main
main({arguments}, standalone_mode=False)
sys.exit(", ".join(sys.modules.keys() & {{"numba", "pandas", "numpy", "pyarrow"}}) or 0)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_renamed_character_is_found_by_its_new_name_only():
    ann, bob = Character("Ann", 0, 0), Character("Bob", 1, 1)
    state = WorldState([ann, bob])
    ann.name = "Wumpus"
    assert (state.get_character("Wumpus"), list(state)) == (ann, [ann, bob])
    with pytest.raises(ValueError, match="unknown character 'Ann'"):
        state.get_character("Ann")
    with pytest.raises(ValueError, match="already a character named 'Wumpus'"):
        bob.name = "Wumpus"


@pytest.mark.parametrize(("cell", "kind"), [((5, 5), "Wait"), ((1, 1), "MoveToward"), ((9, 0), "MoveToward")])
def test_fog_hides_the_player_as_in_a_game(cell, kind):
    assert type(WumpusDT(world(*cell), "chaser", fog=2).make_decision()).__name__ == kind
    assert (WumpusDT(world(*cell), "smell(radius=99)", fog=2).get_action() == "Wumpus searches.") == (kind == "Wait")


def test_fog_also_hides_the_player_from_a_node_that_asks_the_world():
    class Peeks(DecisionNode):
        def is_true(self):
            return self.me.world.get_character("Player").x == 5

    def build(me, target):
        return Peeks(me, target, if_true=Grab(me, target), if_false=Search(me))

    assert [type(WumpusDT(world(5, 5), build, fog=fog).make_decision()) for fog in (2, 10)] == [Search, Grab]


def test_on_a_map_walls_and_the_last_step_decide_what_eyes_see(write):
    write("t.yaml", "eyes: {angle: 90}\ntree: {if: IsVisible, then: MoveToward, else: Search}")
    state = world(3, 0)
    tree, (wumpus, player) = WumpusDT(state, "t.yaml", map=write("hall.txt", "....\n..#.\n....")), state
    kinds = []
    for wumpus.x, player.y in (0, 0), (1, 0), (1, 2):
        kinds.append(type(tree.make_decision()).__name__)
    assert kinds == ["Search", "MoveToward", "Search"]
    player.x, player.y = 2, 1
    with pytest.raises(InputError, match="no floor cell of the map hall"):
        tree.make_decision()


def test_a_place_that_the_map_lacks_is_refused_at_once(write):
    with pytest.raises(InputError, match="the map hall has no mark 'B'; it has A"):
        WumpusDT(world(3, 0), write("t.yaml", 'tree: Tour("AB")'), map=write("hall.txt", "A..."))
