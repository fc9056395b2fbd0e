import pytest

from arena.views.terminal.standings import print_standings
from tests.views.runs import play


@pytest.mark.parametrize(
    ("record", "sentence"),
    [
        (0, "No turns were kept"),
        (1, "Turns were kept for the first 1 of each matchup's 3 games."),
        (100, "Turns were kept for every game."),
    ],
)
def test_it_says_which_turns_were_kept(record, sentence, capsys):
    print_standings(play("chaser", games=3, record=record).reports)
    assert sentence in capsys.readouterr().out
