"""The Python engine, stepped from outside and watched."""

import pytest

from arena import EAST, GRAB, LEAVE
from arena.game.matchup import Outcome
from arena.game.plain.engine import Match, Recorder, play
from arena.game.plain.visitor import Visitor
from tests.game.harness import matchup


def test_stepping_plays_the_game_that_playing_does():
    played, recorder = matchup("stalker", "coward", teams=(2, 2), fog=2), Recorder()
    with Match(played, range(9), recorder).started(7) as game:
        while game.outcome is None:
            game.step()
    expected = play(played, range(7, 8), record=True)
    assert (game.outcome, game.turn) == (expected.outcomes[0], expected.turns[0])
    assert recorder.log().latest.tolist() == expected.log.latest.tolist()


def test_an_outside_agent_moves_a_character_by_the_rules():
    with Match(matchup("wanderer", "still", start=((0, 0), (3, 0))), range(1)).started(0) as game:
        with pytest.raises(ValueError, match="only a hunter can leave"):
            game.step(LEAVE)
        while game.outcome is None:
            me, target = game.mover.me, game.mover.target
            game.step(None if game.mover.is_hunter else EAST if me.x < target.x else GRAB)
    assert (game.outcome, game.turn) == (Outcome.CAPTURED, 4)


def test_a_visitor_is_told_of_every_node_and_of_the_fog():
    class Notes(Visitor, list):
        def visit(self, piece, place):
            self.append(repr(place.node))

        def fogged(self, piece, place):
            self.append("fog")

        def __bool__(self):
            return True

    Match(matchup("chaser", "still", max_turns=1, fog=1, start=((0, 0), (3, 3))), range(1), notes := Notes()).play()
    assert notes == ["IsColocated", "fog", "MoveToward", "fog", "Wait"]
