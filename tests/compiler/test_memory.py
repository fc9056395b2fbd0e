"""Memory and chance beyond one node: who shares what, and the games that are played again in Python."""

import pytest

import arena
from arena.game.compiled import cache, calls
from tests.compiler.entries import action
from tests.compiler.interpreted import assert_compiled_alike, unsettled
from tests.game.harness import assert_engines_agree, matchup, source

DRAWING = {
    "the module": action("return random.randrange(16)"),
    "a function from the module": action("return randrange(16)", "from random import randrange"),
    "a global": action("return DICE.randrange(16)", "DICE = random.Random(1)"),
    "several": action(
        "return A.randrange(4) | choice([4, 8]) ^ B.randrange(9)",
        "from random import choice\nA, B = random.Random(), random.Random()",
    ),
    "none, but it has NumPy's": action("return 15 if self.me.turn else rand()", "from numpy.random import rand"),
    "its own": action("return self.rng.randrange(16)", init="self.rng = me.rng"),
    "in build": action("return self.step", init="self.step = random.randint(1, 7) + me.rng.choice([0, 8])"),
}


@pytest.mark.parametrize("wumpus", DRAWING)
@pytest.mark.parametrize("hunter", ["the module", "several"])
def test_every_generator_is_seeded_as_in_python(wumpus, hunter):
    assert_compiled_alike(DRAWING[wumpus], DRAWING[hunter])


def test_draws_are_pythons_beyond_the_first_renewal_of_the_state():
    drawing = action(
        "return sum(random.randrange(3) + int(self.me.rng.random() * 3) for _ in range(self.me.grid)) % 16"
    )
    assert_engines_agree(matchup(drawing, "still", grid=9, max_turns=150, seed=2**63), range(10**12, 10**12 + 70))


def test_a_global_is_shared_by_the_teammates_of_one_entry_and_by_nobody_else():
    body, top = "global calls\ncalls += 1 + self.me.index\nreturn calls % 16", "calls = 0"
    one, other = action(body, top), action(body, top, name="other")
    assert_compiled_alike([one, other], one, teams=(4, 2))


def test_what_was_stored_before_the_fog_ended_a_method_stands():
    body = "self.before += 1\nself.x = self.target.x\nself.after += 1\nreturn (self.before + 3 * self.after) % 16"
    assert_compiled_alike(action(body, init="self.before = self.after = 0"), fog=1)


def test_memory_follows_a_game_to_another_lane():
    body = "self.seen.add(self.me.x)\nself.n += len(self.seen)\n"
    body += "return toward(self.dx, self.dy) or GRAB if self.n % 3 else 15"
    played = matchup(action(body, init="self.seen, self.n = set(), 0"), grid=5, max_turns=40)
    assert len(set(assert_engines_agree(played, range(700)).turns)) > 10


@pytest.mark.parametrize(
    ("init", "cause"),
    [
        ("self.far = me.x > 2", "reads the character's situation"),
        ("self.x = target.x", "reads the character's situation"),
        ("self.n = int(random.random() * 3)", "draws random numbers"),
    ],
)
def test_a_build_that_looks_at_its_start_is_refused_at_that_line(init, cause):
    (hindrance,) = matchup(action("return 15", init=init)).wumpus_trees[0].blueprint.hindrances
    assert hindrance.reason == f"entry.py:7: build() {cause}"


def test_a_build_that_tells_a_draw_by_its_identity_is_refused():
    assert not matchup(action("return self.n", init="self.n = 1 + (random.choice([True, False]) is True)")).is_compiled


OUTGROWN = {
    "a counter": ("self.n *= 9 if self.me.x == self.me.y == 0 else 1\nreturn self.n % 15 + 1", "self.n = 2**47"),
    "a list": ("if self.me.x == self.me.y == 0: self.cells.append(1)\nreturn 15", "self.cells = [0] * 10_000"),
    "a loop": ("n = 0\nwhile n < 70_000 * (self.me.x == self.me.y == 0): n += 1\nreturn 15", "pass"),
}


@pytest.mark.parametrize("name", OUTGROWN)
def test_a_game_that_outgrows_compiled_code_is_played_in_python(name):
    body, init = OUTGROWN[name]
    played = matchup(action(body, init=init), "hider", grid=6, max_turns=5, teams=(1, 2))
    assert 0 < unsettled(played, range(60)) < 15
    assert_engines_agree(played, range(60))


@pytest.mark.filterwarnings("ignore:stuck")
def test_a_loop_that_never_ends_meets_the_time_limit(write):
    entry = write("stuck.py", action("while self.me.x == self.me.y == 0: pass\nreturn 15").file.text)
    options = {"wumpuses": entry, "hunters": "still", "grids": 9, "games": 3000, "max_turns": 3, "time_limit": 0.5}
    compiled, in_python = (arena.evaluate(**options, engine=name) for name in ("auto", "python"))
    assert compiled.equals(in_python)
    assert 0 < compiled.errors[0] < 3000


def test_if_numba_fails_the_games_are_played_in_python(monkeypatch):
    monkeypatch.setitem(cache._LOOP_GLOBALS, "select", "no function")
    calls.call_table.cache_clear()
    assert not assert_engines_agree(matchup(action("return self.me.x * 1234 % 13"), max_turns=9), range(9)).faults


def test_if_the_compiler_fails_the_entry_plays_in_python(monkeypatch):
    monkeypatch.setattr("arena.compiler.tree.translate", lambda *_: {}["__getattribute__"])
    (hindrance,) = matchup(action("return 15"), action("return 0")).contenders[0].blueprint.hindrances
    assert "the compiler failed on it (KeyError" in hindrance.reason


def test_a_node_that_reaches_itself_shares_no_loop_with_one_that_reaches_it():
    code = """
        from arena import *
        class Node(ActionNode):
            def __init__(self, me, pack, step):
                self.me, self.pack, self.step = me, pack, step
            def moves(self):
                return self.pack[0].step
        def build(me, target):
            pack = []
            pack += Node(me, pack, EAST), Node(me, pack, SOUTH)
            return RandomDecision(me, if_true=pack[0], if_false=pack[1])
    """
    assert_compiled_alike(source(code, "pack.py"))
