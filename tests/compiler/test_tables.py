"""Tables are shared and can be solved; memory and chance can't."""

import pickle

import pytest

import arena
from arena.entries.blueprint import examine
from tests.compiler.entries import action
from tests.compiler.interpreted import assert_compiled_alike
from tests.compiler.policies import STYLES, policy
from tests.game.harness import source


@pytest.mark.parametrize("style", STYLES)
def test_a_table_policy_plays_alike(style):
    assert_compiled_alike(source(policy(style, 6), "learned.py"))


def test_a_table_policy_is_solved(write):
    solved = arena.solve(wumpuses=[write("learned.py", policy("a list", 5)), "chaser"], grids=5).summary
    assert solved.mean_turns[0] == pytest.approx(solved.mean_turns[1])


def test_a_process_holds_one_copy_of_a_table_and_the_python_engine_is_sent_none():
    one, other = (examine(source(policy("an array", 12), "learned.py"), "wumpus") for _ in range(2))
    (table,), (received,) = (each.program.nodes[0].regions for each in (one, pickle.loads(pickle.dumps(other))))
    assert received.image is table.image
    assert len(pickle.dumps(one.without_tables())) < 12**4 < len(table.image.data)


@pytest.mark.parametrize(
    ("body", "init", "reason"),
    [
        ("self.n += 1\nreturn self.n % 16", "self.n = 0", "entry remembers (Node)"),
        ("return random.choice([NORTH, SOUTH])", "pass", "entry draws random numbers itself (Node)"),
        ("return self.step", "self.step = me.x % 2", "entry is not compiled, so it can't be solved: entry.py:7"),
        ("return self.me.way_to(self.home)", "self.home = me.x, me.y", "entry remembers"),
        ("return sum(each.x for each in self.me.world)", "pass", "entry reads me.world (Node)"),
    ],
)
def test_the_solver_says_why_it_refuses(write, cli, body, init, reason):
    result = cli("solve", "-w", write("entry.py", action(body, init=init).file.text), "--grid", 3)
    assert result.exit_code != 0
    assert reason in " ".join(result.output.split())
