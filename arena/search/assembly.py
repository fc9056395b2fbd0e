"""From a tree to what the compiled engine plays, in microseconds: each node is compiled once, and then renumbered."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from arena.board.board import Board
from arena.compiler.program import CompiledNode, Program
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

PARTS_KEPT = 10_000


class Part:
    """A compiled node that can stand anywhere in a tree."""

    def __init__(self, node: CompiledNode, moved: CompiledNode, outline: OutlineNode) -> None:
        """It is given as compiled at two places. The integers that differ are its children's numbers."""
        self.node, self.outline = node, outline
        pairs = enumerate(zip(node.integers, moved.integers, strict=True))
        self._links = {position: node.children.index(here) for position, (here, there) in pairs if here != there}
        self._placed: dict[tuple[tuple[int, ...], int], CompiledNode] = {}

    def placed(self, children: tuple[int, ...], slot: int) -> CompiledNode:
        if (node := self._placed.get((children, slot))) is None:
            integers = list(self.node.integers)
            for position, index in self._links.items():
                integers[position] = children[index]
            node = self._placed[children, slot] = self.node._replace(
                children=children, slot=slot, integers=tuple(integers)
            )
        return node


Parts = dict[Board, Part]


class Assembler:
    def __init__(self, task: Task, frame: TreeSpec, template: TreeSource, users_nodes: frozenset[str]) -> None:
        """Every tree has the eyes of `frame`, and the node files of `template`."""
        self._task, self._frame, self._template, self._users_nodes = task, frame, template, users_nodes
        self._parts = lru_cache(PARTS_KEPT)(self._compile)
        programs = (tree.blueprint.program for tree in task.opponents)
        self._opponents_may_raise = any(
            node.loop and node.loop.can_raise for each in programs if each for node in each.nodes
        )
        self._blank = lru_cache(self._examine_blank)

    def team(self, tree: TreeSpec) -> Team:
        """Raises Unplayable if one of its nodes can't be built or compiled."""
        states = tuple(tree.states)
        parts = [self.parts(node, states) for node in tree.nodes]
        if not self._task.opponents_compile:
            return self._task.team([self.source(tree)])
        roots = tuple(accumulate(root.size for root in tree.roots))[:-1]
        team: Team = {}
        for board, ((source, blank),) in self._blank(tree.target).items():
            own = [part[board] for part in parts]
            loops = [part.node.loop for part in own if part.node.loop]
            can_raise = any(loop.can_raise for loop in loops)
            if can_raise or self._opponents_may_raise:
                source = self.source(tree)  # such a game is played again, in the Python engine
            outline = [part.outline for part in own]
            for number, state in zip(roots, states, strict=True):
                outline[number] = outline[number]._replace(parent=None, branch=state)
            blueprint = replace(
                blank,
                program=Program(_numbered(tree, own), roots),
                outline=tuple(outline),
                grabbing_nodes=frozenset(n for n, part in enumerate(own) if part.node.loop and part.node.loop.can_grab),
            )
            team[board] = (Contender(source, blueprint),)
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
            nodes = blueprint.program.nodes
            parts[board] = Part(nodes[1], nodes[1 + bare.size], blueprint.outline[1])
        return parts


def _numbered(tree: TreeSpec, parts: list[Part]) -> tuple[CompiledNode, ...]:
    """As a `Layout` numbers its places and their slots."""
    nodes: list[CompiledNode] = []

    def add(spec: NodeSpec, slot: int) -> None:
        part, children, number = parts[len(nodes)], [], len(nodes) + 1
        for child in spec.children:
            children.append(number)
            number += child.size
        nodes.append(part.placed(tuple(children), slot))
        for child in spec.children:
            add(child, slot + (part.node.way is Way.DRAW))

    for root in tree.roots:
        add(root, MAX_LEVELS if nodes else 0)
    return tuple(nodes)
