"""Matchups and trees for the engines to play."""

import itertools
import json
import time
from pathlib import Path

from arena.game.compiled import engine as compiled_engine
from arena.game.plain import engine as python_engine
from arena.runner.lineup import Lineup
from arena.settings.request import make_request

COMPILED, PYTHON = compiled_engine, python_engine
CHUNK = 1 << 17

DECISIONS = (
    "IsVisible", "IsVisible({n})", "IsColocated", "IsWithin({n})", "DistanceDecision({n})", "Every({n})",
    "SawRecently({n})", "AtLastSeen", "AllyIsCloser", "AtWall", "RandomDecision(0.{n})",
)  # fmt: skip
HUNTER_ACTIONS = (
    "Search", "MoveToward", "MoveAway", "Wait", "Step('east')", "Patrol('NNEESSWW')", "MoveToLastSeen", "MoveToCentre",
    "CutOff", "Hide", "FollowWall", "Sweep",
)  # fmt: skip
WUMPUS_ACTIONS = (*HUNTER_ACTIONS, "Grab", "Grab", "Grab")


def matchups(**settings):
    """By key. Entries are loaded from their files, as a tournament loads them."""
    lineup = Lineup(make_request(**settings))
    return {key: lineup.matchup(key) for key in lineup.manifest.matchups}


def matchup(wumpus="standard", hunter="random", **settings):
    (only,) = matchups(wumpuses=wumpus, hunters=hunter, **settings).values()
    assert only.is_compiled
    return only


class Workload:
    """About `turns` turns of a matchup, in chunks of a tournament's size. Making one warms the engine up."""

    def __init__(self, matchup, turns, engine=COMPILED):
        self.matchup, self.engine = matchup, engine
        self.games = max(1, round(turns / engine.play(matchup, range(64)).turns.mean()))

    def turns_per_s(self):
        self._play()
        return self.turns / self.cpu_seconds

    def decisions_per_s(self):
        self._play()
        return self.decisions / self.cpu_seconds

    def _play(self):
        compiled_engine.dealt.cache_clear()
        games, began = range(self.games), time.process_time()
        played = [self.engine.play(self.matchup, games[first : first + CHUNK]) for first in games[::CHUNK]]
        self.cpu_seconds = time.process_time() - began
        roots = [0, *itertools.accumulate(len(tree.blueprint.outline) for tree in self.matchup.contenders[:-1])]
        self.turns = sum(int(results.turns.sum()) for results in played)
        self.decisions = sum(int(results.visits[roots].sum()) for results in played)


def random_tree(chance, size, actions, decisions=DECISIONS):
    """A tree of exactly `size` built-in nodes. No tree has two."""
    if size == 1:
        return chance.choice(actions)
    while True:
        count = chance.choice([2] * 8 + [3, 5])
        cuts = sorted(chance.choices(range(size), k=count - 1))
        sizes = [end - start for start, end in itertools.pairwise([0, *cuts, size - 1])]
        if not {0, 2} & set(sizes):
            break
    children = [random_tree(chance, each, actions, decisions) for each in sizes]
    if count == 2:
        return {"if": chance.choice(decisions).format(n=chance.randint(2, 8)), "then": children[0], "else": children[1]}
    return {"choose": children} if count == 3 else {"switch": "Bearing", "cases": children}


def tree_file(name, tree):
    Path(f"{name}.json").write_text(json.dumps({"tree": tree}))
    return f"{name}.json"
