"""The end of a search: the best tree of each size, with every decision earning its place."""

from collections.abc import Sequence
from contextlib import suppress

from arena.entries.tree_spec import TreeSpec
from arena.search.evolution import CONTENDERS, Archive, Evolution
from arena.search.racing import FEWEST_RUNGS, Trial, standing_of
from arena.search.task import Allowance, Unplayable
from arena.search.trimming import simpler
from arena.search.vocabulary import LEAF

SURE = 2
"""A decision stays only if it gains this many standard errors."""


def best_of_each_size(evolution: Evolution, extra: Allowance) -> list[TreeSpec]:
    """From the smallest to the best, each better than all before it. More are looked at while `extra` is not late."""
    pruner, archive = Pruner(evolution), evolution.archive
    found = Archive(filter(None, (pruner.pruned(trial.tree) for trial in [archive.ranked[0], *archive.front])))
    for trial in archive.ranked[1:CONTENDERS]:
        if not extra.is_late and (pruned := pruner.pruned(trial.tree)):
            found.add(pruned)
    smaller = (found.ranked or archive.ranked)[0]
    while not extra.is_late and (cuts := pruner.cuts(smaller)):
        smaller = cuts[0]
        if pruned := pruner.pruned(smaller.tree):
            found.add(pruned)
    front: list[Trial] = []
    for trial in found.front:
        if not front or pruner.is_worth_its_size(trial, front[-1]):
            front.append(trial)
    trees = [trial.tree for trial in front or archive.front]
    return list(map(pruner.without_idle_grabs, trees)) if LEAF.call in evolution.words.kinds else trees


class Pruner:
    def __init__(self, evolution: Evolution) -> None:
        self.track, self.task = evolution.track, evolution.task
        self.games = evolution.fresh_games(2 * evolution.depth)
        self.few = self.games[: evolution.first * FEWEST_RUNGS]
        self._trials: dict[tuple[TreeSpec, range], Trial | None] = {}

    def pruned(self, tree: TreeSpec) -> Trial | None:
        """Less each decision that one of its branches can replace. None if a switch has a case that is never taken."""
        (trial,), (rough,) = self._measure([tree], self.games), self._measure([tree], self.few)
        if trial is None or rough is None:
            return None
        for cut in self.cuts(rough):
            standing = standing_of(cut, rough, self.task.sign)
            if standing.lag < 3 * standing.error:
                (smaller,) = self._measure([cut.tree], self.games)
                if smaller and smaller.size < trial.size and not self.is_worth_its_size(trial, smaller):
                    return self.pruned(smaller.tree)
        return trial if all(trial.visits) else None

    def without_idle_grabs(self, tree: TreeSpec) -> TreeSpec:
        """A Grab that never catches is only a Wait, and should read as one."""
        grabs = [number for number, node in enumerate(tree.nodes) if node.call == "Grab"]
        for number in grabs if len(grabs) > 1 else ():
            before, after = self._measure([tree, tree.replace(number, LEAF)], self.games)
            if before and after and after.size == before.size and (before.turns == after.turns).all():
                tree = after.tree
        return tree

    def is_worth_its_size(self, trial: Trial, smaller: Trial) -> bool:
        standing = standing_of(smaller, trial, self.task.sign)
        return standing.lag > 0 and self.task.sign * (smaller.mean - trial.mean) > SURE * standing.error

    def cuts(self, trial: Trial) -> list[Trial]:
        """Its smaller trees that have one decision or one state less, the best first."""
        trials = self._measure(list(dict.fromkeys(simpler(trial.tree))), self.few)
        return sorted((each for each in trials if each and each.size < trial.size), key=lambda each: each.cost)

    def _measure(self, trees: Sequence[TreeSpec], games: range) -> list[Trial | None]:
        def measure(tree: TreeSpec) -> Trial | None:
            with suppress(Unplayable):
                return self.track.measure(tree, games)
            return None

        new = [tree for tree in trees if (tree, games) not in self._trials]
        self._trials |= {(tree, games): trial for tree, trial in zip(new, self.task.map(measure, new), strict=True)}
        return [self._trials[tree, games] for tree in trees]
