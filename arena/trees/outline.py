"""A tree's shape as plain data, which can be stored and drawn without running anyone's code."""

from __future__ import annotations

from typing import NamedTuple

from arena.trees.layout import Layout


class OutlineNode(NamedTuple):
    """One node. Its index in the outline is its preorder number."""

    kind: str
    label: str
    way: str
    parent: int | None
    """None for the tree's root, and for the root of each state."""
    branch: str
    """The answer that leads here from the parent; for the root of a state, its name."""
    line: int | None


Outline = tuple[OutlineNode, ...]


def outline_of(layout: Layout) -> Outline:
    return tuple(
        OutlineNode(
            kind=type(place.node).__name__,
            label=repr(place.node),
            way=place.way.value,
            parent=place.parent.number if place.parent else None,
            branch=place.branch,
            line=place.line,
        )
        for place in layout.places
    )


def state_names(outline: Outline) -> tuple[str, ...]:
    return tuple(node.branch for node in outline[1:] if node.parent is None)
