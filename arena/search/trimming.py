"""Making a tree smaller."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from arena.entries.tree_spec import NodeSpec, TreeSpec
from arena.search.vocabulary import CHANGE, IS_STATE, KEEP, literal, name_of, state_of


def trimmed(tree: TreeSpec, visits: Sequence[int]) -> TreeSpec:
    """Without the decisions that always went one way, and the states that are of no use."""
    counts = iter(visits)
    roots = [_taken(root, counts) for root in tree.roots]
    if all(new is old for (new, _), old in zip(roots, tree.roots, strict=True)) and not tree.states:
        return tree
    return with_states_in_use(
        tree.edit(tree=roots[0][0], states={name: root for name, (root, _) in zip(tree.states, roots[1:], strict=True)})
    )


def _taken(node: NodeSpec, counts: Iterator[int]) -> tuple[NodeSpec, int]:
    count = next(counts)
    if not node.children:
        return node, count
    children = [_taken(child, counts) for child in node.children]
    taken = [child for child, visits in children if visits] or [children[0][0]]
    if all(child == taken[0] for child in taken[1:]):
        return taken[0], count
    if all(new is old for (new, _), old in zip(children, node.children, strict=True)):
        return node, count
    return node.with_children(*(child for child, _ in children)), count


def with_states_in_use(tree: TreeSpec) -> TreeSpec:
    """A state that nothing changes to is dropped, unless it is the first. If that alone is left, it is written out."""
    if not tree.states:
        return tree
    first, *_ = tree.states
    changes = {state_of(node.call) for node in tree.tree.walk() if name_of(node.call) == CHANGE}
    states = {name: root for name, root in tree.states.items() if name == first or name in changes}
    if len(states) == len(tree.states) > 1:
        return tree

    if len(states) == 1:
        return tree.edit(tree=_written_out(tree.tree, tree), states={})

    def settled(node: NodeSpec) -> NodeSpec:
        if name_of(node.call) == IS_STATE and state_of(node.call) not in states:
            return settled(node.children[1])
        return node.with_children(*map(settled, node.children))

    return tree.edit(tree=settled(tree.tree), states={name: settled(root) for name, root in states.items()})


def simpler(tree: TreeSpec) -> Iterator[TreeSpec]:
    """Each way to replace a decision by one of its branches or a state by another; and the tree with no states."""
    for number, node in enumerate(tree.nodes):
        for child in node.children:
            yield with_states_in_use(tree.replace(number, child))
    if tree.states:
        yield tree.edit(tree=_written_out(tree.tree, tree), states={})
    for old, new in permutations(tree.states, 2):
        names = dict.fromkeys(new if name == old else name for name in tree.states)
        states = {name: _renamed(tree.states[name], old, new) for name in names}
        yield with_states_in_use(tree.edit(tree=_renamed(tree.tree, old, new), states=states))


def _renamed(node: NodeSpec, old: str, new: str) -> NodeSpec:
    children = [_renamed(child, old, new) for child in node.children]
    if (name := name_of(node.call)) in (CHANGE, IS_STATE) and state_of(node.call) == old:
        return NodeSpec(f"{name}({literal(new)})", *children)
    return node.with_children(*children)


def _written_out(node: NodeSpec, tree: TreeSpec) -> NodeSpec:
    """As if it began each turn in its first state."""
    name, first = name_of(node.call), next(iter(tree.states))
    if name == IS_STATE:
        return _written_out(node.children[state_of(node.call) != first], tree)
    if name in (KEEP, CHANGE):
        return _written_out(tree.states[state_of(node.call) or first], tree)
    return node.with_children(*(_written_out(child, tree) for child in node.children))
