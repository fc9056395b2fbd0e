import numpy as np
import pytest

from arena.bench.compiled_decisions import FilledTile
from arena.bench.positions import survey
from arena.game.compiled.engine import Table
from arena.game.compiled.tile import LANES
from arena.runner.lineup import Lineup
from arena.settings.request import make_request

EVERY_THIRD_TURN = "tree: {if: Every(3), then: Search, else: {if: IsColocated, then: Grab, else: MoveToward}}"
IN_FOG = "tree: {if: IsKnown, then: {if: IsColocated, then: Grab, else: MoveToward}, else: Search}"


def walked_visits(table, positions, tree):
    """Walk each position once. The last tile is filled up with the first position, which is then taken off."""

    def visits(chosen):
        tile = FilledTile(table, chosen)
        assert tile.decide(2) == 2 * LANES
        return tile.visits[table.first_steps[tree] + table.trees[tree].counted_at] / 2

    spare = -len(positions) % LANES
    filled = np.concatenate([positions, positions[:1].repeat(spare)]).reshape(-1, LANES)
    return sum(map(visits, filled)) - visits(positions[:1].repeat(LANES)) * spare / LANES


@pytest.mark.parametrize(
    "settings",
    [
        pytest.param({"wumpuses": "standard"}, id="cells"),
        pytest.param({"wumpuses": "turn.yaml"}, id="turn"),
        pytest.param({"wumpuses": "tracker"}, id="sighting"),
        pytest.param({"wumpuses": "stalker"}, id="state"),
        pytest.param({"wumpuses": "fog.yaml", "fog": 3}, id="fog"),
        pytest.param({"wumpuses": "driver+blocker", "teams": "3v2"}, id="ally"),
    ],
)
def test_positions_take_the_paths_that_they_took_in_their_games(write, clock, settings):
    write("turn.yaml", EVERY_THIRD_TURN)
    write("fog.yaml", IN_FOG)
    lineup = Lineup(make_request(**settings))
    matchup = lineup.matchup(lineup.manifest.matchups[0])
    found, table = survey(matchup, clock), Table(matchup, range(1), np.zeros(1, bool))
    trees = range(len(matchup.wumpus_trees))
    walked = [walked_visits(table, found.positions[found.positions["tree"] == tree], tree) for tree in trees]
    assert np.concatenate(walked).tolist() == found.visits.tolist()
    assert found.visits.all()
