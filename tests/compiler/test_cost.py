"""Compiling is skipped where it would not pay, and shared among the cores where it would."""

import time

from arena.game.compiled import ahead, cache
from arena.runner.schedule import worth_compiling
from tests.compiler.entries import action
from tests.game.harness import matchup


def test_a_users_node_is_compiled_only_if_its_games_repay_that():
    matchups = {"own": matchup(action("return self.me.x % 16")), "built in": matchup("standard")}
    assert worth_compiling(matchups, games=10) == {"built in"}
    assert worth_compiling(matchups, games=1000) == {"own", "built in"}


def test_the_games_of_all_its_matchups_count():
    played = matchup(action("return self.me.x % 16"))
    assert len(worth_compiling(dict.fromkeys(range(100), played), games=10)) == 100


def test_a_helper_process_fills_the_cache(monkeypatch):
    played = matchup(action(f"return (self.me.x + {time.time_ns() % 10**12}) % 16"))
    (loop,) = played.contenders[0].blueprint.loops
    monkeypatch.setattr(ahead, "SECONDS_TO_START", 0.01)
    monkeypatch.setattr(ahead, "is_cached", lambda code: code != loop.source)
    with ahead.compiling_ahead([played], cores=2):
        deadline = time.monotonic() + 60
        while not cache.is_cached(loop.source) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert cache.is_cached(loop.source)
