import pytest

from arena.board.map_file import built_in_maps
from arena.entries import roster
from arena.trees.catalog import BUILT_IN


def test_demo(cli):
    assert cli("demo").stdout == "Wumpus moves toward Player.\n"


def test_help_describes_each_command_in_full(cli):
    assert "..." not in cli("--help").stdout.partition("Commands:")[2]


def test_check_knows_a_built_in_hunter_in_any_case(cli):
    assert cli("check", "Coward").stdout == "coward: ok (5 nodes, compiled)\n"


def test_list_describes_everything_built_in(cli):
    rows = (line.split(maxsplit=1) for line in cli("list").stdout.splitlines() if line.startswith(" "))
    described = {name.partition("(")[0] for name, _description in rows}
    assert described == {*roster.wumpuses(), *roster.hunters(), *roster.configs(), *built_in_maps(), *BUILT_IN}


def test_list_shows_users_nodes_as_text(write, cli):
    write("course.py", 'from arena import Wait\nclass Nap(Wait):\n    "[bold]Sleeps\\x1b[2J."')
    assert r"[bold]Sleeps\x1b[2J." in cli("list", "--nodes", "course.py").stdout


def test_list_has_a_leaf_of_the_lab_among_the_actions(write, cli):
    write("lab.py", "from arena import DecisionTreeNode\nclass RunAway(DecisionTreeNode): pass")
    assert "RunAway" in cli("list", "--nodes", "lab.py").stdout.partition("Actions")[2]


def test_check_goes_on_after_a_mistake(write, cli):
    result = cli("check", write("a.yaml", "tree: Serch"), "standrd", "smell", "-H", "standard")
    assert result.exit_code == 2
    assert result.stderr.count("error:") == 3
    assert "did you mean 'standard'" in result.stderr
    assert result.stdout == "smell: ok (5 nodes, compiled)\n"


def test_check_finds_two_entries_with_one_name(write, cli):
    result = cli("check", write("a/tree.yaml", "tree: Grab"), "a/tree.yaml")
    assert result.exit_code == 2
    assert "two entries are named 'tree'" in result.stderr


def test_warnings_do_not_fail_a_check(write, cli):
    result = cli("check", write("idle.yaml", "tree: Wait"))
    assert result.exit_code == 0
    assert "warning: idle.yaml:1: this Wumpus can never grab" in result.stdout


def test_a_misspelt_command_gets_a_suggestion(cli):
    result = cli("tornament")
    assert result.exit_code == 2
    assert "'tournament'" in result.stderr


def entry(test, moves="return GRAB"):
    return f"""
        from arena import *
        class Test(DecisionNode):
            def is_true(self):
                {test}
        class Act(ActionNode):
            def moves(self):
                {moves}
        def build(me, target):
            return Test(me, target, if_true=Grab(me, target), if_false=Act(me))
    """


def test_check_fails_an_entry_that_raises_in_play_and_hides_its_prints(write, cli):
    write("class/ann.py", entry("print('noise'); return False", "return 'north'"))
    write("class/bob.py", entry("self.me.x == self.target.x"))
    result = cli("check", "class")
    assert result.exit_code == 2
    assert result.stderr.startswith("error: class/ann.py:6: Act: ValueError: moves() returned 'north'")
    assert "warning: class/bob.py:3: Test.is_true returns nothing" in result.stdout
    assert "noise" not in result.output


def test_check_fails_an_entry_that_crashes_in_play(write, cli):
    result = cli("check", write("crash.py", entry("import os; os._exit(1)")))
    assert result.exit_code == 2
    assert "crashed" in result.stderr and "later games" not in result.stderr


def test_check_plays_under_the_rules_given(write, cli):
    write("small.py", entry("return 1 / (self.me.grid - 5) > 9"))
    write("rules.yaml", "grids: [5]\nwumpuses: [small.py]")
    assert cli("check", "small.py").exit_code == 0
    for arguments in "small.py --grid 5", "rules.yaml small.py", "small.py --config rules.yaml", "rules.yaml":
        assert cli("check", *arguments.split()).exit_code == 2
    assert "ZeroDivisionError" in cli("check", "rules.yaml").stderr
    assert "refused by `python: false`" in cli("check", "contest", "small.py").stderr


@pytest.mark.parametrize(
    "head, inner, flags",
    [
        ("", "{if: IsWithin(1), then: Wait, else: {if: DistanceDecision(1.2), then: Wait, else: Wait}}", "--map maze"),
        ("", "{switch: Bearing, cases: [Wait, Wait, Wait, Wait, Wait]}", "--fog 2"),
        ("eyes: {angle: 90}", "{if: IsWithin(1), then: {if: IsVisible, then: Wait, else: Wait}, else: Wait}", ""),
    ],
)
def test_walls_fog_and_eyes_reach_branches_that_an_open_grid_does_not(write, cli, head, inner, flags):
    tree = f"tree: {{if: IsColocated, then: Grab, else: {inner}}}\n"
    assert "can never be reached" in cli("check", write("t.yaml", tree)).stdout
    assert "t: ok" in cli("check", write("t.yaml", tree + head), *flags.split()).stdout


def test_check_says_where_fog_stops_a_tree(cli):
    assert "chaser.yaml:6: MoveToward stood still on" in cli("check", "chaser", "--fog", 2).stdout
