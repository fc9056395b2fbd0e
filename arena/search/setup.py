"""From a request's trees and limits to a search that is ready to run."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from random import Random

from arena.board.board import EXIT
from arena.entries.tree import TreeSource
from arena.entries.tree_spec import NodeSpec, TreeSpec
from arena.errors import InputError, unknown
from arena.search.assembly import Assembler
from arena.search.racing import Track
from arena.search.task import Task, Unplayable
from arena.search.trimming import simpler, with_states_in_use
from arena.search.values import Values
from arena.search.vocabulary import CHANGE, KEEP, LEAF, Kind, Vocabulary, name_of
from arena.trees.mob import MOB_LEAVES
from arena.trees.places import AtExit, Leave, MoveToExit

MOB_STATES = {leaf.__name__: leaf().name for leaf in MOB_LEAVES}
FOR_EXITS = tuple(kind.__name__ for kind in (AtExit, Leave, MoveToExit))
SAMPLES = 12
"""Of each node, with random arguments. They show whether it can be used, and compile it before the clock starts."""


class Setup:
    def __init__(self, task: Task, catalogue: list[Kind], frame: TreeSpec, template: TreeSource) -> None:
        """Every tree will have the eyes of `frame`, and the node files of `template`."""
        self.task, self.frame = task, frame
        self.catalogue = {kind.name.casefold(): kind for kind in catalogue}
        users_nodes = frozenset(kind.name for kind in catalogue if kind.is_users)
        self.track = Track(task, Assembler(task, frame, template, users_nodes))
        self.notes: list[str] = []

    def vocabulary(self, use: Collection[str], without: Collection[str]) -> Vocabulary:
        """`use` is empty for the whole catalogue."""
        wanted, banned = self._named(use), self._named(without)
        names = [name for name in wanted or self._named(self.catalogue) if name not in banned]
        if not wanted and not any(EXIT in board.marks for board in self.task.boards):
            names = [name for name in names if name not in FOR_EXITS]
        if MOB_STATES.keys() & wanted:
            names.append(CHANGE)
        sizes = [(each.wumpuses, each.hunters)[:: self.task.sign] for each in self.task.matchups]
        has_ally, has_choice = (max(side) > 1 for side in zip(*sizes, strict=True))
        everything = Vocabulary(self.catalogue.values(), Values(self.task.boards), has_choice)
        kinds, can_grab = [], False
        for kind in self.catalogue.values():
            if kind.name in names and kind.name not in MOB_STATES:
                try:
                    reads, grabs = self._try(kind, everything)
                except Unplayable as error:
                    if kind.is_users or wanted:
                        self.notes.append(f"The search leaves out {kind.name}: {error}")
                    continue
                # Without an ally, the built-in nodes that read one only repeat others.
                if has_ally or not any("ally" in name for name in reads) or kind.is_users or wanted:
                    kinds.append(kind)
                    can_grab |= grabs
        words = Vocabulary(kinds, everything.values, has_choice)
        if all(kind.needs_states for kind in words.actions):
            raise InputError("; ".join(["the nodes that may be used include no action", *self.notes]))
        if self.task.role == "wumpus" and not can_grab:
            raise InputError("a Wumpus can catch nobody without Grab; add it to the nodes that may be used")
        return words

    def adapted(self, tree: TreeSpec, words: Vocabulary, max_nodes: int) -> TreeSpec:
        """With its parameters written in, and within the limits. A barred decision gives way to its last branch."""
        has_states = words.has_states and bool(tree.states)
        stopgap = words.draw(next(kind for kind in words.actions if not kind.needs_states), [], Random(0))

        def adapt(node: NodeSpec) -> NodeSpec:
            kind = self.catalogue[name_of(node.call).strip().casefold()]
            arguments = kind.arguments(node.call, tree.params)
            if kind.name in MOB_STATES:
                kind, arguments = self.catalogue[CHANGE.casefold()], {"name": MOB_STATES[kind.name]}
            if kind.name in (KEEP, CHANGE) and not has_states:
                return adapt(tree.states[str(arguments.get("name", next(iter(tree.states))))])
            if kind.name not in words.kinds:
                return adapt(node.children[-1]) if node.children else stopgap
            weights = tree.params[node.weights] if isinstance(node.weights, str) else node.weights
            weights = weights and [tree.params[each] if isinstance(each, str) else each for each in weights]
            return NodeSpec(kind.call(arguments), *map(adapt, node.children), form=node.form, weights=weights)

        states = {name: adapt(root) for name, root in tree.states.items() if has_states}
        start = with_states_in_use(self.frame.edit(tree=adapt(tree.tree), states=states, target=tree.target))
        while start.size > max_nodes:
            smaller = [each for each in simpler(start) if each.size < start.size]
            start = max(smaller, key=lambda each: each.size, default=self.frame.edit(tree=stopgap))
        return start

    def plainest(self, words: Vocabulary) -> list[TreeSpec]:
        """A tree of one node for each action."""
        leaves = (words.draw(kind, [], Random(0)) for kind in words.actions if not kind.needs_states)
        return [self.frame.edit(tree=leaf) for leaf in leaves]

    def _named(self, names: Collection[str]) -> Sequence[str]:
        for name in names:
            if name.casefold() not in self.catalogue:
                raise unknown("node", name, [kind.name for kind in self.catalogue.values()])
        return [self.catalogue[name.casefold()].name for name in names]

    def _try(self, kind: Kind, words: Vocabulary) -> tuple[set[str], bool]:
        """What the node reads, and whether it may grab."""
        rng, assembler, states = Random(0), self.track.assembler, dict.fromkeys("a" * kind.needs_states, LEAF)
        loops, refusals = [], []
        for node in dict.fromkeys(words.draw(kind, list(states), rng) for _ in range(SAMPLES)):
            try:
                loops += [part.node.loop for part in assembler.parts(node, tuple(states)).values()]
            except Unplayable as refusal:
                refusals.append(refusal)
                continue
            with suppress(Unplayable):
                self.task.play_one(0, assembler.team(self.frame.edit(tree=node, states=states)), range(1), cap=1)
        if not loops:
            raise refusals[0]
        return {name for loop in loops if loop for name in loop.reads}, any(loop and loop.can_grab for loop in loops)
