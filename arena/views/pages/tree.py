"""Trees as SVG: a row for each node, so that a tree of any shape stays readable."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from rich.cells import cell_len

from arena.errors import InputError
from arena.explain.drawing import Drawing
from arena.text import printable
from arena.trees.layout import Layout, Way
from arena.trees.nodes import DecisionTreeNode
from arena.trees.outline import outline_of
from arena.views.pages.rendering import render
from arena.views.wording import shortened

ROW, MARGIN, CAPTION_ROW, NOTE_ROW, INDENT = 28, 14, 18, 13, 14
LETTER, SMALL_LETTER, CAPTION_LETTER = 7.3, 6.1, 6.8
SHARE_COLUMN = 60
"""On the left, where no depth of tree can push it out of a narrow card."""
LONGEST_LABEL, LONGEST_BRANCH = 48, 24


class NodeBox(NamedTuple):
    x: int
    y: int
    width: int
    label_x: int
    label: str
    branch: str
    classes: str


class Picture(NamedTuple):
    drawing: Drawing
    boxes: list[NodeBox]
    width: int
    height: int


def inline_svg(drawing: Drawing) -> Markup:
    """For a page that includes `tree.css`. It has no title or captions."""
    return Markup(render("tree.svg", picture=_picture(drawing)))


def standalone_svg(drawings: Sequence[Drawing]) -> str:
    """The trees one below another, each with its title and captions."""
    pictures = [_picture(drawing) for drawing in drawings]
    width = max(max(picture.width, 420 * bool(picture.drawing.title)) for picture in pictures)
    texts, placed, y = [], [], MARGIN
    for picture in pictures:
        lines = [(picture.drawing.title, "title"), *((caption, "caption") for caption in picture.drawing.captions)]
        for text, kind in lines:
            for line in textwrap.wrap(printable(text), int(width / CAPTION_LETTER)):
                texts.append((y + 12, line, kind))
                y += CAPTION_ROW
        y += 6 * bool(texts)
        placed.append((y, picture))
        y += picture.height + MARGIN
    return render("trees.svg", texts=texts, placed=placed, margin=MARGIN, width=width + 2 * MARGIN, height=y)


def notebook_svg(node: DecisionTreeNode) -> str | None:
    """None for a tree that is not yet whole, which a notebook then shows as text."""
    try:
        layout = Layout(node)
    except InputError:
        return None
    return standalone_svg([Drawing(outline_of(layout))])


def _picture(drawing: Drawing) -> Picture:
    boxes: list[NodeBox] = []
    left, y, width = 1 + SHARE_COLUMN * (drawing.share(0) is not None), ROW // 2, 0
    for number, node in enumerate(drawing.outline):
        begins_state = node.parent is None and number > 0
        x = left if node.parent is None else boxes[node.parent].x + INDENT
        y += (CAPTION_ROW + 4) * begins_state
        branch = shortened(f"state {node.branch}" if begins_state else node.branch, LONGEST_BRANCH)
        label = shortened(node.label, LONGEST_LABEL)
        label += f" · {chance}" if (chance := drawing.chance_text(number)) else ""
        label_x = x + 8 + (0 if node.parent is None else round(cell_len(branch) * SMALL_LETTER) + 6)
        marks = {
            "leaf": node.way == Way.ACT,
            "enter": node.way == Way.ENTER,
            "lit": number in drawing.chances,
            "never": drawing.share(number) == 0,
        }
        classes = " ".join(["node", *(name for name, holds in marks.items() if holds)])
        box = NodeBox(x, y, label_x - x + round(cell_len(label) * LETTER) + 8, label_x, label, branch, classes)
        boxes.append(box)
        note = drawing.fog_text(number)
        width = max(width, x + box.width, x + 10 + round(max(cell_len(branch), len(note)) * SMALL_LETTER))
        y += ROW + NOTE_ROW * bool(note)
    return Picture(drawing, boxes, width + 2, y - ROW // 2)
