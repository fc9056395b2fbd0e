"""The variants of a tree file differ only in the nodes that name a parameter, so only those are examined again."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from arena.board.board import Board
from arena.compiler.values import Obstacle
from arena.entries.blueprint import Blueprint, Specimen, examine, storable_params
from arena.entries.construction import make_node
from arena.entries.tree import Tree, TreeSource
from arena.entries.tree_file import read_tree_file
from arena.errors import InputError
from arena.files import File
from arena.trees.catalog import Catalog


def examine_variant(source: TreeSource, role: str, fog: bool, board: Board) -> Blueprint:
    """The same as `examine`, which is left to deal with whatever is unusual or wrong."""
    if source.arguments and not source.runs_code:
        with suppress(InputError, Obstacle):
            return _original(source.file, role, fog, board).varied(source.load())
    return examine(source, role, fog, board)


class Original:
    """A tree file, with its parameters' defaults."""

    def __init__(self, file: File, role: str, fog: bool, board: Board) -> None:
        self._specimen = Specimen(TreeSource(file.path, file).load(), role, board=board)
        self._blueprint, self._fog, self._catalog = self._specimen.blueprint(fog), fog, Catalog()
        spec = read_tree_file(file)
        self._varying = [
            (node, place)
            for node, place in zip(spec.nodes, self._specimen.layout.places, strict=True)
            if spec.params.keys() & re.findall(r"\w+", f"{node.call} {node.weights}")
        ]

    def varied(self, tree: Tree) -> Blueprint:
        """Raises Obstacle if the new values may change more than those nodes."""
        specimen, blueprint = self._specimen, self._blueprint
        if not blueprint.program or bool(tree.eyes) != bool(blueprint.eyes):
            raise Obstacle("it is compiled in another way")
        places = []
        for spec, place in self._varying:
            children = [child.node for child in place.children]
            node = make_node(spec, self._catalog, specimen.me, specimen.target, children, tree.params)
            places.append(replace(place, node=node))
            specimen.layout.check_state_use(places[-1])
        specimen.check_role_and_places(places)
        nodes, outline = list(blueprint.program.nodes), list(blueprint.outline)
        for place, new in zip(places, specimen.compiled(places, self._fog), strict=True):
            if isinstance(new, Obstacle):
                raise new
            if new.regions or bool(new.loop and new.loop.can_grab) != (place.number in blueprint.grabbing_nodes):
                raise Obstacle("the rest of the tree may depend on it")
            nodes[place.number], outline[place.number] = new, outline[place.number]._replace(label=repr(place.node))
        program = blueprint.program._replace(nodes=tuple(nodes))
        return replace(blueprint, params=storable_params(tree), eyes=tree.eyes, outline=tuple(outline), program=program)


_original = lru_cache(maxsize=64)(Original)
