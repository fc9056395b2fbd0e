"""From a tree to what the compiled engine plays, in microseconds: each node is compiled once, and then renumbered."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from arena.board.board import Board
from arena.compiler.program import CompiledNode
from arena.entries.tree import TreeSource
from arena.entries.tree_spec import NodeSpec, TreeSpec
from arena.errors import InputError
from arena.files import File
from arena.game.matchup import Contender
from arena.limits import MAX_LEVELS
from arena.search.task import Task, Team, Unplayable
from arena.search.vocabulary import LEAF, name_of
from arena.trees.layout import Way
from arena.trees.outline import OutlineNode

PARTS_KEPT = 50_000


class Part(NamedTuple):
    """A compiled node that can stand anywhere in a tree."""

    node: CompiledNode
    outline: OutlineNode
    links: tuple[tuple[int, int], ...]
    """Where among its integers each child's number goes."""


Parts = dict[Board, Part]


class Assembler:
    def __init__(self, task: Task, frame: TreeSpec, template: TreeSource, users_nodes: frozenset[str]) -> None:
        """Every tree has the eyes of `frame`, and the node files of `template`."""
        self._task, self._frame, self._template, self._users_nodes = task, frame, template, users_nodes
        self._parts = lru_cache(PARTS_KEPT)(self._compile)
        self._blank = lru_cache(self._examine_blank)

    def team(self, tree: TreeSpec) -> Team:
        """Raises Unplayable if one of its nodes can't be built or compiled."""
        states, source = tuple(tree.states), self.source(tree)
        parts = [self.parts(node, states) for node in tree.nodes]
        if not self._task.opponents_compile:
            return self._task.team([source])
        roots = tuple(accumulate(root.size for root in tree.roots))[:-1]
        team: Team = {}
        for board, (blank,) in self._blank(tree.target).items():
            assert blank.blueprint.program
            nodes = _numbered(tree, [part[board] for part in parts])
            program = blank.blueprint.program._replace(nodes=nodes, state_roots=roots)
            outline = tuple(part[board].outline for part in parts)
            team[board] = (Contender(source, replace(blank.blueprint, program=program, outline=outline)),)
        return team

    def source(self, tree: TreeSpec) -> TreeSource:
        """Only a tree that names one of the users' nodes has to be loaded in a worker."""
        name, file = f"tree {hash(tree):x}", File("tree.yaml", tree.text)
        if self._users_nodes and any(name_of(node.call) in self._users_nodes for node in tree.nodes):
            return replace(self._template, name=name, file=file)
        return TreeSource(name, file, reading=self._template.reading)

    def parts(self, node: NodeSpec, states: tuple[str, ...]) -> Parts:
        parts = self._parts(node.call, node.form, len(node.children), node.weights, states)
        if isinstance(parts, str):
            raise Unplayable(parts)
        return parts

    def _examine_blank(self, target: str) -> Team:
        return self._task.team([self.source(self._frame.edit(tree=LEAF, states={}, target=target))])

    def _compile(
        self, call: str, form: str, cases: int, weights: tuple[float, ...] | None, states: tuple[str, ...]
    ) -> Parts | str:
        """The node is compiled at two places. The integers that differ are its children's numbers."""
        bare = NodeSpec(call, *[LEAF] * cases, form=form, weights=weights)
        probe = self._frame.edit(tree=NodeSpec("IsColocated", bare, bare), states=dict.fromkeys(states, LEAF))
        try:
            team = self._task.team([self.source(probe)])
        except InputError as error:
            return error.cause
        parts = {}
        for board, ((_, blueprint),) in team.items():
            if not blueprint.program:
                return blueprint.hindrances[0].reason
            first, second = blueprint.program.nodes[1], blueprint.program.nodes[1 + bare.size]
            pairs = enumerate(zip(first.integers, second.integers, strict=True))
            links = tuple((position, first.children.index(here)) for position, (here, there) in pairs if here != there)
            parts[board] = Part(first, blueprint.outline[1], links)
        return parts


def _numbered(tree: TreeSpec, parts: list[Part]) -> tuple[CompiledNode, ...]:
    """As a `Layout` numbers its places and their slots."""
    nodes: list[CompiledNode] = []

    def add(spec: NodeSpec, slot: int) -> None:
        node, _, links = parts[len(nodes)]
        children = tuple(accumulate([child.size for child in spec.children], initial=len(nodes) + 1))[:-1]
        integers = list(node.integers)
        for position, child_index in links:
            integers[position] = children[child_index]
        nodes.append(node._replace(children=children, slot=slot, integers=tuple(integers)))
        for child in spec.children:
            add(child, slot + (node.way is Way.DRAW))

    for root in tree.roots:
        add(root, MAX_LEVELS if nodes else 0)
    return tuple(nodes)
