"""The search for trees: hill climbing from an archive that keeps the best tree of each niche, and of each size.

Keeping the niches apart lets a new plan, which at first plays badly, be improved until it can compete. Each round is a
fixed number of climbs that are pure functions of the archive and a seed, so the workers change nothing.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from arena.entries.tree_spec import TreeSpec
from arena.errors import InputError
from arena.search.mutation import Mutator
from arena.search.racing import FEWEST_RUNGS, Niche, Track, Trial
from arena.search.task import Allowance, Unplayable
from arena.search.trimming import with_states_in_use
from arena.search.vocabulary import Vocabulary

CLIMBS, CLIMB_LENGTH = 8, 32
EARLY_ERAS, ROUNDS_PER_ERA = (1, 2, 4), 8
"""Each era has new games, so that no tree keeps its place by luck."""
TURNS_IN_THE_FIRST_RUNG = 12_000
CONTENDERS, NEAR = 4, 0.03
"""The best of so many niches, and of each size, play ever more games if they are this near to the best."""
FIRST_ERROR, TURNS_IN_THE_FIRST_TRIAL = 0.015, 2_000_000
"""At first they play until their mean is known to this share, if that takes no more turns than these."""
CANDIDATES_PER_STEP = 3000
"""After every so many, they play as many games again."""
LANES = 64
"""The compiled engine takes as long for fewer games."""
CURIOSITY = 0.3
"""How soon a niche that yields nothing gives way to a worse one."""
ATTEMPTS = 10


class Archive:
    def __init__(self, trials: Iterable[Trial] = ()) -> None:
        self.niches: dict[Niche, Trial] = {}
        self.sizes: dict[int, Trial] = {}
        for trial in trials:
            self.add(trial)

    def add(self, trial: Trial) -> None:
        """A branch that is never taken, as a switch may have, keeps a tree out."""
        if all(trial.visits):
            if trial.niche not in self.niches or _is_better(trial, self.niches[trial.niche]):
                self.niches[trial.niche] = trial
            if (rival := self.within(trial.size)) is None or _is_better(trial, rival):
                self.sizes[trial.size] = trial

    def copy(self) -> Archive:
        other = Archive()
        other.niches, other.sizes = dict(self.niches), dict(self.sizes)
        return other

    def within(self, size: int) -> Trial | None:
        return min((each for each in self.sizes.values() if each.size <= size), key=_cost, default=None)

    @property
    def ranked(self) -> list[Trial]:
        return sorted(self.niches.values(), key=_cost)

    @property
    def front(self) -> list[Trial]:
        """Those that no smaller tree beats."""
        return [trial for size, trial in sorted(self.sizes.items()) if trial is self.within(size)]

    @property
    def trials(self) -> list[Trial]:
        return list(dict.fromkeys([*self.ranked, *self.front]))


class Climb(NamedTuple):
    parent: Trial
    by_size: bool
    """Whether its trees compete with those of their size, instead of those of their niche."""
    length: int
    seed: int


class Evolution:
    def __init__(self, track: Track, words: Vocabulary, max_nodes: int, allowance: Allowance) -> None:
        self.track, self.words, self.max_nodes, self.allowance = track, words, max_nodes, allowance
        self.task, self.rng = track.task, Random(track.task.seed)
        self.archive = Archive()
        self.first = LANES if self.task.opponents_compile else 4
        """The games of each matchup that a candidate plays at first."""
        self.depth = self.first * FEWEST_RUNGS
        """The games of each matchup that decide among the best trees."""
        self._seen: set[int] = set()
        self._climbs: Counter[Niche] = Counter()
        self._next_game = 0

    def start(self, trees: Sequence[TreeSpec]) -> None:
        self._renew(trees, ())
        if not self.archive.niches:
            raise InputError("none of the trees to start from can be played")

    def run(self) -> None:
        """After Ctrl-C, the archive is still whole."""
        rounds = 0
        while self.allowance.used < 1:
            if rounds in EARLY_ERAS or (rounds and not rounds % ROUNDS_PER_ERA):
                self._begin_era()
            rounds += 1
            climbs = self._plan()
            for found, seen in self.task.map(self._climb, climbs):
                self._seen |= seen
                for trial in found:
                    self._keep(trial)
            self.allowance.spend(sum(climb.length for climb in climbs))

    def fresh_games(self, count: int) -> range:
        self._next_game += count
        return range(self._next_game - count, self._next_game)

    def _begin_era(self) -> None:
        ranked, matchups = self.archive.ranked, self.task.matchups
        best, effort = ranked[0], 1 + self.allowance.tried / CANDIDATES_PER_STEP
        if self.task.opponents_compile:
            turns = sum(mean * each.characters / 2 for mean, each in zip(best.means, matchups, strict=True))
            self.first = LANES * min(max(round(TURNS_IN_THE_FIRST_RUNG / turns / LANES), 1), 8)
            wanted = min(best.noise / FIRST_ERROR**2, TURNS_IN_THE_FIRST_TRIAL / turns)
        else:
            wanted = 0
        self.depth = int(effort * max(wanted, self.first * FEWEST_RUNGS))
        leaders = dict.fromkeys(ranked[:CONTENDERS] + self.archive.front)
        contenders = [trial.tree for trial in leaders if trial.cost < ranked[0].cost + NEAR]
        self._renew([trial.tree for trial in self.archive.trials if trial.tree not in contenders], contenders)

    def _renew(self, others: Sequence[TreeSpec], contenders: Sequence[TreeSpec]) -> None:
        games = self.fresh_games(self.depth)

        def measure(job: tuple[TreeSpec, range]) -> list[Trial]:
            with suppress(Unplayable):
                return [self.track.measure(*job)]
            return []

        jobs = [(tree, games) for tree in contenders] + [(tree, games[: self.first * FEWEST_RUNGS]) for tree in others]
        renewed = Archive(trial for trials in self.task.map(measure, jobs) for trial in trials)
        self.archive = renewed if renewed.niches else self.archive

    def _plan(self) -> list[Climb]:
        ranked, curiosity = self.archive.ranked, CURIOSITY * (1 - self.allowance.used)
        left, climbs = self.allowance.candidates - self.allowance.tried, []
        for number in range(CLIMBS):
            if number == 1:
                parent = self.rng.choice(self.archive.front)
            else:
                parent = min(
                    ranked, key=lambda each: each.cost + curiosity * bool(number) * math.log1p(self._climbs[each.niche])
                )
                self._climbs[parent.niche] += 1
            length = int(max(0, min(CLIMB_LENGTH, left - number * CLIMB_LENGTH)))
            climbs.append(Climb(parent, number == 1, length, self.rng.getrandbits(64)))
        return climbs

    def _keep(self, trial: Trial) -> None:
        if (old := self.archive.niches.get(trial.niche)) and trial.cost < old.cost - 0.01:
            self._climbs[trial.niche] //= 2
        self.archive.add(trial)

    def _climb(self, climb: Climb) -> tuple[list[Trial], set[int]]:
        """The trees that won a place, and the hashes of all that were tried."""
        rng, archive, parent = Random(climb.seed), self.archive.copy(), climb.parent
        best, donors = archive.ranked[0], [node for trial in archive.ranked for node in trial.tree.nodes]
        limit = min(self.max_nodes, parent.size + 2) if climb.by_size else self.max_nodes
        found: list[Trial] = []
        seen: set[int] = set()
        mutator = Mutator(self.words, rng, parent.tree, parent.visits, donors)
        for _ in range(climb.length):
            if self.allowance.is_late or (tree := self._unseen(mutator, limit, seen)) is None:
                continue
            rival_for = (lambda _, size=tree.size: archive.within(size)) if climb.by_size else archive.niches.get
            with suppress(Unplayable):
                if trial := self.track.race(tree, rival_for, parent if climb.by_size else best, self.first, rng):
                    archive.add(trial)
                    found.append(trial)
                    if not climb.by_size and archive.niches.get(parent.niche) is trial:
                        parent, mutator = trial, Mutator(self.words, rng, trial.tree, trial.visits, donors)
        return found, seen

    def _unseen(self, mutator: Mutator, limit: int, seen: set[int]) -> TreeSpec | None:
        for _ in range(ATTEMPTS):
            tree = with_states_in_use(mutator.mutant())
            if tree.size <= limit and (key := hash((tree.roots, tree.target))) not in self._seen and key not in seen:
                seen.add(key)
                return tree
        return None


def _cost(trial: Trial) -> float:
    return trial.cost


def _is_better(trial: Trial, rival: Trial) -> bool:
    """Fewer games are no ground for taking a rival's place."""
    return trial.cost < rival.cost and len(trial.games) >= len(rival.games)
