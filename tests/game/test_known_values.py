"""The exact values in docs/rules.md."""

import numpy as np
import pytest

from arena.game.matchup import Outcome
from tests.game.harness import ENGINES, matchup

KNOWN = [
    ("standard", "random", {"grid": 4}, 1.0, 5.539184),
    ("standard", "random", {"grid": 8}, 1.0, 18.729921),
    ("standard", "random", {"grid": 16}, 0.999998, 71.137126),
    ("standard", "random", {"grid": 8, "max_turns": 20}, 0.673578, 12.567815),
    ("standard", "random", {"grid": 8, "hold": False}, 0.492063, 518.298028),
    ("standard", "still", {"grid": 8}, 1.0, 17.091186),
    *(("chaser", "still", {"grid": grid}, 1.0, 2 * grid / 3 + 1) for grid in (2, 7, 100)),
    ("chaser", "random", {"grid": 8}, 1.0, 6.535023),
    ("wanderer", "still", {"grid": 4, "start": ((0, 0), (3, 3))}, 1.0, 312 / 7 + 1),
]


@pytest.mark.parametrize(("wumpus", "hunter", "settings", "capture_rate", "mean_turns"), KNOWN)
def test_within_four_standard_errors(wumpus, hunter, settings, capture_rate, mean_turns):
    games = int(min(2e6, 5e7 / mean_turns))
    results = ENGINES["compiled"].play(matchup(wumpus, hunter, **settings), range(games))
    assert results.turns.mean() == pytest.approx(mean_turns, abs=4 * results.turns.std() / games**0.5)
    error = (capture_rate * (1 - capture_rate) / games) ** 0.5
    assert np.mean(results.outcomes == Outcome.CAPTURED) == pytest.approx(capture_rate, abs=4 * error + 1e-6)
