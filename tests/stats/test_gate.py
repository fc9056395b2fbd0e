import pytest

import arena
from arena.errors import InputError

# Exactly 67.36% of these games are captured, in a mean of 12.57 turns.
PLAY = "tournament", "-w", "standard", "--grid", 8, "--max-turns", 20, "--record", 0
RAISES = """
    from arena import ActionNode

    class Boom(ActionNode):
        def moves(self):
            raise ValueError("no way")

    def build(me, target):
        return Boom(me)
"""


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--expect capture_rate=0.60..0.70", 0, "passed: every matchup's capture_rate is inside 0.6..0.7"),
        ("--expect mean_turns=..13 --expect exit_rate=0..0.01 --expect capture_rate=.5..", 0, "passed"),
        ("--expect capture_rate=0.50..0.60", 1, "failed: standard against random, 8×8: capture_rate is 0.6"),
        ("--expect capture_rate=0.70..0.90", 1, "which is not inside 0.7..0.9\n"),
        ("--expect capture_rate=0.60..0.70 --games 100", 1, "more games would narrow the interval"),
        ("--expect capture_rate=0.60..0.70 -w chaser", 1, "failed: chaser against"),
        ("--expect capture_rate=0.60..0.70 --expect mean_turns=13..", 1, "mean_turns is 12."),
    ],
)
def test_every_matchups_whole_interval_must_be_inside(flags, status, words, cli):
    result = cli(*PLAY, *flags.split(), "--out", "run")
    assert result.exit_code == status and words in result.stderr
    assert not arena.load("run").summary["partial"].any()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("capture_rate=0.5", "a figure and a range"),
        ("capture_rate=..", "a figure and a range"),
        ("capture_rate=0...6", "a figure and a range"),
        ("capture_rate=50%..60%", "a figure and a range"),
        ("capture_rate=50..60", "from 0 to 1"),
        ("mean_turns=nan..5", "at least 0"),
        ("capture_rate=0.6..0.5", "a lower end, and then a higher"),
        ("capture_rat=0.5..0.6", "did you mean 'capture_rate'"),
    ],
)
def test_a_bad_expectation_is_refused_before_play(text, message):
    with pytest.raises(InputError, match=message):
        arena.tournament(expect=text)


def test_a_config_and_a_keyword_can_expect(write, cli):
    config = write("gate.yaml", "wumpuses: chaser\ngames: 500\nexpect: [capture_rate=0.1..0.2]")
    assert cli("tournament", config).exit_code == 1
    with pytest.raises(AssertionError, match=r"not inside 0\.1\.\.0\.2"):
        arena.tournament(config)
    assert arena.tournament(config, expect={"capture_rate": (0.9, 1)}).summary["captured"].item() == 500


def test_errors_fail_the_command_if_no_game_was_sound_or_something_is_expected(write, cli):
    broken = write("broken.py", RAISES)
    for side in "-w", "-H":
        result = cli("tournament", side, broken, "--games", 3, "--start", "0,0 9,9")
        assert result.exit_code == 1 and "failed: every game ended in an error" in result.stderr
    result = cli("tournament", "-w", broken, "-w", "chaser", "--games", 3, "--expect", "capture_rate=0..1")
    assert result.exit_code == 1 and "failed: broken: error in 3 games" in result.stderr
