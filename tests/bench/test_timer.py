import numpy as np
import pytest

from arena.bench.timer import REPEATS, SLICE, Timer, Timing, quickest, rate
from arena.errors import InputError


def sample(units, *laps):
    return Timing(units, np.array(laps))


def test_each_part_counts_at_its_quickest():
    assert quickest([sample(3, 5, 900, 7), sample(3, 800, 6, 7)]).laps.tolist() == [5, 6, 7]


def test_repeats_that_did_other_work_are_not_mixed_in():
    first = Timing(1, np.array([5, 6]), np.array([0, 1]))
    others = Timing(1, np.array([1, 1]), np.array([0, 2])), Timing(2, np.array([1]), np.array([0, 1]))
    assert quickest([first, *others]).laps.tolist() == [5, 6]


def test_a_rate_is_all_units_over_all_time_less_the_timer():
    assert rate([sample(1, 150), sample(2, 150, 350)], lap_cost=50).value == pytest.approx(3 / 500e-9)


def test_intervals_cover_the_true_rate():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        units = chance.integers(500, 1500, 10)
        found = rate([sample(count, count * chance.gamma(25, 1000 / 25)) for count in units])
        covered += found.low < 1e6 < found.high
    assert 920 < covered < 975


def test_a_slice_is_sized_without_its_warm_up():
    now, warm_up = [0], [10**10]

    def work(size):
        now[0] += size * 1000 + (warm_up.pop() if warm_up else 0)
        return size * 4

    assert Timer(clock=lambda: now[0], waited=lambda: 0).fill_slice(work) == (SLICE // 1000, 250)


def test_time_without_a_core_is_left_out():
    timer = Timer(clock=iter([100, 1100]).__next__, waited=iter([50, 650]).__next__)
    assert timer.time(lambda: 1).laps.tolist() == [400]


def test_probes_take_turns_in_changing_order():
    calls = []
    probes = [lambda round_, name=name: calls.append((name, round_)) or sample(1, 1) for name in "abc"]
    timings = Timer(rounds=4).interleave(probes, lambda _: None)
    passes = [calls[start : start + 3] for start in range(0, len(calls), 3)]
    assert [sorted(each) for each in passes] == [[(n, r) for n in "abc"] for r in range(4) for _ in range(REPEATS)]
    assert len({tuple(name for name, _ in each) for each in passes}) > 2
    assert [len(timings[probe]) for probe in probes] == [4, 4, 4]


def test_one_round_gives_no_interval():
    with pytest.raises(InputError, match="rounds must be a whole number from 2"):
        Timer(rounds=1)
