"""Whatever users' code keeps, game 500 alone is game 500 of a batch."""

import functools
import random
import textwrap
import tracemalloc

import numpy as np
import pytest

from arena import EAST, WEST, ActionNode, InputError
from arena.entries.blueprint import examine
from arena.entries.tree import TreeSource
from arena.files import File
from arena.game.plain.engine import play
from arena.usercode import ownership
from arena.usercode.shared_state import SharedState
from tests.game.harness import matchup, rows, source

FILE = """\
import collections, functools, itertools, random, sys, threading
import numpy as np
from arena import *
{top}
class Node(ActionNode):
    seen = []
    count = 0
    def __init__(self, me):
        self.me = me
        {init}
    def moves(self):
        return (NORTH, EAST, SOUTH, WEST, STAY)[int(self.number()) % 5]
    def number(self):
        {number}
def build(me, target, memory=[]):
    node = Node(me)
    node.memory = memory
    return node
"""
COUNTER = "class Counter:\n    n = 0\n    def tick(self):\n        self.n += 1\n        return self.n\n"

# Each gives 1, 2, 3, ... in every game.
COUNTING = {
    "node": {"number": "self.count += 1; return self.count"},
    "class attribute": {"number": "Node.count += 1; return Node.count"},
    "new class attribute": {"number": "Node.new = getattr(Node, 'new', 0) + 1; return Node.new"},
    "class list": {"number": "self.seen.append(0); return len(self.seen)"},
    "list of nodes": {"number": "self.seen.append(self); return len(self.seen)"},
    "list of generators": {"number": "self.seen.append(x for x in ()); return len(self.seen)"},
    "global": {"top": "n = 0", "number": "global n; n += 1; return n"},
    "new global": {"number": "global n; n = globals().get('n', 0) + 1; return n"},
    "default argument": {"number": "self.memory.append(0); return len(self.memory)"},
    "two names": {"top": "A = B = []", "number": "A.append(0); return len(B)"},
    "nested": {"top": "D = collections.defaultdict(lambda: [0])", "number": "D[1][0] += 1; return D[1][0]"},
    "array": {"top": "A = np.zeros(3)", "number": "A[1] += 1; return A[1]"},
    "long array": {"top": "A = np.zeros(999)", "number": "A[1] += 1; return A[1]"},
    "strided array": {"top": "A = np.zeros(999)[::2]", "number": "A[1] += 1; return A[1]"},
    "mapped arrays": {
        "top": "A = [np.ones(300_001, 'i1'), np.zeros((300, 300), order='F')]",
        "number": "A[1][5, 7] += A[0][-1]; return A[1].sum()",
    },
    "constants keep their identity": {
        "top": "MODE = ('on the way', 1.5); L = [MODE, MODE[0]]",
        "number": "self.count += L[0] is MODE and L[1] is MODE[0]; return self.count",
    },
    "iterator": {"top": "I = iter(range(1, 99))", "number": "return next(I)"},
    "built-in method": {"top": "take = list(range(99, 0, -1)).pop", "number": "return take()"},
    "object": {"top": COUNTER + "C = Counter()", "number": "return C.tick()"},
    "method": {"top": COUNTER + "tick = Counter().tick", "number": "return tick()"},
    "class inside data": {
        "top": COUNTER + "D = {'a': [Counter()]}",
        "number": "kind = type(D['a'][0]); kind.n += 1; return kind.n",
    },
    "beside a lock and a file": {
        "top": "D = {'n': 0, 'lock': threading.Lock(), 'log': sys.stderr, 'module': np}",
        "number": "D['n'] += 1; return D['n']",
    },
    "closure": {
        "top": "def make(n=0):\n    def tick():\n        nonlocal n\n        n += 1\n        return n\n"
        "    return tick\ntick = make()",
        "number": "return tick()",
    },
    "function attribute": {"top": "def f(): pass\nf.n = 0", "number": "f.n += 1; return f.n"},
    "cache": {"top": "@functools.cache\ndef board(): return []", "number": "board().append(0); return len(board())"},
    "neighbour": {"top": "import beside", "number": "return beside.tick()"},
}
DRAWING = {
    "random": {"number": "return random.randrange(5)"},
    "imported from random": {"top": "from random import randrange", "number": "return randrange(5)"},
    "numpy": {"number": "return np.random.randint(5)"},
    "me.rng": {"number": "return self.me.rng.randrange(5)"},
    "in build": {"init": "self.n = random.randrange(5)", "number": "return self.n"},
    "global Random": {"top": "R = random.Random()", "number": "return R.randrange(5)"},
    "global seeded Random": {"top": "R = random.Random(42)", "number": "return R.randrange(5)"},
    "global Generator": {"top": "R = np.random.default_rng()", "number": "return R.integers(5)"},
    "global RandomState": {"top": "R = np.random.RandomState(1)", "number": "return R.randint(5)"},
    "global Random in build": {"top": "R = random.Random(1)", "init": "self.n = R.randrange(5)"},
    "own Random": {"init": "self.r = random.Random()", "number": "return self.r.randrange(5)"},
    "own Generator": {"init": "self.r = np.random.default_rng()", "number": "return self.r.integers(5)"},
    "own Generator in build": {"init": "self.n = int(np.random.default_rng().integers(5))"},
}


def entry(top="", init="", number="return self.n"):
    return source(FILE.format(top=top, init=init, number=number), "entry.py")


def paths(tree, games, teams=(1, 1), **settings):
    """For each game, the steps of Wumpus 0, who starts in open ground."""
    start = ((50, 50),) * teams[0] + ((0, 0),)
    played = matchup(tree, "still", grid=99, teams=teams, max_turns=7, start=start, **settings)
    results = play(played, games, record=True)
    assert results.faults == ()
    moves = [row for row in rows(results) if row[2:4] == ("wumpus", 0)]
    return [tuple((row[9] - row[5], row[10] - row[6]) for row in moves if row[0] == game) for game in games]


COUNTED = ((1, 0), (0, 1), (-1, 0), (0, 0), (0, -1), (1, 0), (0, 1))


@pytest.mark.parametrize("name", COUNTING)
def test_every_game_counts_from_the_start(name, write):
    write("beside.py", "n = 0\ndef tick():\n    global n\n    n += 1\n    return n")
    assert paths(entry(**COUNTING[name]), range(3)) == [COUNTED] * 3


def test_each_character_has_its_own_nodes():
    assert paths(entry(**COUNTING["node"]), range(2), teams=(3, 1)) == [COUNTED] * 2


def test_the_two_sides_share_nothing_when_one_file_plays_both():
    tree = entry(**COUNTING["global"])
    played = matchup(tree, tree, grid=99, max_turns=7, start=((50, 50), (20, 20)))
    steps = [(row[9] - row[5], row[10] - row[6]) for row in rows(play(played, range(1), record=True))]
    assert tuple(steps[::2]) == tuple(steps[1::2]) == COUNTED


@pytest.mark.parametrize("name", DRAWING)
def test_draws_depend_on_the_seed_and_the_game_alone(name):
    batch = paths(entry(**DRAWING[name]), range(494, 502))
    assert len(set(batch)) > 2
    assert paths(entry(**DRAWING[name]), range(500, 501)) == [batch[6]]
    assert paths(entry(**DRAWING[name]), range(494, 502), seed=1) != batch


def test_the_callers_generators_are_left_as_they_were():
    random.seed(5), np.random.seed(5)
    expected = random.random(), np.random.rand()
    random.seed(5), np.random.seed(5)
    paths(entry(**DRAWING["own Random"]), range(2))
    assert (random.random(), np.random.rand()) == expected
    random.seed(5)
    first = random.Random().random(), np.random.default_rng().random()
    random.seed(5)
    assert not {random.Random().random(), np.random.default_rng().random()} & set(first)


def test_a_list_from_a_tree_file_is_fresh_in_each_game():
    nodes = """
        from arena import *
        class Route(ActionNode):
            def __init__(self, me, steps):
                self.me, self.steps = me, steps
            def moves(self):
                return self.steps.pop(0) if self.steps else STAY
    """
    file = File("route.yaml", "params: {steps: [4, 2, 8, 0, 1, 4, 2]}\ntree: Route(steps)")
    tree = TreeSource("route", file, node_files=(File("nodes.py", textwrap.dedent(nodes)),))
    assert paths(tree, range(3), teams=(2, 1)) == [COUNTED] * 3


class Pace(ActionNode):
    def __init__(self, me, log):
        self.me, self.log = me, log

    def moves(self):
        self.log.append(0)
        return EAST if len(self.log) < 3 else WEST


class Builder:
    def __init__(self):
        self.log = []

    def __call__(self, me, target):
        return Pace(me, self.log)


def function_source(build):
    return TreeSource("build", File(__file__, ""), function=build)


@pytest.mark.parametrize("form", ["closure", "object", "method", "partial"])
def test_a_callers_own_data_is_fresh_in_each_game_and_left_untouched(form):
    builder = Builder()
    log = builder.log
    build = {
        "closure": lambda me, target: Pace(me, log),
        "object": builder,
        "method": builder.__call__,
        "partial": functools.partial(lambda me, target, log: Pace(me, log), log=log),
    }[form]
    assert paths(function_source(build), range(3)) == [((1, 0),) * 2 + ((-1, 0),) * 5] * 3
    assert builder.log is log
    assert log == []


def test_a_compiled_tree_sees_what_its_opponent_changes():
    class Follow(ActionNode):
        def moves(self):
            return EAST if self.log else WEST

    def follow(me, target):
        node = Follow(me)
        node.log = log
        return node

    log = []
    played = matchup(function_source(follow), function_source(lambda me, target: Pace(me, log)), 99, max_turns=2)
    moves = [row for row in rows(play(played, range(3), record=True)) if row[2] == "wumpus"]
    assert [row[9] - row[5] for row in moves] == [-1, 1] * 3


@pytest.mark.parametrize("top", ["G = (n for n in range(9))", "G = {'a': (n for n in range(9))}"])
def test_what_cannot_be_reset_is_refused(top):
    with pytest.raises(InputError, match=r"entry\.py.*'G' can't be reset between games"):
        examine(entry(top, number="return G"), "wumpus")


@pytest.mark.parametrize(
    ("top", "init", "reason"),
    [
        ("", "self.n = 1 if me.x > 5 else 2", "reads the character's situation"),
        ("", "self.n = np.random.randint(5)", "draws random numbers"),
        ("", "self.n = Node.count = Node.count + 1", "changes a variable outside itself"),
    ],
)
def test_a_build_that_may_differ_next_time_is_not_compiled(top, init, reason):
    (hindrance,) = examine(entry(top, init), "wumpus").hindrances
    assert hindrance.reason.startswith("entry.py:") and hindrance.reason.endswith(f": build() {reason}")


def test_constants_outside_the_nodes_do_not_stop_compiling():
    top = "import enum, logging\nLOG = logging.getLogger()\nTABLE = {'a': [1, 2]}\nWay = enum.Enum('Way', 'A B')"
    assert examine(entry(top, "self.n = TABLE['a'][1] + Way.B.value; LOG.debug('built')"), "wumpus").hindrances == ()


def test_an_entry_that_is_installed_among_libraries_is_reset_too(monkeypatch, tmp_path):
    monkeypatch.setattr(ownership, "_LIBRARIES", (*ownership._LIBRARIES, str(tmp_path)))
    text = entry(**COUNTING["class attribute"]).file.text
    assert paths(source(text, str(tmp_path / "entry.py")), range(2)) == [COUNTED] * 2


@pytest.mark.parametrize("writing", ["", "TABLE[0, 0] += 1; "])
def test_a_large_array_is_never_copied_whole(writing):
    tree = entry("TABLE = np.zeros((1250, 1000))", number=f"{writing}return TABLE[0, 0]").load()
    state = SharedState([tree])
    tracemalloc.start()
    for _ in range(200):
        state.reset()
        node = tree.build(None, None)
        node.itself = node
        assert node.number() == bool(writing)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000 and state.changed() == bool(writing)
