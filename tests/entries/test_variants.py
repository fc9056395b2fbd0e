from functools import partial

import pytest

from arena.entries import roster, variants
from arena.entries.blueprint import examine
from arena.entries.tree import TreeSource
from arena.errors import InputError
from arena.files import File, read_file
from arena.settings.request import make_request

ODD = """
params: {p: 0.5, odds: [1, 2], way: east, place: [1, 1], state: calm, range: 3}
eyes: {range: range}
states:
  calm: {choose: [Step(way), MoveTo(place)], weights: odds}
  angry: {if: RandomDecision(p), then: Grab, else: Search}
tree: {if: IsVisible, then: ChangeState("angry"), else: ChangeState(state)}
"""
VALUES = 0, 1, 7, 10**6, -1, 0.25, None, "north", "angry", "A", [3, 0], [1, 2, 3], [99, 99]
FILES = [("wumpus", File("odd.yaml", ODD))] + [
    (role, read_file(path))
    for role, side in (("wumpus", roster.wumpuses()), ("hunter", roster.hunters()))
    for path in side.values()
]


def outcome(function):
    try:
        return function()
    except InputError as error:
        return str(error)


@pytest.mark.parametrize(("role", "file"), FILES, ids=[file.path.rpartition("/")[2] for _, file in FILES])
def test_a_variant_is_examined_as_any_tree_is(role, file):
    boards = make_request(grids=8, maps="vault").settings.boards
    for name in TreeSource("tree", file).load().params:
        for value in VALUES:
            for board, fog in zip(boards, (False, True), strict=True):
                arguments = TreeSource("tree", file, ((name, value),)), role, fog, board
                assert outcome(partial(variants.examine_variant, *arguments)) == outcome(partial(examine, *arguments))


def test_a_sweep_of_numbers_needs_no_full_examination(monkeypatch):
    monkeypatch.setattr(variants, "examine", None)
    request = make_request(wumpuses="smell(radius=1..3)")
    examined = (
        variants.examine_variant(each.trees[0], "wumpus", False, *request.settings.boards) for each in request.wumpuses
    )
    assert [blueprint.params["radius"] for blueprint in examined] == [1, 2, 3]
