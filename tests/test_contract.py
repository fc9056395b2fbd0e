"""What every built-in node and every roster entry must do. A new one is picked up by being there."""

import copy
import json
import pickle

import pytest

import arena
from arena import ActionNode, ChangeState, Character, DecisionNode, IsState, KeepState, Wait
from arena.board.map_file import built_in_maps, find_map
from arena.entries import roster
from arena.trees.catalog import BUILT_IN, first_line
from arena.trees.constructors import constructor_of, own_parameters
from tests.game.harness import ENGINES, assert_engines_agree, everything, level, matchup, rows, source

EXAMPLES = {
    "radius": 2,
    "distance": 2.5,
    "turns": 3,
    "direction": "east",
    "route": "NE.SW",
    "name": "second",
    "place": [1, 2],
}
"""A value for each parameter that has no default."""
ENTRIES = [("wumpus", name) for name in roster.wumpuses()] + [("hunter", name) for name in roster.hunters()]


def arguments(kind):
    return {each.name: EXAMPLES[each.name] for each in own_parameters(kind) if each.default is each.empty}


def branches(kind):
    return 0 if issubclass(kind, ActionNode) else 2 if issubclass(kind, DecisionNode) else len(kind.case_names) or 3


def make(kind):
    me, target = Character("Wumpus", 1, 2), Character("Player", 4, 2)
    leaves = [Wait(me) for _ in range(branches(kind))]
    given = {"target": target, "children": leaves}
    node = kind(
        me,
        **{name: given[name] for name in given if name in constructor_of(kind).signature.parameters},
        **arguments(kind),
    )
    if isinstance(node, DecisionNode):
        node.set_true(leaves[0])
        node.set_false(leaves[1])
    return node, leaves or [node]


def tree_with(kind):
    """The node is reached on three turns of four. On the fourth, the Wumpus wanders."""
    call = f"{kind.__name__}({', '.join(map(repr, arguments(kind).values()))})"
    leaves = (["MoveToward", "Search", "Grab"] * branches(kind))[: branches(kind)]
    wander, states = "Search", {}
    if issubclass(kind, ChangeState | KeepState | IsState):
        states = {"first": "Search", getattr(make(kind)[0], "name", "second"): "MoveToward"}
        wander = {"choose": [f"ChangeState({name!r})" for name in states]}
    if issubclass(kind, DecisionNode):
        call = {"if": call, "then": leaves[0], "else": leaves[1]}
    elif leaves:
        call = {"switch": call, "cases": leaves}
    return source(json.dumps({"states": states, "tree": {"if": "Every(4)", "else": call, "then": wander}}))


@pytest.mark.parametrize("kind", BUILT_IN.values(), ids=BUILT_IN)
class TestEveryNode:
    def test_is_exported_and_described(self, kind):
        assert getattr(arena, kind.__name__) is kind
        assert first_line(kind.__doc__).endswith(".")

    def test_works_outside_a_game_and_moves_nobody(self, kind):
        node, leaves = make(kind)
        leaf = node.make_decision()
        assert leaf in leaves
        assert leaf.get_action().startswith("Wumpus ")
        assert leaf.get_action().endswith(".")
        assert (node.me.x, node.me.y) == (1, 2)

    def test_can_be_copied_and_pickled(self, kind):
        node, _ = make(kind)
        for twin in copy.deepcopy(node), pickle.loads(pickle.dumps(node)):
            assert (type(twin), repr(twin), vars(twin).keys()) == (kind, repr(node), vars(node).keys())

    @pytest.mark.parametrize("fog", [None, 1])
    def test_is_compiled_and_plays_alike_in_both_engines(self, kind, fog):
        sides = ("wanderer", tree_with(kind)) if kind is arena.Leave else (tree_with(kind), "random")
        played = matchup(*sides, grid=level("E....", *["....."] * 4), teams=(2, 2), max_turns=12, fog=fog)
        blueprint = played.contenders[kind is arena.Leave].blueprint
        assert blueprint.hindrances == ()
        results = assert_engines_agree(played, range(12))
        assert not results.faults
        number = max(number for number, node in enumerate(blueprint.outline) if node.parent == 0)
        below = [child for child, node in enumerate(blueprint.outline) if node.parent == number]
        assert blueprint.outline[number].kind == kind.__name__
        assert results.visits[-len(blueprint.outline) * (kind is arena.Leave) :][[number, *below]].all() or (
            kind.__name__,
            fog,
        ) == ("IsKnown", None)


@pytest.mark.parametrize(("role", "name"), ENTRIES)
class TestEveryEntry:
    def matchup(self, role, name, **settings):
        return matchup(*((name, "random") if role == "wumpus" else ("standard", name)), **settings)

    def test_is_described_in_one_line(self, role, name):
        description = self.matchup(role, name).contenders[role == "hunter"].blueprint.description
        assert description.endswith(".")
        assert "\n" not in description

    @pytest.mark.parametrize("settings", [{"grid": 2}, {"grid": 7, "teams": (2, 3), "fog": 2}], ids=["1v1", "2v3"])
    def test_plays_alike_in_both_engines_and_only_ever_takes_a_step(self, role, name, settings):
        results = assert_engines_agree(self.matchup(role, name, max_turns=25, **settings), range(8))
        assert not results.faults
        for _, _, _, _, _, x, y, _, _, to_x, to_y, _, _ in rows(results):
            assert abs(to_x - x) + abs(to_y - y) <= 1
            assert {to_x, to_y} <= set(range(settings["grid"]))

    @pytest.mark.parametrize("board", built_in_maps())
    def test_plays_on_every_map(self, role, name, board):
        played = self.matchup(role, name, grid=find_map(board), max_turns=40)
        assert played.is_compiled
        assert not assert_engines_agree(played, range(3)).faults

    def test_can_be_sent_to_another_process(self, role, name):
        sent = self.matchup(role, name, max_turns=25)
        received = pickle.loads(pickle.dumps(sent))
        play = ENGINES["compiled"].play
        assert everything(play(received, range(5), True)) == everything(play(sent, range(5), True))

    def test_games_end_in_captures(self, role, name):
        assert (ENGINES["compiled"].play(self.matchup(role, name, grid=4), range(200)).captures()[0] >= 0).any()
