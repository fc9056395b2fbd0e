import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import arena
from arena import Character, IsColocated, WorldState, WumpusDT
from tests.views.runs import AWKWARD, AWKWARD_TREE, TELLTALE, play


def marked(output):
    return [line.partition("◀")[0].strip(" │├└─") for line in output.splitlines() if "◀" in line]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_a_tree_with_states_is_drawn_whole(cli):
    assert cli("show", "stalker(leash=2)").stdout.splitlines()[3:] == [
        "IsVisible",
        '├─ yes: ChangeState("chase")',
        "└─ no: IsWithin(2)",
        "   ├─ yes: KeepState",
        '   └─ no: ChangeState("roam")',
        "state roam: Search",
        "state chase: IsColocated",
        "├─ yes: Grab",
        "└─ no: MoveToward",
    ]


@pytest.mark.parametrize(
    ("arguments", "path", "sentence"),
    [
        (["standard", "--at", "0,0 10,0"], ["IsVisible", "yes: IsColocated", "no: MoveToward"], "moves toward Player"),
        (["standard", "--at", "3,3 3,3"], ["IsVisible", "yes: IsColocated", "yes: Grab"], "Wumpus grabs Player."),
        (["chaser", "--at", "0,0 5,5", "--fog", 2], ["IsColocated", "no: MoveToward"], "the fog hides"),
        (["smell", "--at", "0,0 1,1", "--fog", 1], ["IsColocated", "no: IsWithin(3)", "no: Search"], "searches"),
        (
            ["stalker", "--at", "0,0 1,1", "--state", "chase"],
            ["IsVisible", "no: IsWithin(4)", "yes: KeepState", "state chase: IsColocated", "no: MoveToward"],
            "moves toward",
        ),
    ],
)
def test_at_marks_the_path_taken(cli, arguments, path, sentence):
    output = cli("show", *arguments).stdout
    assert marked(output) == path
    assert sentence in output


def test_at_gives_the_chance_of_each_random_branch(cli, write):
    output = cli("show", write("t.yaml", "tree: {choose: [Search, Wait, Grab], weights: [3, 1, 0]}"), "--at", "0,0 1,1")
    notes = [line.partition("◀")[2].strip() for line in output.stdout.splitlines() if "◀" in line]
    assert notes == ["", "chance 75.0%", "chance 25.0%"]


def test_the_second_cell_is_the_hunters(cli, write):
    write("t.yaml", "tree: {if: AtWall, then: Wait, else: Search}")
    assert marked(cli("show", "t.yaml", "--at", "0,0 3,3").stdout)[-1] == "yes: Wait"
    assert marked(cli("show", "-H", "t.yaml", "--at", "0,0 3,3").stdout)[-1] == "no: Search"
    assert "Player searches." in cli("show", "coward", "--at", "0,0 9,9").stdout


def test_own_nodes_are_drawn_and_asked(cli, write):
    write(
        "course.py",
        """
        from arena import DecisionNode

        class Contrary(DecisionNode):
            def make_decision(self):
                return self.if_false.make_decision()
        """,
    )
    write("t.yaml", "tree: {if: Contrary, then: Wait, else: {if: IsColocated, then: Grab, else: Search}}")
    output = cli("show", "t.yaml", "--nodes", "course.py", "--at", "0,0 1,1").stdout
    assert marked(output) == ["Contrary", "no: IsColocated", "no: Search"]


def test_shares_are_those_of_every_game_of_the_stored_tree(cli, write):
    write("mine.yaml", "tree: {if: IsWithin(99), then: {if: IsColocated, then: Grab, else: MoveToward}, else: Wait}")
    run = play("mine.yaml", hunters=["random", "still"], record=2)
    write("mine.yaml", "tree: Search")
    games = run.games[run.games.hunter == "still"]
    output = cli("show", "mine.yaml", "--run", "run", "-H", "still").stdout
    assert f"{games.turns.sum()} decisions" in output
    assert f"{len(games) / games.turns.sum():.1%}" in next(line for line in output.splitlines() if "Grab" in line)
    assert [line.split()[2] for line in output.splitlines() if line.endswith("never taken")] == ["Wait"]
    assert "Wait    100%" in cli("show", "still", "--run", "run").stdout


def test_each_tree_of_a_mixed_team_has_its_own_shares(cli):
    play("driver+blocker", teams=["1v1"])
    driver, blocker = cli("show", "driver+blocker", "--run", "run").stdout.split("\nblocker\n")
    assert "100%" in driver
    assert "It made no decision" in blocker


def test_showing_a_run_runs_no_entry(cli, write):
    mark = Path("ran").absolute()
    play(write("mine.py", TELLTALE.format(mark=str(mark))))
    mark.unlink()
    assert "MoveToward" in cli("show", "mine", "--run", "run").stdout
    assert cli("show", "mine", "--run", "run", "--at", "0,0 1,1").exit_code == 2
    assert not mark.exists()


def test_names_stay_text_in_every_form(cli, write):
    entry = write(f"{AWKWARD}.yaml", AWKWARD_TREE)
    terminal = cli("show", entry).stdout
    assert AWKWARD in terminal
    assert "[red]\\x1b[31m" in terminal
    cli("show", entry, "--svg", "t.svg", "--mermaid", "t.mmd")
    assert {AWKWARD, "state </script><b>"} <= set(texts(Path("t.svg").read_bytes()))
    assert "ChangeState(#34;#60;#47;script#62;#60;b#62;#34;)" in Path("t.mmd").read_text()


def test_mermaid_has_every_branch(cli):
    assert cli("show", "chaser", "--at", "0,0 0,0", "--mermaid", "-").stdout.splitlines()[:4] == [
        "flowchart TD",
        '  t0n0{{"IsColocated"}}:::lit',
        '  t0n0 -->|"yes"| t0n1(["Grab"]):::lit',
        '  t0n0 -->|"no"| t0n2(["MoveToward"])',
    ]


def test_the_deepest_tree_is_drawn(cli, write):
    write("deep.yaml", "tree: " + "{if: IsVisible, then: Wait, else: " * 199 + "Search" + "}" * 199)
    assert len(marked(cli("show", "deep.yaml", "--at", "0,0 1,1").stdout)) == 200
    assert texts(cli("show", "deep.yaml", "--svg", "-").stdout).count("Wait") == 199


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give one entry"),
        (["standrad"], "did you mean 'standard'"),
        (["standard", "--at", "0,0"], "two cells"),
        (["standard", "--at", "here"], "--at must be"),
        (["standard", "--at", "0,0 8,8", "--grid", 8], "outside the 8×8 grid"),
        (["stalker", "--at", "0,0 1,1", "--state", "chas"], "did you mean 'chase'"),
        (["standard", "--turn", 3], "go with --at"),
        (["standard", "-H", "random"], "need --run"),
        (["standard", "--svg", "t.yaml"], "only one named *.svg is replaced"),
        (["standard", "--svg", "nowhere/t.svg"], "no such folder"),
    ],
)
def test_bad_input_is_named(cli, write, arguments, cause):
    write("t.yaml", "tree: Search")
    result = cli("show", *arguments)
    assert (result.exit_code, Path("t.yaml").read_text()) == (2, "tree: Search")
    assert cause in result.stderr


def test_it_starts_without_the_slow_libraries():
    script = (
        "import sys; from arena.cli import main\n"
        "for words in ['--help'], ['show', 'stalker', '--at', '0,0 1,1'], ['show', 'coward', '--svg', '-']:\n"
        "    main(words, standalone_mode=False)\n"
        "print({'numpy', 'pandas', 'numba', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def test_a_tree_displays_itself_in_a_notebook():
    wumpus, player = Character("Wumpus", 0, 0), Character("Player", 1, 1)
    assert "IsVisible" in texts(WumpusDT(WorldState([wumpus, player]))._repr_svg_())
    assert texts(arena.Search(wumpus)._repr_svg_()) == ["Search"]
    assert IsColocated(wumpus, player)._repr_svg_() is None


def test_a_held_hunter_makes_no_decision(cli):
    output = cli("show", "random", "--at", "3,3 3,3").stdout
    assert ("Player is held" in output, marked(output)) == (True, [])
    play("chaser", hold=False)
    assert "Player searches" in cli("show", "random", "--run", "run", "--at", "3,3 3,3").stdout


@pytest.mark.parametrize(
    ("hunter", "heading", "leaf"),
    [("2,0", "east", "yes: MoveToward"), ("2,0", "south", "no: Wait"), ("2,2", "east", "no: Wait")],
)
def test_at_heeds_walls_eyes_and_heading(cli, write, hunter, heading, leaf):
    write("hall.txt", "....\n.#..\n....")
    write("t.yaml", "eyes: {angle: 90}\ntree: {if: IsVisible, then: MoveToward, else: Wait}")
    output = cli("show", "t.yaml", "--map", "hall.txt", "--at", f"0,0 {hunter}", "--heading", heading).stdout
    assert marked(output)[-1] == leaf
    assert "1,1 is in a wall of the map hall" in cli("show", "t.yaml", "--map", "hall.txt", "--at", "0,0 1,1").stderr


def test_a_tree_that_only_speaks_says_what_it_would_do(cli, write):
    source = """
        from arena import ActionNode

        class Roar(ActionNode):
            def get_action(self):
                return "It roars."

        def build(me, target):
            return Roar(me)
    """
    assert "It roars." in cli("show", write("roar.py", source), "--at", "0,0 1,1").stdout


def test_a_map_is_drawn_with_what_was_made_of_it(cli, write):
    lines = cli("show", "--map", write("cell.txt", "h.#.\n.e#")).stdout.splitlines()
    assert lines[:4] == ["cell: 4×2, 4 floor cells", "", "H.##", ".E##"]
    assert lines[5:] == [
        "Wumpuses start on any floor but H",
        "Hunters start on H: 0,0",
        "Exits, E: 1,1",
        "Counted as wall, since no walk leads there: 1 floor cell",
    ]


def test_the_decisions_that_fog_cut_short_are_shown(cli):
    play("chaser", hunters=["still"], start="0,0 4,4", fog=2)
    assert "fog cut 100% short" in next(
        line for line in cli("show", "chaser", "--run", "run").stdout.splitlines() if "no: MoveToward" in line
    )
    assert "fog cut 100% short" in texts(cli("show", "chaser", "--run", "run", "--svg", "-").stdout)


def test_at_names_the_map_and_the_way_that_a_cone_faces(cli):
    shown = cli("show", "guard", "--map", "vault", "--at", "1,2 1,1").stdout
    assert "With the Wumpus at 1,2 facing south and the hunter at 1,1 on the map vault: Wumpus makes its" in shown


def test_at_refuses_a_place_in_a_wall(cli, write):
    result = cli("show", write("t.yaml", "tree: MoveTo([0, 0])"), "--map", "vault", "--at", "1,2 1,1")
    assert (result.exit_code, "t.yaml:1: the cell 0,0 is not floor of the map vault" in result.stderr) == (2, True)
