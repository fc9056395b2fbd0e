"""However a user writes the standard tree's first test, it plays as the standard tree."""

import pytest

from arena import InputError
from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver
from arena.files import read_files
from arena.game.plain import engine
from tests.game.harness import assert_engines_agree, endings, matchup, source

HEAD = "from dataclasses import dataclass\nfrom arena import *\n"
SEES = "    def is_true(self): return self.dx * self.dy == 0\n"
CLASS = "class Sees(DecisionNode):\n"
TREE_FILE = "tree:\n  if: {}\n  then: {{if: IsColocated, then: Grab, else: MoveToward}}\n  else: Search\n".format
BUILD = """
def build(me, target):
    chase = IsColocated(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target))
    search = Search(me)
    sees = lambda: me.x == target.x or me.y == target.y
    {}
    return node
""".format


def assert_plays_as_standard(tree):
    table = matchup(tree, grid=6)
    played = assert_engines_agree(table, range(20)) if table.is_compiled else engine.play(table, range(20))
    expected = engine.play(matchup("standard", grid=6), range(20))
    assert (played.faults, endings(played)) == ((), endings(expected))


def with_nodes(write, nodes, call):
    return Resolver(read_files(write("nodes.py", HEAD + nodes))).one_tree(write("tree.yaml", TREE_FILE(call)))


CONSTRUCTORS = {
    "java names": (CLASS + "    def __init__(self, wumpus, player): super().__init__(wumpus, player)\n" + SEES, "Sees"),
    "annotated": (CLASS + "    def __init__(self, a, b: Character): self.me, self.target = a, b\n" + SEES, "Sees"),
    "no target": (CLASS + "    def __init__(self, me, reach): super().__init__(me)\n" + SEES, "Sees(1)"),
    "no characters": (CLASS + "    def __init__(self): self.count = 0\n" + SEES, "Sees"),
    "positional only": (CLASS + "    def __init__(self, me, target, /): super().__init__(me, target)\n" + SEES, "Sees"),
    "characters last": (
        CLASS + "    def __init__(self, zero, me, target): self.zero = zero\n"
        "    def is_true(self): return self.dx * self.dy == self.zero\n",
        "Sees(0)",
    ),
    "dataclass of parameters": (
        f"@dataclass\n{CLASS}    zero: int = 0\n    def is_true(self): return self.dx * self.dy == self.zero\n",
        "Sees",
    ),
    "hands on": ("class Sees(IsVisible):\n    def __init__(self, *a, **k): super().__init__(*a, **k)\n", "Sees(9)"),
    "hands on and supplies": (
        "class Sees(IsWithin):\n    def __init__(self, *a, **k): super().__init__(*a, radius=1, **k)\n" + SEES,
        "Sees",
    ),
    "own setters": (
        f"{CLASS}{SEES}    def set_true(self, node): self.yes = node\n    def set_false(self, node): self.no = node\n"
        "    def get_branch(self): return self.yes if self.is_true() else self.no\n",
        "Sees",
    ),
}


@pytest.mark.parametrize(("nodes", "call"), CONSTRUCTORS.values(), ids=CONSTRUCTORS)
def test_a_tree_file_makes_a_node_of_any_constructor(write, nodes, call):
    assert_plays_as_standard(with_nodes(write, nodes, call))


def test_a_many_way_decision_has_its_children_while_it_is_made(write):
    nodes = (
        "class Last(MultiDecision):\n    def __init__(self, me, **rest):\n"
        "        super().__init__(me, **rest); self.last = self.children.index(self.children[-1])\n"
        "    def branch_index(self): return self.last\n"
    )
    resolver = Resolver(read_files(write("nodes.py", HEAD + nodes)))
    tree = resolver.one_tree(write("tree.yaml", "tree: {switch: Last, cases: [Wait, Grab]}"))
    assert engine.play(matchup(tree, "still", max_turns=3), range(1)).visits.tolist()[:3] == [3, 0, 3]


def test_a_nodes_file_offers_the_classes_that_it_imports(write):
    write("library.py", HEAD + CLASS + SEES)
    assert_plays_as_standard(with_nodes(write, "from library import Sees", "Sees"))


@pytest.mark.parametrize(
    ("call", "advice"), [("Sees", "name the parameter `target`"), ("IsVisible(me, target)", "leave out `me`")]
)
def test_a_mistake_about_the_characters_says_what_to_do(write, call, advice):
    with pytest.raises(InputError, match=advice):
        examine(with_nodes(write, CLASS + "    def __init__(self, a, b): pass\n" + SEES, call), "wumpus")


BUILDS = {
    "is_true": "node = RandomDecision(me, if_true=chase, if_false=search); node.is_true = sees",
    "branch_index": "node = RandomMultiDecision(me, children=[search, chase]); node.branch_index = sees",
    "get_branch": "node = AtWall(me); node.get_branch = lambda: chase if sees() else search",
    "make_decision": "node = Wait(me); node.make_decision = lambda: [search, chase][sees()].make_decision()",
    "WumpusDT": "node = WumpusDT(WorldState([me, target]))",
    "WumpusDT below the root": "node = Every(me, 1, if_true=WumpusDT(me.world), if_false=search)",
}


@pytest.mark.parametrize("line", BUILDS.values(), ids=BUILDS)
def test_a_method_on_one_node_or_a_whole_wumpus_dt_is_played(line):
    tree = source(HEAD + BUILD(line), "entry.py")
    assert_plays_as_standard(tree)


def test_a_state_machine_with_its_own_walk_is_refused():
    own = "class Own(StateMachine):\n    def make_decision(self): return self.states['b']\n"
    line = "node = Own(me, KeepState(me), {'a': chase, 'b': search})"
    with pytest.raises(InputError, match="Own can't have its own make_decision"):
        examine(source(HEAD + own + BUILD(line), "entry.py"), "wumpus")


def test_a_late_import_of_a_neighbour_says_where_to_put_it(write):
    write("class/late_helper.py", "")
    with pytest.raises(InputError, match="at the top, not inside a function"):
        examine(Resolver().one_tree(write("class/entry.py", HEAD + BUILD("import late_helper"))), "wumpus")


@pytest.mark.parametrize("call", ["Sees(11, 3)", "Sees(11, 3, lean=2)"])
def test_a_label_keeps_the_arguments_of_the_file_however_the_node_keeps_them(write, call):
    code = (
        CLASS + "    def __init__(self, me, x, y, scale=1, lean=0):\n        self.goal, self.y = (x, y), 2 * y\n" + SEES
    )
    assert examine(with_nodes(write, code, call), "wumpus").outline[0].label == call
