"""What each variant of a sweep costs, beyond its games."""

from functools import partial

import pytest

import arena
from tests.benchmarks.measure import seconds


def timed(function, entry, games):
    return seconds(lambda: function(wumpuses=entry, games=games))


@pytest.mark.all_cores
@pytest.mark.parametrize(("reference", "at_most"), [("tournament", 1.5), ("evaluate", None)])
def test_evaluate_a_sweep(side_by_side, record, scaled, reference, at_most):
    # Every variant sees across the whole grid, so both sides play as many turns.
    variants = scaled(500)
    arena.tournament(wumpuses="short_sighted(sight=16..17)", games=10)
    sweep = partial(timed, arena.evaluate, f"short_sighted(sight=16..{15 + variants})", 1000)
    one = partial(timed, getattr(arena, reference), "short_sighted(sight=16)", variants * 1000)
    name, of = "500 variants × 1,000 games, time: arena.evaluate", f"one tree × 500,000 by arena.{reference}"
    record(name, side_by_side(sweep, one, 3), at_most=at_most, of=of)
