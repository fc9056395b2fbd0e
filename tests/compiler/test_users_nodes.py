"""What users write is either compiled to give Python's answers, or refused at the line that is the cause."""

import pytest

from arena.compiler.program import RAISED
from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver
from tests.compiler.entries import SITUATIONS, entry
from tests.compiler.stand_ins import Root
from tests.game.harness import assert_engines_agree, matchup, source

COMPILED = {
    "floor division": "self.dx // 3 == self.dy // -3",
    "modulo": "self.dx % 3 == -(self.dy % -3)",
    "past 32 bits": "self.dx**3 * 1000 > self.dy**3 * 999",
    "past 16 bits": "self.me.x * self.me.y + 32767 > 40000",
    "sum of truths": "(self.dx > 0) + (self.dy > 0) - True == 1",
    "shifted negative": "self.dx >> 1 == -1 or ~self.dy & 4",
    "and gives an operand": "(self.dx and self.dy or 5) == 5",
    "guarded division": "self.dy != 0 and abs(self.dx / self.dy) > 1",
    "guarded ally": "self.me.ally and self.me.ally.x > self.me.x",
    "hidden read not reached": "self.me.x > 1 or self.target.x > 1",
    "asks the fog first": "not self.target.known or self.dx > 0",
    "hidden read not used": "x = self.target.x\nreturn self.me.x > 1",
    "no return is false": "if self.dx > 0:\n    return 'yes'",
    "whole or float": "max(0, self.dx / 2) + min(self.dy, 1.5) > 1",
    "hypot": "math.hypot(self.dx, self.dy) <= 5 or math.dist((0, 0), (self.me.x, self.me.y)) > 9",
    "root by power": "(self.dx**2 + self.dy**2) ** 0.5 < 3",
    "square of a float": "(self.me.x - self.me.grid / 2) ** 2 < float('inf') * (self.me.y - 1)",
    "membership": "self.dx in {-1, 1} or (self.dx, self.dy) in [(0, 0), (2, 0)] or self.dy not in range(-3, 4)",
    "any": "any(self.me.x + step == self.target.x for step in (-1, 1))",
    "all stops early": "all(6 // gap for gap in (self.dx > 0, self.dx)) if self.dx > 0 else False",
    "best step": "min([(0, 1), (1, 0)], key=lambda s: abs(self.dx - s[0]) + abs(self.dy - s[1]))[0]",
    "walrus": "if (seen := self.me.sighting) is None:\n    return False\nreturn seen.x > 1",
    "loop": """
        for name, (east, south) in {"a": (1, 0), "b": (0, 1)}.items():
            if east > self.me.x:
                continue
            if self.dx == east or self.dy == south:
                return name == "a"
        return self.me.turn == 1
    """,
    "match": """
        match self.me.turn % 4:
            case 0 | 1: return self.dx > 0
            case 2 if self.dy: return True
            case _: return False
    """,
    "helpers": """
        LIMIT = 2
        def sign(value, zero=0):
            return 1 if value > 0 else -1 if value < 0 else zero
        class Node(IsWithin):
            WALLS = [[0, 1], [1, 0]]
            def __init__(self, me, target):
                super().__init__(me, target, radius=4)
                self.__turns = 3
            @property
            def gap(self): return abs(self.dx)
            @staticmethod
            def twice(value): return 2 * value
            @classmethod
            def wall(cls, x, y): return cls.WALLS[y % 2][x % 2]
            def is_true(self):
                near = super().is_true() and self.twice(self.gap) > LIMIT * sign(self.dy, zero=1)
                return near or self.wall(*(self.me.x, self.me.y)) and self.me.turn % self.__turns
    """,
    "own dx": """
        class Node(DecisionNode):
            def __init__(self, me, target):
                self.me, self.target, self.dx = me, target, 2
            def is_true(self): return self.me.x > self.dx
    """,
    "enums": """
        class Mood(enum.Enum):
            CALM, WILD = 1, 2
        class Reach(enum.IntEnum):
            NEAR, FAR = 1, 3
        class Node(DecisionNode):
            mood = Mood.WILD
            def is_true(self):
                reach = {Mood.CALM: Reach.NEAR, Mood.WILD: Reach.FAR}[self.mood]
                return self.mood is Mood.WILD and self.mood != Mood.CALM and abs(self.dx) < reach + self.mood.value
    """,
    "dataclass": """
        class Cell(typing.NamedTuple):
            x: int
            y: int
        @dataclass(frozen=True, slots=True)
        class Tuning:
            radius: float = 2.5
        @dataclass
        class Node(DecisionNode):
            me: Character
            target: Character
            home: Cell = Cell(1, 1)
            tuning: Tuning = Tuning()
            def is_true(self): return self.me.distance_to(self.home) < self.tuning.radius
    """,
    "closure": """
        def build(me, target, reach=2):
            class Node(DecisionNode):
                def is_true(self): return me.distance_to(target) <= reach
            return Node(if_true=Wait(me), if_false=Wait(me))
    """,
    "lambda": """
        class Node(DecisionNode):
            def __init__(self, me, target):
                self.test = lambda: target.x > me.x
            def is_true(self): return self.test()
    """,
    "nodes inside a node": """
        class Node(DecisionNode):
            def __init__(self, me, target):
                self.parts = [IsWithin(me, target, 6), AtWall(me), IsWithin(target, me, 3)]
            def is_true(self): return all(part.is_true() for part in self.parts)
    """,
    "swapped characters": """
        class Node(DecisionNode):
            def __init__(self, me, target):
                super().__init__(target, me)
            def is_true(self): return self.me.x > 1 and self.dy <= self.me.turn % 3
    """,
}
RAISING = {
    "division": "abs(self.dx / self.dy) > 1",
    "modulo": "self.me.x % self.me.y",
    "root": "math.sqrt(self.dx) > 1",
    "index": "(1, 0, 1)[self.dx]",
    "key": "{0: 1, 1: 0, -1: 0}[self.dx]",
    "no ally": "self.me.ally.x > 1",
    "no sighting": "self.me.sighting.turn > 1",
    "fault before a hidden read": "3 // self.me.x > self.target.x",
    "fault after a hidden read": "self.target.x > 3 // self.me.x",
    "float overflow": "(self.dx * 1e200) ** 2 > 0 or self.dy > 0",
    "assert": "assert self.me.x, 'at the wall'\nreturn self.dx > 0",
    "raise": "if self.me.x == 0:\n    raise ValueError('at the wall')\nreturn self.dx > 0",
}
REFUSED = [
    ("~(self.dx > 0)  # here", "~"),
    ("self.dx * 10**17 > 5  # here", "2**53"),
    ("round(self.dx / 3, -1)  # here", "0 to 9 digits"),
    ("self.dx is self.dy  # here", "`is`"),
    ("try:  # here\n    return 1 / self.dx\nexcept ZeroDivisionError:\n    return 0", "try"),
    ("self.me.x = 0  # here\nreturn 1", "assigns to .x of me"),
    ("self.if_true = self.if_false  # here\nreturn 1", "changes a node's if_true"),
    ("self.seen = []\nself.seen.append({self.dx})  # here\nreturn 1", "keeps a set"),
    ("self.who = self.me.ally  # here\nreturn 1", "keeps ally"),
    ("math.tau = self.dx  # here\nreturn 1", "other entries may share"),
    ("random.gauss(0, 1) < 0.5  # here", "random.gauss()"),
    ("random.seed(1)  # here\nreturn 1", "random.seed()"),
    ("np.random.rand() < 0.5  # here", "rand()"),
    ("typing.get_origin(self.dx)  # here", "typing.get_origin()"),
    ("self.target.sighting is None  # here", "target.sighting"),
    ("name = f'{self.dx}'\nreturn name == '1'  # here", "text that is made during the game"),
    ("print(self)  # here\nreturn 1", "makes text of a Node"),
    ("self.is_true()  # here", "too many calls"),
    ("for step in {1, 2}:  # here\n    pass\nreturn 1", "a set"),
    ("steps = (x for x in (1, 2))\nreturn any(steps) and all(steps)  # here", "one generator"),
    ("cell = None\nreturn cell[0]  # here", "raises TypeError"),
    (
        """
        class Odd(enum.IntEnum):
            ONE = 1
            def __lt__(self, other): return True
        class Node(DecisionNode):
            def is_true(self): return Odd.ONE < self.dx  # here
        """,
        "Odd",
    ),
    (
        """
        class Node(DecisionNode):
            @functools.cached_property
            def start(self): return self.me.x
            def is_true(self): return self.start > 1  # here
        """,
        ".start",
    ),
    (
        """
        class Node(DecisionNode):
            def get_branch(self): return self.if_true  # here
        """,
        "get_branch",
    ),
    (
        """
        class Node(DecisionNode):
            def __getattribute__(self, name): return super().__getattribute__(name)
            def is_true(self): return True  # here
        """,
        ".is_true",
    ),
    (
        """
        class Node(RandomDecision):
            def __init__(self, me, target): super().__init__(me)
            def odds(self): return self.me.x, 1  # here
        """,
        "odds",
    ),
    (
        """
        class Node(DecisionNode):
            def is_true(self, **more): return True  # here
        """,
        "**keywords",
    ),
]


@pytest.mark.parametrize("fog", [None, 3])
@pytest.mark.parametrize("name", COMPILED)
def test_is_compiled(name, fog):
    root = Root(entry(COMPILED[name]), fog)
    assert root.blueprint.hindrances == ()
    assert root.assert_faithful(SITUATIONS) == {1, 2}


@pytest.mark.parametrize("fog", [None, 3])
@pytest.mark.parametrize("name", RAISING)
def test_raises_where_python_does(name, fog):
    assert Root(entry(RAISING[name]), fog).assert_faithful(SITUATIONS) == {1, 2, RAISED}


@pytest.mark.parametrize(("code", "reason"), REFUSED, ids=lambda value: " ".join(value.split())[:40])
def test_is_refused_at_its_line(code, reason):
    tree = entry(code)
    line = next(number for number, text in enumerate(tree.file.text.splitlines(), 1) if "# here" in text)
    (hindrance,) = examine(tree, "wumpus").hindrances
    assert hindrance.reason.startswith(f"entry.py:{line}: Node is not compiled, because ")
    assert reason in hindrance.reason.partition("because")[2]


@pytest.mark.parametrize(
    ("base", "name", "value"),
    [
        ("AtWall", "if_true", "Wait(self.me) if self.me.x else Search(self.me)"),
        ("RandomDecision", "p", "self.me.x / self.me.grid"),
        ("ChangeState", "name", "'a' if self.me.x else 'b'"),
    ],
)
def test_a_property_in_place_of_a_fixed_part_is_refused(base, name, value):
    code = f"""
        class Node({base}):
            {name} = property(lambda self: {value})
            def __init__(self, me):
                vars(self).update(me=me, if_true=Wait(me), if_false=Wait(me))
        def build(me, target):
            return StateMachine(me, Node(me), {{"a": Wait(me), "b": Search(me)}})
    """
    (hindrance,) = examine(entry(code), "wumpus").hindrances
    assert f"its {name} may change during a game" in hindrance.reason


def test_a_copied_subtree_still_follows_its_characters():
    code = """
        import copy
        class Node(IsColocated): pass
        def build(me, target):
            return copy.deepcopy(Node(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target)))
    """
    assert (assert_engines_agree(matchup(entry(code), "still"), range(9)).captures()[0] == 0).all()


def test_a_root_by_power_is_rounded_as_python_rounds_it():
    """`n ** 0.5` is not always `sqrt(n)`."""
    node = entry("n = self.me.x * 100 + self.me.y\nreturn n**0.5 == math.sqrt(n)")
    assert_engines_agree(matchup(node, grid=100, max_turns=1), range(8000))


def test_a_fault_counts_only_in_games_that_reach_its_node():
    code = """
        class Steep(DecisionNode):
            def is_true(self): return abs(self.dx / self.dy) > 1
        def build(me, target):
            steep = Steep(me, target, if_true=MoveToward(me, target), if_false=Search(me))
            return IsVisible(me, target, if_true=Search(me), if_false=steep)
    """
    assert not assert_engines_agree(matchup(entry(code), grid=4, max_turns=20), range(50)).faults


@pytest.mark.parametrize(("role", "outcome"), [("wumpus", 2), ("hunter", 3)])
def test_a_fault_ends_its_game_alike_in_both_engines(role, outcome):
    sides = (entry(RAISING["division"]), "random") if role == "wumpus" else ("chaser", entry(RAISING["division"]))
    results = assert_engines_agree(matchup(*sides, grid=6, teams=(2, 2), max_turns=3), range(80))
    (fault,) = results.faults
    assert (fault.role, fault.node, fault.path, fault.line) == (role, "Node", "entry.py", 7)
    assert (results.outcomes[fault.game], results.turns[fault.game]) == (outcome, fault.turn)
    assert len(set(results.outcomes)) > 1


def test_an_answer_out_of_range_is_a_fault_in_both_engines():
    code = """
        class Pick(MultiDecision):
            def branch_index(self): return self.me.x - 1
        class Odd(ActionNode):
            def moves(self): return self.me.y + 14
        def build(me, target):
            return Pick(me, target, children=[Odd(me)] * 2)
    """
    settings = {"grid": 4, "max_turns": 1}
    for sides, highest_y in ((entry(code), "still"), 2), ((source("tree: Wait"), entry(code)), 1):
        for x, y in (0, 0), (1, 0), (2, 1), (3, 0), (1, 2), (1, 3):
            start = ((x, y), (3, 3)) if highest_y == 2 else ((3, 3), (x, y))
            results = assert_engines_agree(matchup(*sides, start=start, **settings), range(1))
            assert bool(results.faults) == (x in (0, 3) or y > highest_y)


def test_nodes_of_one_class_keep_their_own_parameters_and_a_shared_subtree_its_own_counts():
    code = """
        class Node(DecisionNode):
            def __init__(self, me, limits, **branches):
                super().__init__(me, **branches)
                self.limits = limits
            def is_true(self): return self.me.x < self.limits["x"]
        def build(me, target):
            shared = RandomDecision(me, if_true=Search(me), if_false=Wait(me))
            inner = Node(me, {"x": 4}, if_true=RandomDecision(me, if_true=shared, if_false=shared), if_false=shared)
            return Node(me, {"x": 2}, if_true=shared, if_false=inner)
    """
    assert assert_engines_agree(matchup(entry(code), max_turns=20), range(20)).visits.all()


def test_a_sweep_shares_one_loop():
    trees = [each.trees[0] for each in Resolver().entries("smell(radius=[1, 2, 9])")]
    assert len({examine(tree, "wumpus").program.nodes[2].loop for tree in trees}) == 1
