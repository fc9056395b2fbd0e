import pytest

import arena

QUICK = ("--games", 2, "--max-turns", 5, "--engine", "python", "--workers", 1, "--out", "run")


@pytest.mark.parametrize(
    "arguments, flag",
    [
        ("tournament --seed 1 --seed=2", "--seed"),
        ("tournament --hold --no-hold", "--hold/--no-hold"),
        ("solve --fog 1 --fog 2", "--fog"),
        ("replay run --game 1 --game 2", "--game"),
        ("mob --enemies 1 --enemies 2", "--enemies"),
    ],
)
def test_a_flag_that_takes_one_value_is_refused_twice(cli, arguments, flag):
    result = cli(*arguments.split())
    assert (result.exit_code, result.stderr) == (2, f"error: {flag} is given 2 times; give it once\n")


def test_none_lifts_a_configs_fog_and_a_part_of_a_name_selects(cli):
    cli("tournament", "contest", "-w", "smell(1..2)", "-H", "still", "--fog", "none", "--baseline", "2", *QUICK)
    run = arena.load("run")
    assert (run.folder.manifest.settings.fog, run.folder.manifest.settings.baseline) == (None, "smell(2)")
    assert set(run.replay(0, "(2", "st")["wumpus"]) == {"smell(2)"}
    assert "smell(1)" in cli("replay", "run", "--game", 0, "-w", "1").stdout
    assert "'sm' is part of 2 names" in cli("export", "run", "games", "games.csv", "-w", "sm").stderr
