"""Games written out in full. If one changes and its trees have not, RULES_VERSION must go up."""

from pathlib import Path

import pytest

from arena.game.rules import RULES_VERSION
from tests.game.harness import ENGINES, endings, matchup, rows

PLAYTHROUGHS = {
    "One against one": ("standard", "random", {"grid": 6}),
    "Without hold": ("standard", "random", {"grid": 4, "hold": False, "max_turns": 6}),
    "States, sightings and draws": ("stalker+tracker", "coward+hider", {"grid": 6, "teams": (2, 2), "seed": 7}),
    "In fog": ("chaser", "random", {"grid": 7, "fog": 2, "seed": 2**40, "max_turns": 12}),
}


def playthroughs(engine):
    for title, (wumpus, hunter, settings) in PLAYTHROUGHS.items():
        results = engine.play(matchup(wumpus, hunter, **settings), range(17, 18), record=True)
        yield f"# {title}: game 17 of {wumpus} against {hunter}, {settings}"
        for _, turn, role, agent, target, x, y, action, node, to_x, to_y, caught, state in rows(results):
            notes = [f"target {target}", f"node {node}" * (node is not None), state, "CAUGHT" * caught]
            yield f"{turn:3} {role} {agent}  {x},{y} -> {to_x},{to_y}  {action:14} {', '.join(filter(None, notes))}"
        ((outcome, turns, _),) = endings(results)
        yield f"{outcome} on turn {turns}"


@pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
def test_seeds_keep_their_games(engine):
    golden = Path(__file__).with_name(f"golden_rules_{RULES_VERSION}.txt")
    assert list(playthroughs(engine)) == golden.read_text(encoding="utf-8").splitlines()
