import json
import math
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.bench.changes import speed_ratio
from arena.entries import roster

QUICK = "bench", "--rounds", 2, "--grid", 6

RAISES = """
    from arena import ActionNode, ANY_STEP

    class Trip(ActionNode):
        def moves(self):
            return ANY_STEP + 0 * (1 // (self.me.turn - {turn}))

    def build(me, target):
        return Trip(me)
"""


def benchmark(*wumpuses, **settings):
    return arena.benchmark(wumpuses=wumpuses, **{"rounds": 2, "grids": 6} | settings)


def test_the_roster_is_timed_on_both_engines_by_default(cli):
    result = cli("bench", "--rounds", 2, "--max-turns", 20, "--out", "kept")
    table = pd.read_csv("kept/bench.csv")
    assert result.exit_code == 0
    assert "Compiled engine, against random, 16×16\n" in result.stdout
    assert table.groupby("wumpus")["engine"].apply(list).to_dict() == {
        name: ["compiled", "python"] for name in roster.wumpuses()
    }
    assert (table[["decisions_per_s", "turns_per_s"]] > 0).all(axis=None)
    assert table["p99_decision_ns"].notna().tolist() == (table["engine"] == "python").tolist()
    assert set(table.query("wumpus == 'chaser'")["nodes_per_decision"]) == {2}
    about = json.loads(Path("kept/bench.json").read_text())
    assert about["hardware"]["cpu"]
    assert about["versions"]["wumpus-arena"] == arena.__version__


def test_a_decision_costs_what_its_nodes_spend_and_a_copy_shows_no_difference(slow_tree):
    speeds = benchmark(slow_tree(), slow_tree("copy"), slow_tree("slower", 4000), slow_tree("faster", 500)).speeds
    assert speeds["engine"].tolist() == ["python"] * 4
    assert speeds["decisions_per_s"].tolist() == pytest.approx([1e6, 1e6, 250_000, 2e6])
    assert speeds["median_decision_ns"].tolist() == [1000, 1000, 4000, 500]
    assert speeds["verdict"].tolist() == ["baseline", "unclear", "slower", "faster"]


def test_a_node_with_state_of_its_own_shows_its_rare_slow_decision(write):
    entry = write(
        "planner.py",
        """
        import time
        from arena import ActionNode, STAY

        class Plan(ActionNode):
            asked = 0

            def moves(self):
                self.asked += 1
                assert self.asked == self.me.turn
                print("planning")
                time.pretend.spend(90_000 if self.asked % 20 == 0 else 100)
                return STAY

        def build(me, target):
            return Plan(me)
        """,
    )
    (row,) = benchmark(entry, max_turns=100).speeds.itertuples()
    assert (row.status, row.median_decision_ns, row.p99_decision_ns) == ("ok", 100, 90_000)


@pytest.mark.parametrize("turn", [1, 3])
def test_a_tree_that_raises_is_reported_and_is_no_baseline(cli, write, turn):
    result = cli(*QUICK, "-w", write("trip.py", RAISES.format(turn=turn)), "-w", "chaser", "--out", "kept")
    table = pd.read_csv("kept/bench.csv")
    assert "error: trip.py:5: Trip of trip raised ZeroDivisionError" in result.stdout
    assert table["verdict"].tolist() == ["error", "baseline"] * 2


def test_games_that_would_take_too_long_are_cut_short(cli, slow_tree):
    result = cli(*QUICK, "-w", slow_tree(cost=10**9), "-w", "chaser", "--engine", "python", "--max-turns", 100)
    assert "slow, python engine: games were limited to 16 turns" in result.stdout
    assert "chaser, python engine" not in result.stdout


@pytest.mark.parametrize(
    ("cost", "verdict", "status"), [(1000, "unclear", 0), (1050, "unclear", 0), (2000, "slower", 1), (500, "faster", 0)]
)
def test_comparing_with_an_earlier_benchmark(cli, slow_tree, cost, verdict, status):
    cli(*QUICK, "-w", slow_tree("=odd, name"), "--out", "before")
    later = *QUICK, "-w", slow_tree("=odd, name", cost), "--compare", "before"
    assert cli(*later, "--fail-if-slower", "--out", "after").exit_code == status
    assert cli(*later).exit_code == 0
    decisions = pd.read_csv("after/changes.csv").iloc[0]
    assert (decisions["ratio"], decisions["verdict"]) == (pytest.approx(1000 / cost), verdict)


def test_a_tree_that_no_longer_compiles_is_slower(write, slow_tree):
    benchmark(write("slow.yaml", "tree: Search"), out="before", engine="compiled")
    later = benchmark(slow_tree(cost=10**6), compare="before", engine="compiled")
    assert later.changes["verdict"].tolist() == ["slower", "slower"]


def test_a_new_error_is_a_regression(write, slow_tree):
    benchmark(slow_tree("trip"), out="before")
    assert benchmark(write("trip.py", RAISES.format(turn=1)), compare="before").has_regressed


def test_other_changes_since_the_earlier_benchmark_are_noted(cli):
    python = *QUICK, "-w", "chaser", "--engine", "python"
    cli(*python, "--out", "before")
    assert "fog was None and is now 2" in cli(*python, "--fog", 2, "--compare", "before").stderr


@pytest.mark.parametrize(
    ("speed", "margin", "machine", "verdict"),
    [
        pytest.param(0.5, 1.01, 1, "slower", id="the tree slowed"),
        pytest.param(0.5, 2, 1, "unclear", id="a noisy run"),
        pytest.param(0.5, 1.01, 0.5, "unclear", id="the machine slowed"),
        pytest.param(2, 1.01, 2, "unclear", id="the machine sped up"),
        pytest.param(1, 1.01, 2, "unclear", id="only the yardstick sped up"),
        pytest.param(0.2, 1.01, 0.5, "slower", id="both slowed"),
    ],
)
def test_noise_is_no_slowdown(speed, margin, machine, verdict):
    def row(value, yardstick):
        return {"x": value, "x_low": value / margin, "x_high": value * margin, "yardstick_per_s": yardstick}

    found = speed_ratio(row(speed, machine) | {"status": "ok"}, row(1, 1) | {"status": "ok"}, "x", tolerance=10)
    assert found.verdict == verdict
    assert math.isclose(found.ratio, speed)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "before"], "never overwritten"),
        (["--out", "before/bench.csv/below"], "can't write in this folder"),
        (["--compare", "missing"], "not a folder from `arena bench --out`"),
        (["--compare", "damaged"], "damaged: the benchmark's files are damaged"),
        (["--compare", "before", "-H", "still"], "nothing to compare"),
        (["--fail-if-slower"], "needs --compare"),
        (["--engine", "pyton"], "did you mean 'python'"),
        (["--tolerance", "100"], "tolerance must be a number from 0 to 99"),
        (["-w", "standrad"], "did you mean 'standard'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_timed(cli, write, clock, arguments, message):
    cli(*QUICK, "-w", "chaser", "--engine", "python", "--out", "before")
    write("damaged/bench.json", "{}")
    write("damaged/bench.csv", "wumpus\nchaser")
    kept, then = Path("before/bench.csv").read_bytes(), clock.now
    result = cli(*QUICK, "-w", "chaser", *arguments)
    assert (result.exit_code, clock.now, Path("before/bench.csv").read_bytes()) == (2, then, kept)
    assert message in result.stderr


def test_a_folders_broken_files_are_left_out_and_its_prints_discarded(write, cli):
    write("class/ann.py", RAISES.format(turn=0).replace("return ANY", "print('noise'); return ANY"))
    write("class/bob.yaml", "tree: Search")
    write("class/cy.py", "import os\nos._exit(1)")
    flags = *QUICK, "-w", "class", "--engine", "python", "--max-turns", 9
    result = cli(*flags, "--out", "before")
    assert result.exit_code == 0 and "noise" not in result.output
    assert "cy is left out: class/cy.py: while loading, it crashed" in result.stderr
    assert pd.read_csv("before/bench.csv")["wumpus"].tolist() == ["ann", "bob"]
    write("class/bob.yaml", "tree: Serch")
    assert cli(*flags, "--compare", "before", "--tolerance", 99, "--fail-if-slower").exit_code == 1


def test_a_setting_that_would_be_ignored_is_refused():
    with pytest.raises(arena.InputError, match="unknown setting 'workers'"):
        arena.benchmark(workers=2)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["bench", "-w", "trip.py"], 1),
        (["bench", "-w", "chaser", "-w", "standard", "-H", "trip.py"], 1),
        (["bench", "-w", "trip.py", "-w", "chaser"], 0),
        (["profile", "trip.py"], 1),
        (["profile", "chaser", "-H", "trip.py"], 1),
        (["profile", "trip.py", "--max-turns", 1], 0),
    ],
)
def test_the_status_is_1_if_every_game_ends_in_an_error(cli, write, arguments, status):
    write("trip.py", RAISES.format(turn=2))
    assert cli(*arguments, "--rounds", 2, "--start", "0,0 9,9").exit_code == status
