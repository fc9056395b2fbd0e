import pickle

import pytest

import arena
from arena import NodeSpec, TreeSpec
from arena.entries import roster
from arena.entries.tree_file import read_tree_file
from arena.files import File

AWKWARD = TreeSpec(
    NodeSpec(
        "Bearing",
        NodeSpec(
            "RandomMultiDecision", "Wait", NodeSpec("IsWithin(far)", "Grab", 'Patrol("N.")'), weights=["far", 0.5]
        ),
        *['ChangeState("a: b #c")'] * 4,
    ),
    states={"a: b #c": "Search", "no": NodeSpec("RandomMultiDecision", "Wait", weights="odds")},
    params={"far": 3, "odds": [1e-9], "word": "no", "digits": "12", "off": False, "nothing": None, "é, ]": "a, b"},
    description='"Quoted": and\nbroken',
)


@pytest.mark.parametrize(
    "tree", [AWKWARD, *map(arena.read_tree, roster.wumpuses() | roster.hunters())], ids=lambda t: t.name
)
def test_a_written_tree_reads_back_the_same(tree):
    again = read_tree_file(File("again.yaml", tree.text))
    assert (again.roots, list(again.states), again.params) == (tree.roots, list(tree.states), tree.params)
    assert (again.target, again.description) == (tree.target, tree.description)
    assert pickle.loads(pickle.dumps(tree)) == tree


def test_the_file_is_as_a_person_would_write_it():
    assert arena.read_tree("coward").text == roster.hunters()["coward"].read_text()


def test_an_edit_leaves_the_original_alone():
    standard = arena.read_tree("standard")
    assert standard.replace(4, "Sweep").tree == arena.read_tree("sweeper").tree
    assert standard.nodes[4].call == "Search"
    with pytest.raises(TypeError):
        standard.params["x"] = 1
    with pytest.raises(arena.InputError, match="no node of that number"):
        standard.replace(5, "Sweep")


def test_states_are_numbered_after_the_tree():
    assert arena.read_tree("stalker").replace(5, "Sweep").states["roam"] == NodeSpec("Sweep")


def test_an_entrys_arguments_become_defaults():
    assert arena.read_tree("smell(5)") == arena.read_tree("smell").with_params(radius=5) != arena.read_tree("smell")
    with pytest.raises(arena.InputError, match="did you mean 'radius'"):
        arena.read_tree("smell").with_params(raduis=5)
