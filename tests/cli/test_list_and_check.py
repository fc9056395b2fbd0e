from arena.entries import roster
from arena.trees.catalog import BUILT_IN


def test_demo(cli):
    assert cli("demo").stdout == "Wumpus moves toward Player.\n"


def test_list_describes_everything_built_in(cli):
    rows = (line.split(maxsplit=1) for line in cli("list").stdout.splitlines() if line.startswith(" "))
    described = {name.partition("(")[0] for name, _description in rows}
    assert described == {*roster.wumpuses(), *roster.hunters(), *roster.configs(), *BUILT_IN}


def test_list_shows_users_nodes_as_text(write, cli):
    write("course.py", 'from arena import Wait\nclass Nap(Wait):\n    "[bold]Sleeps\\x1b[2J."')
    assert r"[bold]Sleeps\x1b[2J." in cli("list", "--nodes", "course.py").stdout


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
