"""Whether a tree beats a rival. They play the same games, and a loser is dropped as soon as that is plain."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from random import Random

import numpy as np

from arena.entries.tree_spec import TreeSpec
from arena.search.assembly import Assembler
from arena.search.task import GameScores, Task
from arena.search.trimming import trimmed
from arena.search.vocabulary import CHANGE, KEEP, name_of

PRICE = 0.0005
"""The share of the mean turns that a node must gain, to be worth reading."""
RUNG_GROWTH = 4
FEWEST_RUNGS = 8
"""No trial has fewer games than so many first rungs."""
HOPELESS = 2.5
"""A tree that does this many times worse than the best in its first games is dropped."""
HOPE = 0.03
Niche = tuple[str, bool]


class Trial:
    """A tree, and how it did in some games."""

    def __init__(self, tree: TreeSpec, games: range, scores: GameScores, sign: int) -> None:
        self.tree, self.games, self.turns, self.visits = tree, games, scores.turns, scores.visits.tolist()
        self.means: list[float] = self.turns.mean(axis=1).tolist()
        self.mean = sum(self.means) / len(self.means)
        self.size = tree.size
        self.cost = sign * math.log(self.mean) + PRICE * self.size
        self.longest_first = sorted(range(len(self.means)), key=lambda index: -self.means[index])

    @cached_property
    def niche(self) -> Niche:
        return niche_of(self.tree, self.visits)

    @property
    def noise(self) -> float:
        """The variance of one game of each matchup, as a share of the mean squared."""
        return float(self.turns.mean(axis=0).var()) / self.mean**2

    @cached_property
    def long_game(self) -> int:
        """Few of its games last longer, so a rival's first games can be cut short there."""
        return int(1.5 * np.quantile(self.turns[:, :1024], 0.99)) + 8


def niche_of(tree: TreeSpec, visits: list[int]) -> Niche:
    """The action that a tree takes most, and whether it has states. Trees of one niche compete with each other."""
    actions: Counter[str] = Counter()
    for node, count in zip(tree.nodes, visits, strict=True):
        if not node.children and (name := name_of(node.call)) not in (KEEP, CHANGE):
            actions[name] += count
    return max(actions, key=actions.__getitem__), bool(tree.states)


class Track:
    """Every method raises Unplayable for a tree that can't be built, or that raises in play."""

    def __init__(self, task: Task, assembler: Assembler) -> None:
        self.task, self.assembler = task, assembler

    def measure(self, tree: TreeSpec, games: range) -> Trial:
        """The tree loses the branches that these games never take."""
        while True:
            trial = Trial(tree, games, self.task.play(self.assembler.team(tree), games), self.task.sign)
            if (tree := trimmed(tree, trial.visits)).size == trial.size:
                return trial

    def race(
        self, tree: TreeSpec, rival_for: Callable[[Niche], Trial | None], best: Trial, first: int, rng: Random
    ) -> Trial | None:
        """The tree's trial, if it wins. It plays `first` games of each matchup, and then more while it has a chance."""
        task, team, count = self.task, self.assembler.team(tree), first
        cap = min(best.long_game, task.max_turns)
        start = rng.randrange(first * (FEWEST_RUNGS - 1))
        opener = best.longest_first[0]
        opening = task.play_one(opener, team, best.games[start : start + count], cap)
        if task.sign * math.log(int(opening.turns.sum()) / count / best.means[opener]) > math.log(HOPELESS):
            return None
        if (rival := rival_for(niche_of(tree, opening.visits.tolist()))) is None:
            return self.measure(tree, best.games[: first * FEWEST_RUNGS])
        while count < len(rival.games):
            standing = Standing(rival, tree.size, task.sign)
            for index in best.longest_first:
                games = rival.games[start : start + count]
                scores = opening if (count, index) == (first, opener) else task.play_one(index, team, games, cap)
                standing.add(scores.turns - np.minimum(rival.turns[index, start : start + count], cap))
                if standing.is_lost:
                    return None
            if not standing.has_a_chance(math.sqrt(count / len(rival.games))):
                return None
            count, cap = count * RUNG_GROWTH, task.max_turns
            start = rng.randrange(max(1, len(rival.games) - count))
        trial = self.measure(tree, rival.games)
        return trial if beats(trial, rival, task.sign) else None


class Standing:
    """How far a tree is behind its rival, in turns, with the price of its extra nodes."""

    def __init__(self, rival: Trial, size: int, sign: int) -> None:
        self.rival, self.sign, self.is_smaller = rival, sign, size < rival.size
        self.lag, self.variance = rival.mean * PRICE * (size - rival.size), 0.0
        self.left = len(rival.means)

    def add(self, differences: np.ndarray) -> None:
        """Those of one matchup."""
        each, count, matchups = differences.astype(np.float64), len(differences), len(self.rival.means)
        mean = float(each.sum()) / count
        self.lag += self.sign * mean / matchups
        self.variance += max(0, float(np.square(each).sum()) / count - mean * mean) / count / matchups**2
        self.left -= 1

    @property
    def error(self) -> float:
        return math.sqrt(self.variance)

    @property
    def is_lost(self) -> bool:
        """Even if it gains a little in the matchups that are left."""
        return self.lag - 2 * self.error > HOPE * self.rival.mean * self.left / len(self.rival.means)

    def has_a_chance(self, shrinkage: float) -> bool:
        """Of a gain that could be told from luck, once the error has shrunk so. One that plays alike has none."""
        return self.lag - self.error < -self.error * shrinkage


def standing_of(trial: Trial, rival: Trial, sign: int) -> Standing:
    """They must have played the same games."""
    standing = Standing(rival, trial.size, sign)
    for differences in trial.turns - rival.turns:
        standing.add(differences)
    return standing


def beats(trial: Trial, rival: Trial, sign: int) -> bool:
    """A tree may grow only for a gain that is unlikely to be luck."""
    standing = standing_of(trial, rival, sign)
    return standing.lag + standing.error * (1.5 if trial.size > rival.size else 0) < 0
