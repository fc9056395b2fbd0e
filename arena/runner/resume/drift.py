"""Finds entries that no longer play as they did, by replaying stored games: Python can read any file."""

from collections.abc import Iterator

import numpy as np

from arena.game.matchup import ROLES, MatchupKey, Results
from arena.runner.pipeline import Pipeline
from arena.runner.resume.remainder import Remainder
from arena.store.block_file import BlockFile
from arena.store.blocks import Block

FEWEST_REPLAYS, MOST_COMPILED_REPLAYS, MOST_PYTHON_REPLAYS = 8, 1024, 32
"""Of each matchup. Between those limits, a tenth of the stored games are replayed."""


def drifted_entries(remainder: Remainder, pipeline: Pipeline) -> list[tuple[str, str]]:
    """By role and name."""
    repeats = dict(_replays(remainder, pipeline))
    sound = {_side(role, key) for key in repeats if repeats[key] for role in ROLES}
    blamed = set()
    for key in (key for key in repeats if not repeats[key]):
        roles = {role for role, tree in remainder.manifest.trees(key) if tree.runs_code}
        # One that repeats its games against another opponent is cleared, unless that would clear both.
        suspects = {role for role in roles if _side(role, key) not in sound}
        blamed |= {(role, getattr(key, role)) for role in suspects or roles}
    return sorted(blamed)


def _side(role: str, key: MatchupKey) -> MatchupKey:
    return key._replace(hunter="") if role == "wumpus" else key._replace(wumpus="")


def _replays(remainder: Remainder, pipeline: Pipeline) -> Iterator[tuple[MatchupKey, bool]]:
    """For each stored matchup that runs users' code, whether its first games come out the same."""
    manifest, stopped = remainder.manifest, remainder.forfeits()
    files = [file for file in remainder.kept if file.games == remainder.kept[0].games]
    keys = [
        key
        for key, stored in manifest.stored_keys.items()
        if any(tree.runs_code for _, tree in manifest.trees(key))
        and any(stored in file.keys for file in files)
        and not stopped.involves(key)
    ]
    if keys:
        block = Block(manifest, files[0].games, [BlockFile(file.paths[0]) for file in files])
        games, schedule = block.games[: max(FEWEST_REPLAYS, remainder.reached // 10)], pipeline.schedule
        most = {key: MOST_COMPILED_REPLAYS if schedule.is_compiled[key] else MOST_PYTHON_REPLAYS for key in keys}
        jobs = [schedule.trial(key, games[: most[key]]) for key in keys]
        for key, then, now in zip(keys, block.read(keys), pipeline.results(jobs), strict=True):
            if not pipeline.forfeits.involves(key):
                yield key, _begins_with(then, now)


def _begins_with(whole: Results, start: Results) -> bool:
    return all(np.array_equal(then[: len(now)], now) for then, now in zip(_ends(whole), _ends(start), strict=True))


def _ends(results: Results) -> tuple[np.ndarray, ...]:
    return results.turns, results.outcomes, *results.captures()
