"""Trees as SVG: a row for each node, so that a tree of any shape stays readable."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from rich.cells import cell_len

from arena.explain.drawing import Drawing
from arena.text import printable
from arena.trees.layout import Way
from arena.views.pages.rendering import render
from arena.views.wording import shortened

ROW, MARGIN, CAPTION_ROW = 28, 14, 18
LETTER, SMALL_LETTER, CAPTION_LETTER = 7.3, 6.1, 6.8
SHARE_COLUMN = 116
LONGEST_LABEL, LONGEST_BRANCH = 48, 24


class Box(NamedTuple):
    x: int
    y: int
    width: int
    label: str
    branch: str
    classes: str


class Picture(NamedTuple):
    drawing: Drawing
    boxes: list[Box]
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


def _picture(drawing: Drawing) -> Picture:
    outline = drawing.outline
    branches = [
        shortened(f"state {node.branch}" if number and node.parent is None else node.branch, LONGEST_BRANCH)
        for number, node in enumerate(outline)
    ]
    room: dict[int | None, int] = {}
    for node, branch in zip(outline, branches, strict=True):
        room[node.parent] = max(room.get(node.parent, 0), round(cell_len(branch) * SMALL_LETTER))
    boxes: list[Box] = []
    y = ROW // 2
    for number, node in enumerate(outline):
        if node.parent is not None:
            x = boxes[node.parent].x + room[node.parent] + 24
        elif number:
            x, y = 1, y + CAPTION_ROW + 4
        else:
            x = 1
        label = shortened(node.label, LONGEST_LABEL)
        label += f" · {chance}" if (chance := drawing.chance_text(number)) else ""
        marks = {
            "leaf": node.way == Way.ACT,
            "enter": node.way == Way.ENTER,
            "lit": number in drawing.chances,
            "never": drawing.share(number) == 0,
        }
        classes = " ".join(["node", *(name for name, holds in marks.items() if holds)])
        boxes.append(Box(x, y, round(cell_len(label) * LETTER) + 16, label, branches[number], classes))
        y += ROW
    width = max(room[None], *(box.x + box.width for box in boxes)) + 2 + SHARE_COLUMN * (drawing.share(0) is not None)
    return Picture(drawing, boxes, width, y - ROW // 2)
