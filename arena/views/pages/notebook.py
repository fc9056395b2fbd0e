"""How a tree displays itself in a notebook."""

from arena.errors import InputError
from arena.explain.drawing import Drawing
from arena.trees.layout import Layout
from arena.trees.nodes import DecisionTreeNode
from arena.trees.outline import outline_of
from arena.views.pages.tree import standalone_svg


def tree_svg(node: DecisionTreeNode) -> str | None:
    """None for a tree that is not yet whole, which a notebook then shows as text."""
    try:
        layout = Layout(node)
    except InputError:
        return None
    return standalone_svg([Drawing(outline_of(layout))])
