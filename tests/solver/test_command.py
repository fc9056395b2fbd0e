from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.api.solve import solver_request
from arena.entries import roster
from tests.solver.helpers import NODES, duel, hunting

IMPURE = """
    from arena import EAST, ActionNode

    class Counter(ActionNode):
        def moves(self):
            self.count = 1
            return EAST

    def build(me, target):
        return Counter(me)
"""


def test_it_prints_a_table_and_writes_the_figures(cli):
    result = cli("solve", "-w", "standard", "--grid", 8, "--out", "out")
    assert result.exit_code == 0
    for text in "18.729921", "6.199417", "33.1%", "sees everything", "no: Search", "loses 12.5", "best move":
        assert text in result.stdout
    assert "100%" in result.stderr
    assert pd.read_csv("out/exact.csv", keep_default_na=False).to_dict("records") == [
        {"wumpus": "standard", "hunter": "random", "grid": 8, "teams": "1v1", "capture_rate": 1, "exit_rate": 0}
        | {"mean_turns": pytest.approx(18.729921), "median_turns": 13, "p90_turns": 42}
        | {"best_mean_turns": pytest.approx(6.199417), "efficiency": pytest.approx(6.199417 / 18.729921)}
        | {"status": "ok", "seed": 0, "max_turns": 1000, "hold": True, "fog": "", "start": "", "rules_version": 1}
    ]


def test_with_no_entries_it_solves_the_roster_against_the_random_hunter():
    request = solver_request(None, {})
    assert [entry.name for entry in request.wumpuses] == list(roster.wumpuses())
    assert [entry.name for entry in request.hunters] == ["random"]


def test_a_config_gives_the_settings(cli, write):
    config = write("c.yaml", "{wumpuses: [chaser+standard], hunters: [still], grids: [3, 6], games: 5}")
    assert cli("solve", config).exit_code == 0
    (path,) = Path("results").glob("*/exact.csv")
    assert pd.read_csv(path).mean_turns.tolist() == pytest.approx([3, 5])


REFUSALS = [
    (["-w", "tracker"], "tracker remembers a sighting (SawRecently)"),
    (["-w", "impure.py"], "impure remembers (Counter)"),
    (["-H", "impure.py"], "impure remembers"),
    (["--teams", "2v1"], "teams 2v1 can't be solved"),
    (["--grid", "10000"], "the 10,000×10,000 grid is too large"),
    (["-w", "steep.yaml"], "steep: Steep raises an error with the Wumpus at 0,0 and the hunter at 0,1"),
    (["-H", "later.yaml"], "later: Steep raises an error on turn 7 with"),
]


@pytest.fixture
def solve(cli, write):
    write("impure.py", IMPURE)
    write("steep.yaml", hunting("{if: Steep, then: Search, else: Wait}"))
    write("later.yaml", "tree: {if: Before(7), then: Wait, else: {if: Steep, then: Search, else: Wait}}")
    nodes = "--nodes", write("nodes.py", NODES)
    return lambda *flags: cli("solve", "--max-turns", 20, *flags, *nodes * (".yaml" in str(flags)))


@pytest.mark.parametrize(("flags", "reason"), REFUSALS)
def test_a_refusal_has_its_own_row(solve, flags, reason):
    result = solve("-w", "standard", "-H", "still", "--grid", 3, "--teams", "1v1", *flags, "--out", "out")
    solved, refused = pd.read_csv("out/exact.csv").itertuples()
    assert (result.exit_code, solved.status) == (0, "ok")
    assert reason in refused.status
    assert reason in result.stdout
    assert pd.isna(refused.mean_turns)


@pytest.mark.parametrize(("flags", "reason"), REFUSALS)
def test_nothing_to_solve_is_bad_input_and_leaves_no_folder(solve, flags, reason):
    others = [word for pair in (("-w", "standard"), ("--grid", 3)) if pair[0] not in flags for word in pair]
    result = solve(*flags, *others, "--out", "out")
    assert result.exit_code == 2
    assert reason in result.stderr
    assert not Path("out").exists()


def test_a_broken_file_in_a_folder_costs_only_its_own_row(write):
    write("class/ann.yaml", hunting("MoveToward"))
    write("class/bob.yaml", "tree: Serch")
    rows = arena.solve(wumpuses="class", hunters="still", grids=3).summary
    assert (rows.wumpus.tolist(), rows.mean_turns[0]) == (["ann", "bob"], pytest.approx(3))
    assert "did you mean 'Search'" in rows.status[1]


def test_a_node_may_be_unsafe_where_the_tree_never_asks_it(write):
    guarded = write(
        "guarded.yaml", hunting("{if: IsVisible, then: MoveToward, else: {if: Steep, then: Search, else: Search}}")
    )
    assert duel(guarded, nodes=write("nodes.py", NODES)).mean_turns == pytest.approx(5.539184)


@pytest.mark.parametrize("name", ["out/exact.csv", "out/losses.html", "out"])
def test_nothing_is_overwritten(cli, write, name):
    write(name, "mine")
    result = cli("solve", "-w", "standard", "--grid", 2, "--out", "out")
    assert (result.exit_code, Path(name).read_text()) == (2, "mine")


def test_a_matchup_is_picked_by_what_varies():
    solution = arena.solve(wumpuses=["chaser", "tracker"], hunters="still", grids=[3, 6])
    assert solution.matchup("chaser", grid=6).mean_turns == pytest.approx(5)
    for names, message in [
        ({"wumpus": "chaser"}, "say which grid: 3, 6"),
        ({"wumpus": "chasre"}, "did you mean 'chaser'"),
        ({"wumpus": "tracker", "grid": 3}, "remembers a sighting"),
    ]:
        with pytest.raises(arena.InputError, match=message):
            solution.matchup(**names)


def test_the_heat_maps_are_drawn_and_names_stay_text(write):
    # It waits once, with the hunter two cells to its east.
    wumpus = write("=<b>.yaml", hunting("{if: Before(2), then: Wait, else: MoveToward}"))
    solution = arena.solve(wumpuses=wumpus, hunters="still", grids=4, start="0,1 2,1", nodes=write("nodes.py", NODES))
    page = (solution.path / "losses.html").read_text(encoding="utf-8")
    assert [part.partition("h")[0] for part in page.split('#fff0a8)" d="M')[1:]] == ["0 1", "2 1", "5 3"]
    assert "=&lt;b&gt; against still" in page
    assert pd.read_csv(solution.path / "exact.csv").wumpus[0] == "'=<b>"


def test_it_says_what_an_exit_counts_as(cli, write):
    result = cli("solve", "-w", "chaser", "-H", "thief", "--map", write("hall.txt", "W...H.E"), "--out", "out")
    for text in result.stdout, Path("out/losses.html").read_text(encoding="utf-8"):
        assert "A game in which a hunter got out counts as the turn limit." in text
