"""Random trees: the compiled engine's games follow the solver's distribution, and none beats the best possible."""

import json
import random

import numpy as np
import pytest

from arena.board.board import Board
from arena.game.compiled import engine
from arena.game.matchup import Matchup, Outcome
from arena.game.rules import Rules
from tests.solver.helpers import duel

GAMES = 40_000
DECISIONS = ["IsVisible", "IsWithin(2)", "RandomDecision(0.3)", "Every(3)", "AtWall"]
ACTIONS = ["Search", "Search", "MoveToward", "MoveAway", "Wait", 'Patrol("NES.W")']
STATE_DECISIONS = [*DECISIONS, 'IsState("a")']
STATE_CHANGES = ['ChangeState("a")', 'ChangeState("b")', "KeepState"]


def random_node(rng, decisions, leaves, depth):
    def below():
        return random_node(rng, decisions, leaves, depth - 1)

    if depth == 0 or rng.random() < 0.15:
        return rng.choice(leaves)
    if rng.random() < 0.2:
        return {"choose": [below(), below(), below()], "weights": [rng.randint(1, 9) for _ in range(3)]}
    return {"if": rng.choice(decisions), "then": below(), "else": below()}


def random_tree(rng, is_wumpus):
    def acting(depth):
        node = random_node(rng, DECISIONS, ACTIONS, depth)
        if not is_wumpus:
            return node
        return {"if": "IsColocated", "then": random_node(rng, DECISIONS, ["Grab", "Grab", "Search"], 1), "else": node}

    if rng.random() < 0.6:
        return {"tree": acting(3)}
    return {"states": {"a": acting(2), "b": acting(1)}, "tree": random_node(rng, STATE_DECISIONS, STATE_CHANGES, 2)}


@pytest.mark.parametrize("seed", range(30))
def test_games_agree_with_the_solver_and_no_tree_beats_the_best(write, seed):
    rng = random.Random(seed)
    grid, max_turns = rng.randint(2, 6), rng.choice([7, 40, 150])
    start = tuple((rng.randrange(grid), rng.randrange(grid)) for _ in "wh") if seed % 5 == 0 else None
    rules = {"max_turns": max_turns, "hold": seed % 3 > 0, "fog": 1 if seed % 4 == 0 else None, "start": start}
    trees = (write(f"{side}.json", json.dumps(random_tree(rng, side == "wumpus"))) for side in ("wumpus", "hunter"))
    solved = duel(*trees, grid, **rules)
    games = engine.play(
        Matchup((solved.wumpus,), (solved.hunter,), Board.open(grid), 1, 1, seed, Rules(**rules)), range(GAMES)
    )

    captures = np.bincount(games.turns[games.outcomes == Outcome.CAPTURED], minlength=max_turns + 1)[1:]
    # By the Dvoretzky-Kiefer-Wolfowitz inequality, a true distribution fails this once in a million times.
    assert abs(captures.cumsum() / GAMES - solved.capture_times.cumsum()).max() < np.sqrt(np.log(2e6) / (2 * GAMES))
    assert not captures[solved.capture_times == 0].any()
    assert games.turns.mean() == pytest.approx(solved.mean_turns, abs=5 * games.turns.std() / GAMES**0.5 + 1e-3)

    assert solved.best_mean_turns <= solved.mean_turns
    assert (solved.best_values <= solved.values + 1e-9).all()
    assert solved.losses.leaves.turns_lost.sum() == pytest.approx(solved.turns_lost, abs=1e-8)
