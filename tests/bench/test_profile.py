import re

import pytest

import arena
from arena.bench.decisions import TOTALS_PER_NODE, python_nodes
from arena.bench.games import PYTHON, Games
from arena.bench.timer import Timer
from arena.runner.lineup import Lineup
from arena.settings.request import make_request
from arena.views.terminal.timing import duration, speed

COSTLY = """
    import time
    from arena import ActionNode, DecisionNode, Every, STAY, Wait

    class Think(DecisionNode):
        def is_true(self):
            time.pretend.spend(100)
            return self.me.turn % 2 == 0

    class Rest(ActionNode):
        def moves(self):
            time.pretend.spend(600)
            print("resting")
            return STAY

    class Improvise(DecisionNode):
        def get_branch(self):
            return Rest(self.me)

    def build(me, target, kind="shared"):
        rest = Rest(me)
        if kind == "grafted":
            return Improvise(me, target)
        if kind == "reshaped":
            return Wait(me) if (me.x, me.y) == (3, 4) else rest  # where a tree is built to be checked
        return Think(me, target, if_true=Every(me, 4, if_true=rest, if_false=Wait(me)), if_false=rest)
"""


def profile(entry, **settings):
    return arena.profile(entry, **{"rounds": 2, "grids": 6, "max_turns": 40} | settings)


def test_each_position_of_a_node_has_its_own_visits_cost_and_share(write):
    (found,) = profile(write("costly.py", COSTLY))
    assert found.nodes["kind"].tolist() == ["Think", "Every", "Rest", "Wait", "Rest"]
    assert found.nodes["visits"].tolist() == [80, 40, 20, 20, 40]
    assert found.nodes["ns_per_visit"].tolist() == [100, 0, 600, 0, 600]
    assert found.nodes["share"].tolist() == pytest.approx([100 / 550, 0, 150 / 550, 0, 300 / 550])
    assert found.nodes["compiled"].tolist() == [False, True, False, True, False]
    assert found.ns_per_decision == 550


@pytest.mark.parametrize("kind", ["grafted", "reshaped"])
def test_nodes_made_during_a_game_are_charged_apart(cli, write, kind):
    entry = write("costly.py", COSTLY) + f"(kind='{kind}')"
    (found,) = profile(entry)
    assert found.nodes[["node", "share"]].to_numpy().tolist() == [[0, 0], [-1, 1]]
    assert "and nodes made during a game" in cli("profile", entry, "--grid", 6, "--max-turns", 5).stdout


def test_the_drawn_tree_names_the_line_that_is_not_compiled(cli, write):
    result = cli("profile", write("costly.py", COSTLY), "--rounds", 2, "--max-turns", 40)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert "Think 80 visits 100 ns each 18% ██ NOT COMPILED" in lines
    assert "├─ yes: Every(4) 40 visits 0.00 ns each 0% compiled" in lines
    assert any(re.search(r"\.py:\d+: Think is not compiled", line) for line in lines)
    assert "resting" not in lines


def test_visits_are_those_of_a_tournament():
    (found,) = profile("stalker")
    nodes = arena.tournament(wumpuses="stalker", games=2, grids=6, max_turns=40, engine="python", workers=1).nodes
    assert found.nodes["visits"].tolist() == nodes.query("role == 'wumpus'")["visits"].tolist()


def test_a_team_has_a_profile_for_each_tree_that_plays():
    assert [each.tree.source.name for each in profile("driver+blocker", teams="2v1")] == ["driver", "blocker"]
    assert [each.tree.source.name for each in profile("driver+blocker")] == ["driver"]


def test_a_hunter_can_be_profiled(cli):
    result = cli("profile", "coward", "--as-hunter", "--rounds", 2)
    assert result.stdout.startswith("coward against standard, 16×16\n")
    assert "Every node is compiled." in result.stdout
    assert cli("profile", "coward", "--as-hunter", "-H", "still").exit_code == 2


@pytest.mark.parametrize(
    "root", ["Trip(me)", "Trip(me) if type(me).__name__ == 'StandIn' else 1 // 0"], ids=["node", "build"]
)
def test_what_a_tree_raises_is_shown(cli, write, root):
    source = f"""
        from arena import ActionNode

        class Trip(ActionNode):
            def moves(self):
                return 1 // 0

        def build(me, target):
            return {root}
    """
    result = cli("profile", write("trip.py", source), "--rounds", 2, "--grid", 6)
    assert "raised ZeroDivisionError" in result.stdout
    assert "nan" not in result.stdout


def test_figures_have_three_digits():
    assert [duration(each) for each in (0.5, 87.26, 999.7, 1.5e6, 2e13)] == [
        "0.50 ns", "87.3 ns", "1.00 µs", "1.50 ms", "20000 s",
    ]  # fmt: skip
    assert [speed(each) for each in (12, 917_400, 1.81e9)] == ["12.0", "917 k", "1.81 G"]


def test_each_node_of_a_compiled_tree_has_a_cost_in_that_engine_too(write):
    write("t.yaml", "tree: {if: IsWithin(99), then: Search, else: {if: IsVisible, then: Grab, else: Wait}}")
    (found,) = profile("t.yaml", maps="rooms", grids=None)
    assert found.key.map == "rooms"
    assert found.nodes["compiled_share"].sum() == pytest.approx(1)
    assert found.nodes["compiled_ns_per_decision"].tolist()[3:] == [0, 0]  # below a node that no game reached
    (slow,) = profile(write("costly.py", COSTLY))
    assert slow.nodes["compiled_share"].isna().all()


def test_a_long_game_keeps_no_more_laps_than_a_short_one(clock):
    lineup = Lineup(make_request(wumpuses="wanderer", hunters="still", grids=9999, max_turns=500))
    timer = Timer(clock=clock, waited=lambda: 0)
    timing = python_nodes(Games(lineup.matchup(lineup.manifest.matchups[0]), PYTHON, timer), timer, 0, 0)
    assert len(timing.laps) == TOTALS_PER_NODE < timing.units
