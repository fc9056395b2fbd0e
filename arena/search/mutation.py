"""Small random changes to a tree, made mostly where its games go."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random

from arena.entries.tree_spec import TARGET_RULES, NodeSpec, TreeSpec
from arena.search.vocabulary import CHANGE, IS_STATE, KEEP, Kind, Vocabulary, name_of, state_of

STATE_NAMES = "abcdef"


class Mutator:
    """Changes one parent. The `donors` are pieces of good trees, and are used about as often as random nodes."""

    def __init__(
        self, words: Vocabulary, rng: Random, parent: TreeSpec, visits: Sequence[int], donors: Sequence[NodeSpec]
    ) -> None:
        self.words, self.rng, self.parent, self.donors = words, rng, parent, donors
        self.nodes, self.states = parent.nodes, list(parent.states)
        weights = [((count + 1) / node.size) ** 0.5 for count, node in zip(visits, self.nodes, strict=True)]
        self._anywhere = list(accumulate(weights))
        adjustable = (bool(words.kind(node.call).ranges) for node in self.nodes)
        self._adjustable = list(accumulate(map(float.__mul__, weights, adjustable)))
        self._in_state = False
        asks = bool(words.decisions)
        self._changes: dict[Callable[[int], TreeSpec], float] = {
            self._insert: 5 * asks,
            self._rename: 3,
            self._nudge: 4 * bool(self._adjustable[-1]),
            self._regrow: 1.5 * asks,
            self._hoist: 0.7,
            self._swap: 0.2,
            self._lift: 0.7,
            self._add_state: 2 * (asks and words.has_states),
            self._aim: 0.1 * words.has_choice_of_target,
        }

    def mutant(self) -> TreeSpec:
        (change,) = self.rng.choices(list(self._changes), list(self._changes.values()))
        chances = self._adjustable if change == self._nudge else self._anywhere
        (number,) = self.rng.choices(range(len(self.nodes)), cum_weights=chances)
        self._in_state = number >= self.parent.tree.size
        return change(number)

    def _insert(self, number: int) -> TreeSpec:
        """A new decision, which sends some games elsewhere."""
        return self.parent.replace(number, self._either(self._subtree(), self.nodes[number]))

    def _rename(self, number: int) -> TreeSpec:
        old = self.nodes[number]
        if not old.children:
            return self.parent.replace(number, self._action())
        new = self._decision()
        children = [*old.children, *(self._action() for _ in new.children[len(old.children) :])]
        return self.parent.replace(number, new.with_children(*children[: len(new.children)]))

    def _nudge(self, number: int) -> TreeSpec:
        old = self.nodes[number]
        call = self.words.nudge(old.call, self.states, self.rng)
        return self.parent.replace(number, NodeSpec(call, *old.children, form=old.form))

    def _regrow(self, number: int) -> TreeSpec:
        if self.rng.random() < 0.5 and self._fits(donor := self.rng.choice(self.donors)):
            return self.parent.replace(number, donor)
        decision = self._decision()
        return self.parent.replace(number, decision.with_children(*(self._subtree() for _ in decision.children)))

    def _hoist(self, number: int) -> TreeSpec:
        old = self.nodes[number]
        return self.parent.replace(number, self.rng.choice(old.children or [old]))

    def _swap(self, number: int) -> TreeSpec:
        old = self.nodes[number]
        return self.parent.replace(number, old.with_children(*self.rng.sample(old.children, len(old.children))))

    def _lift(self, number: int) -> TreeSpec:
        """Two decisions, one below the other, change places."""
        upper = self.nodes[number]
        if not (below := [index for index, child in enumerate(upper.children) if child.children]):
            return self.parent
        lower = upper.children[index := self.rng.choice(below)]
        moved = self.rng.randrange(len(lower.children))
        return self.parent.replace(number, _with_child(lower, moved, _with_child(upper, index, lower.children[moved])))

    def _add_state(self, number: int) -> TreeSpec:
        """A test turns some games to a new state: for good, until another test turns them back, or by turns."""
        rng, old, states = self.rng, self.nodes[number], dict(self.parent.states)
        free = [name for name in STATE_NAMES if name not in states]
        if self._in_state or len(free) < 2:
            return self.parent
        self._in_state = True
        new = self._subtree()
        if not states:
            twin = self.words.draw(self.words.kind(new.call), [], rng).with_children(*new.children)
            states[free.pop(0)], new = rng.choice([(old, new), (new, old), (new, twin if not new.children else old)])
            old = NodeSpec(KEEP)
        before, after = rng.choice(list(states)), free[0]
        there, back = self._naming(CHANGE, after), self._naming(CHANGE, before)
        if (way := rng.randrange(3)) == 1:
            old = self._either(back, old)
        elif way == 2 and IS_STATE in self.words.kinds:
            there = self._naming(IS_STATE, before, there, back)
        return self.parent.replace(number, self._either(there, old)).edit(states=states | {after: new})

    def _aim(self, _: int) -> TreeSpec:
        return self.parent.edit(target=next(rule for rule in TARGET_RULES if rule != self.parent.target))

    def _naming(self, kind: str, state: str, *children: NodeSpec) -> NodeSpec:
        return NodeSpec(self.words.kinds[kind].call({"name": state}), *children)

    def _either(self, new: NodeSpec, old: NodeSpec) -> NodeSpec:
        """A decision between them. A switch gets other actions for its other cases."""
        decision = self._decision()
        children = [new, old, *(self._action() for _ in decision.children[2:])]
        if self.rng.random() < 0.7:
            self.rng.shuffle(children)
        return decision.with_children(*children)

    def _subtree(self) -> NodeSpec:
        draw = self.rng.random()
        if draw < 0.1 and self._fits(donor := self.rng.choice(self.donors)):
            return donor
        return self._either(self._action(), self._action()) if draw < 0.2 else self._action()

    def _action(self) -> NodeSpec:
        return self._node(self.words.actions)

    def _decision(self) -> NodeSpec:
        """Its children are to be replaced."""
        return self._node(self.words.decisions)

    def _node(self, kinds: list[Kind]) -> NodeSpec:
        donor = self.rng.choice(self.donors)
        if (
            self.rng.random() < 0.7
            and bool(donor.children) == (kinds is self.words.decisions)
            and self._allows(donor.call)
        ):
            return donor
        usable = [kind for kind in kinds if not kind.needs_states or self._may_use_states(kind.name)]
        return self.words.draw(self.rng.choice(usable), self.states, self.rng)

    def _may_use_states(self, name: str) -> bool:
        """A state's subtree must pick an action."""
        return bool(self.states) and not (self._in_state and name in (KEEP, CHANGE))

    def _allows(self, call: str) -> bool:
        if not self.words.kind(call).needs_states:
            return True
        return self._may_use_states(name_of(call)) and state_of(call) in (None, *self.states)

    def _fits(self, subtree: NodeSpec) -> bool:
        return all(self._allows(node.call) for node in subtree.walk())


def _with_child(node: NodeSpec, index: int, child: NodeSpec) -> NodeSpec:
    return node.with_children(*node.children[:index], child, *node.children[index + 1 :])
