import shlex
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest

import arena
from arena.api.evolve import prepare
from arena.api.searching import LocalArena, local_arena
from arena.progress import Progress
from arena.search.evolution import Evolution
from arena.search.mutation import Mutator
from arena.search.setup import MOB_STATES
from arena.search.task import Unplayable
from arena.search.trimming import simpler, with_states_in_use
from arena.settings.request import make_request
from arena.trees.catalog import BUILT_IN

FEW = "IsColocated,IsVisible,IsWithin,RandomDecision,Grab,MoveToward,Search,Wait"
SMALL = {"grids": 5, "max_turns": 40, "budget": 200, "use": FEW, "wumpuses": "wanderer"}
NODES = """
from arena import ActionNode, DecisionNode, toward

class Home(ActionNode):
    ranges = {"slack": [9, 0]}

    def __init__(self, me, target, slack):
        self.me, self.target, self.slack = me, target, slack

    def moves(self):
        return toward(self.dx + self.slack, self.dy)

class Crash(DecisionNode):
    def is_true(self):
        return 1 // (self.me.x - 1) > 0
"""


def names(tree):
    return {node.call.partition("(")[0] for node in tree.nodes}


def test_it_finds_the_chaser_and_writes_a_tree_of_each_size(cli):
    evolved = arena.evolve(**SMALL, hunters=["random", "coward"], out="out")
    table = pd.read_csv("out/sizes.csv")
    assert [arena.read_tree(f"out/{name}") for name in table.file] == evolved.trees
    assert list(table.nodes) == sorted({tree.size for tree in evolved.trees})
    assert (table.file.iloc[-1], table.verdict.iloc[-1]) == ("best.yaml", "faster")
    assert table.mean_turns.is_monotonic_decreasing
    assert evolved.best.tree == arena.read_tree("chaser").tree
    assert table.best_mean_turns[0] < table.mean_turns.iloc[-1]
    assert "<svg" in Path("out/sizes.svg").read_text(encoding="utf-8")
    assert cli(*shlex.split(evolved.command)[1:], "--out", "again").exit_code == 0
    assert arena.load("again").leaderboard.mean_turns.min() == pytest.approx(table.mean_turns.iloc[-1])


def test_a_budget_gives_the_same_trees_on_any_number_of_workers():
    one, three = (arena.evolve(**SMALL | {"budget": 600}, fog=1, workers=workers) for workers in (1, 3))
    assert (one.trees, one.candidates) == (three.trees, 600)
    pd.testing.assert_frame_equal(one.summary, three.summary)


def test_the_reported_figure_is_unbiased(monkeypatch):
    played, errors, play = set(), [], LocalArena.play

    def noting(self, matchup, games):
        played.add((matchup.seed, len(games)))
        return play(self, matchup, games)

    monkeypatch.setattr(LocalArena, "play", noting)
    for seed in range(6):
        played.clear()
        evolved = arena.evolve(**SMALL | {"budget": 100}, fog=1, seed=seed, games=333)
        assert {games for used, games in played if used == seed} == {333}
        row, exact = evolved.summary.iloc[-1], arena.solve(wumpuses=evolved.best, grids=5, max_turns=40, fog=1).summary
        errors.append((row.mean_turns - exact.mean_turns[0]) / ((row.mean_turns_high - row.mean_turns_low) / 4))
    assert abs(np.mean(errors)) < 2.5 / len(errors) ** 0.5


def test_every_branch_is_taken_and_makes_a_difference():
    rules = {"hunters": "hider", "grids": 8, "fog": 2, "max_turns": 100}
    evolved = arena.evolve(
        wumpuses=["stalker", "tracker", "mob"], budget=600, use=f"{FEW},KeepState,ChangeState", **rules
    )
    for tree in evolved.trees:
        cuts = [cut.edit(name=f"cut{number}") for number, cut in enumerate(simpler(tree))]
        run = arena.tournament(wumpuses=[tree, *cuts], record=0, **rules)
        assert run.nodes.query("tree == 'best'").visits.min() > 0
        assert (run.summary.mean_turns[1:] > run.summary.mean_turns[0]).all()


def test_the_limits_hold_even_for_the_starting_trees():
    evolved = arena.evolve(**SMALL | {"wumpuses": ["tracker", "mob"]}, max_nodes=4, without="MoveToward")
    assert all(tree.size <= 4 and names(tree) <= set(FEW.split(",")) - {"MoveToward"} for tree in evolved.trees)


def test_a_hunter_evolves_to_last_longer():
    evolved = arena.evolve(
        **SMALL | {"wumpuses": "standard", "use": f"{FEW},MoveAway"}, hunters="still", as_hunter=True
    )
    assert (evolved.summary.verdict.iloc[-1], "MoveAway" in names(evolved.best)) == ("slower", True)
    assert " -H still -H " in evolved.command


def test_it_can_use_the_whole_catalogue():
    with local_arena(make_request(wumpuses="standard", maps="vault", teams="2v1"), Progress()) as local:
        words = prepare(local, local.task("wumpus"), 31)[2]
    assert BUILT_IN.keys() - words.kinds.keys() == {"Leave", *MOB_STATES}  # those are ChangeState by other names


def test_a_guard_keeps_its_eyes():
    evolved = arena.evolve(
        wumpuses="guard(range=2.5, angle=100)", maps="rooms", budget=20, games=100, use=FEW, max_turns=30
    )
    assert arena.read_tree(evolved.path / "best.yaml").eyes == {"range": 2.5, "angle": 100}


def test_users_nodes_are_used_within_their_ranges_and_one_that_raises_is_not(write):
    evolved = arena.evolve(
        **SMALL | {"use": "IsColocated,Grab,Search,Home,Crash", "budget": 80}, nodes=write("mine.py", NODES)
    )
    assert [node.call for node in evolved.best.nodes] == ["IsColocated", "Grab", "Home(0)"]


def test_ctrl_c_keeps_the_best_so_far(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Evolution, "_begin_era", interrupt)
    with pytest.raises(KeyboardInterrupt):
        arena.evolve(**SMALL | {"budget": 10**9}, out="out")
    assert pd.read_csv("out/sizes.csv").verdict.iloc[-1] == "faster"
    assert "MoveToward" in names(arena.read_tree("out/best.yaml"))


def test_an_assembled_tree_plays_as_its_file_does():
    request, rng = (
        make_request(wumpuses=["stalker", "mob"], hunters="coward", teams="2v2", fog=3, max_turns=50),
        Random(0),
    )
    with local_arena(request, Progress()) as local:
        task = local.task("wumpus")
        _, setup, words, trees = prepare(
            local,
            task,
            60,
            use=f"{FEW},KeepState,ChangeState,IsState,RandomMultiDecision,Bearing,InStateFor,Roam,SawRecently,Tour".split(
                ","
            ),
        )
        for _ in range(80):
            parent = rng.choice(trees[-5:] + trees[:2])
            trees.append(
                tree := with_states_in_use(Mutator(words, rng, parent, [1] * parent.size, parent.nodes).mutant())
            )
            assembler = setup.track.assembler
            quick, usual = task.play_all([assembler.team(tree), task.team([assembler.source(tree)])], range(1100))
            assert all(map(np.array_equal, quick, usual)), tree
        with pytest.raises(Unplayable, match="radius must be"):
            assembler.team(tree.replace(0, arena.NodeSpec("IsWithin(-1)", "Wait", "Grab")))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--use", "IsVisble,Grab"], "did you mean 'IsVisible'"),
        (["--use", "IsColocated,Search"], "without Grab"),
        (["--use", "IsColocated"], "no action"),
        (["--seconds", 0], "more than 0"),
        (["--budget", 1.5], "whole number"),
        (["--max-nodes", 0], "max_nodes must be"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(cli, arguments, cause):
    result = cli("evolve", "-w", "standard", *arguments, "--out", "out")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert cause in result.stderr
