import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import Character
from arena.entries import roster
from arena.entries.blueprint import USUAL_BOARD
from arena.entries.lint import review
from arena.entries.tree import TreeSource
from arena.files import File
from arena.trees.layout import Layout


def source(text):
    return TreeSource("tree", File("tree.yaml", text))


def found(text, role="hunter"):
    return review(source(text), role, False, USUAL_BOARD).warnings


def nested(outer, side, inner):
    other = "else" if side == "then" else "then"
    return f"tree:\n  if: {outer}\n  {other}: Wait\n  {side}:\n    if: {inner}\n    then: Search\n    else: Hide"


@pytest.mark.parametrize(
    ("outer", "side", "inner", "dead"),
    [
        ("IsVisible", "else", "IsColocated", "then"),
        ("IsWithin(5)", "else", "IsWithin(3)", "then"),
        ("IsWithin(1)", "then", "IsVisible", "else"),
        ("IsWithin(300)", "then", "DistanceDecision(301)", "else"),
        ("IsVisible", "then", "SawRecently(1)", "else"),
        ("Every(6)", "then", "Every(3)", "else"),
        ("AtWall", "else", "AtWall", "then"),
        ("AtWall", "else", "RandomDecision(0)", "then"),
        ("IsWithin(3)", "else", "IsWithin(5)", None),
        ("IsWithin(300)", "else", "DistanceDecision(213)", None),
        ("Every(3)", "then", "Every(6)", None),
        ("RandomDecision", "then", "RandomDecision", None),
    ],
)
def test_a_branch_that_can_never_be_reached(outer, side, inner, dead):
    line = 6 if dead == "then" else 7
    expected = [f"tree.yaml:{line}: the {dead!r} branch of {inner} can never be reached"] if dead else []
    assert found(nested(outer, side, inner)) == expected


def test_a_state_that_nothing_changes_to():
    [warning] = found("states:\n  roam: Search\n  rest: Wait\ntree: KeepState")
    assert warning.startswith("tree.yaml:3: the state 'rest' can never be reached")


@pytest.mark.parametrize("tree", ["Search", "{if: IsVisible, then: MoveToward, else: Grab}"])
def test_a_wumpus_that_can_never_grab(tree):
    [warning] = found(f"tree: {tree}", "wumpus")
    assert "can never grab" in warning


def test_the_roster_is_clean(cli):
    result = cli("check", *roster.wumpuses(), *roster.hunters())
    assert (result.exit_code, result.stdout.count(": ok")) == (0, len(roster.wumpuses()) + len(roster.hunters()))


SIZES = st.integers(0, 12)
TESTS = st.one_of(
    st.sampled_from(["IsVisible", "IsColocated"]),
    st.builds("{}({})".format, st.sampled_from(["IsVisible", "IsWithin", "DistanceDecision"]), SIZES),
)
TREES = st.recursive(
    st.just("Wait"),
    lambda trees: (
        st.builds("{{if: {},\nthen: {},\nelse: {}}}".format, TESTS, trees, trees)
        | st.lists(trees, min_size=5, max_size=5).map(
            lambda cases: "{switch: Bearing, cases: [\n" + ",\n".join(cases) + "]}"
        )
    ),
    max_leaves=12,
)


@settings(max_examples=120)
@given(TREES)
def test_the_warnings_are_those_that_trying_every_cell_gives(tree):
    me, target = Character("me", 16, 16), Character("target", 0, 0)
    layout, reached = Layout(source(f"tree: {tree}").load().build(me, target)), set()
    for target.x, target.y in itertools.product(range(33), repeat=2):
        node = layout.root.node
        while reached.add(id(node)) or hasattr(node, "get_branch"):
            node = node.get_branch()
    dead = [place for place in layout.places[1:] if id(place.node) not in reached and id(place.parent.node) in reached]
    assert len(found(f"tree: {tree}")) == len(dead)
