import numpy as np
import pytest

from arena.solver import backward, losses, phases, policy
from arena.solver import duel as duel_module
from tests.solver import naive
from tests.solver.helpers import NODES, duel, hunting

TREES = {
    "moody": """
        states: {calm: Search, scared: {if: Every(2), then: Wait, else: MoveAway}}
        tree:
          if: IsState("scared")
          then: {choose: [KeepState, ChangeState("calm"), Wait], weights: [5, 2, 1]}
          else: {if: IsVisible, then: ChangeState("scared"), else: KeepState}
    """,
    "fumbler": "tree: {choose: [Grab, MoveToward, Search, Wait], weights: [3, 2, 1, 0]}",
    "compass": "tree: {switch: Bearing, cases: [MoveToward, Search, Sweep, Hide, {choose: [Grab, Search]}]}",
    "squares": hunting("{if: OnASquareTurn, then: MoveToward, else: Search}"),
    "dancer": "tree: {if: InStep, then: MoveAway, else: Search}",
    "lurker": hunting("{if: Every(2), then: Wait, else: MoveToCentre}"),
    "late": hunting("{if: Before(400), then: Wait, else: Search}"),
    "tiring": "tree: {if: Before(300), then: MoveAway, else: Search}",
    "gambler": """
        states: {undecided: Wait, bold: Wait, shy: MoveAway}
        tree: {if: IsState("undecided"), then: {choose: [ChangeState("bold"), ChangeState("shy")]}, else: KeepState}
    """,
}


@pytest.fixture
def solve(write):
    def solve(*names, **settings):
        entries = (write(f"{name}.yaml", TREES[name]) if name in TREES else name for name in names)
        return duel(*entries, **{"grid": 3, "max_turns": 40} | settings, nodes=write("nodes.py", NODES))

    return solve


def assert_as_naive(solved, period=None):
    expected, found = naive.solve(solved, period), solved.losses
    for name in "mean_turns", "best_mean_turns", "capture_times", "values", "best_values":
        np.testing.assert_allclose(getattr(solved, name), getattr(expected, name), rtol=0, atol=1e-8, err_msg=name)
    close = {"rel": 0, "abs": 1e-7}
    assert found.leaves.turns_lost.tolist() == pytest.approx(
        [expected.lost_by_leaf[n] for n in found.leaves.node], **close
    )
    assert found.leaves.turns_lost.sum() == pytest.approx(solved.turns_lost, **close)
    assert found.leaves.visits.sum() == pytest.approx(solved.mean_turns, **close)
    assert found.by_wumpus_cell == pytest.approx(expected.lost.sum(axis=(2, 3)), **close)
    assert found.by_hunter_cell == pytest.approx(expected.lost.sum(axis=(0, 1)), **close)
    wx, wy, hx, hy = np.indices(expected.lost.shape)
    by_offset, edge = np.zeros_like(found.by_offset), solved.key.grid - 1
    np.add.at(by_offset, (hx - wx + edge, hy - wy + edge), expected.lost)
    assert found.by_offset == pytest.approx(by_offset, **close)
    worst = expected.lost[*found.positions[list(losses.COORDINATES)].to_numpy().T]
    assert found.positions.turns_lost.to_numpy() == pytest.approx(worst, **close)
    assert worst == pytest.approx(np.sort(expected.lost, axis=None)[::-1][: len(worst)], rel=1e-6, abs=1e-7)


@pytest.mark.parametrize(
    ("wumpus", "hunter", "settings", "period"),
    [
        ("standard", "coward", {"grid": 5, "max_turns": 12}, 1),
        ("stalker(leash=1)", "moody", {}, 2),
        ("stalker(leash=1)", "moody", {"hold": False, "start": "2,0 2,0"}, 2),
        ("fumbler", "hider", {}, 1),
        ("blocker", "patrol(route='EE.SWN')", {}, 6),
        ("compass", "coward", {"fog": 2, "grid": 4}, 1),
        ("squares", "dancer", {}, None),
    ],
)
def test_every_answer_is_the_naive_one(solve, wumpus, hunter, settings, period):
    assert_as_naive(solve(wumpus, hunter, **settings), period)


LONG = [
    pytest.param("standard", "random", {"hold": False}, 1, id="half never meet"),
    pytest.param("lurker", "wall_follower", {}, 2, id="circles for ever"),
    pytest.param("ambusher", "patrol(route='EW.')", {}, 3, id="a patrol out of sight"),
    pytest.param("wanderer", "coward(slip=0)", {}, 1, id="even the best never catches it"),
    pytest.param("standard", "gambler", {"grid": 2}, 1, id="luck decides if it can be caught"),
    pytest.param("late", "tiring", {"grid": 2}, None, id="both change their ways late"),
]


@pytest.mark.parametrize(("wumpus", "hunter", "settings", "period"), LONG)
def test_passing_over_cycles_changes_nothing(solve, wumpus, hunter, settings, period):
    assert_as_naive(solve(wumpus, hunter, max_turns=901, **settings), period)


@pytest.mark.parametrize(
    ("wumpus", "hunter", "period"),
    [("stalker", "moody", 2), ("lurker", "patrol(route='EW.')", 6), ("late", "tiring", None)],
)
def test_scant_memory_and_short_horizons_change_nothing(solve, monkeypatch, wumpus, hunter, period):
    for module in backward, losses, policy:
        monkeypatch.setattr(module, "CACHE_BYTES", 20_000 if module is policy else 0)
    monkeypatch.setattr(duel_module, "FIRST_HORIZON", 2)
    monkeypatch.setattr(phases, "BATCH", 50)
    assert_as_naive(solve(wumpus, hunter, grid=2, max_turns=501), period)


@pytest.mark.parametrize(
    ("wumpus", "hunter", "settings"),
    [
        ("standard", "random", {}),
        ("standard", "random", {"hold": False}),
        ("ambusher", "patrol(route='EW.')", {}),
        ("wanderer", "coward(slip=0)", {}),
        ("squares", "dancer", {}),
    ],
)
def test_ten_million_turns_are_not_all_worked(solve, monkeypatch, wumpus, hunter, settings):
    short, moves, move = solve(wumpus, hunter, max_turns=2000, **settings), [], policy.Policy.move

    def counted_move(*arguments, **keywords):
        moves.append(None)
        assert len(moves) < 20_000
        return move(*arguments, **keywords)

    monkeypatch.setattr(policy.Policy, "move", counted_move)
    long = solve(wumpus, hunter, max_turns=10**7, **settings)
    assert long.capture_rate == pytest.approx(short.capture_rate, abs=1e-12)
    assert long.mean_turns == pytest.approx(short.mean_turns + (1 - short.capture_rate) * (10**7 - 2000), rel=1e-10)
    assert long.losses.leaves.turns_lost.sum() == pytest.approx(long.turns_lost, rel=1e-9, abs=1e-6)


def test_the_costliest_position_names_its_leaf_and_the_better_move(write):
    wumpus = write("detour.yaml", hunting("{if: Every(2), then: MoveToward, else: Wait}"))
    found = duel(wumpus, "still", start="1,0 1,1").losses
    assert found.positions.to_dict("records") == [
        {"wumpus_x": 1, "wumpus_y": 0, "hunter_x": 1, "hunter_y": 1}
        | {"visits": 2, "turns_lost": 1, "node": 4, "best_move": "south"}
    ]
    assert found.leaves.to_numpy().tolist() == [[4, "Wait", 1, 1], [1, "Grab", 1, 0], [3, "MoveToward", 1, 0]]
