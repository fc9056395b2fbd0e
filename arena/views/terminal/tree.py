"""A tree's outline, drawn in the terminal."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from arena.explain.drawing import Drawing
from arena.text import printable
from arena.trees.outline import Outline
from arena.views.terminal.console import console, say

LAST_NOTE_COLUMN = 72
BAR_WIDTH = 12


def print_drawings(drawings: Sequence[Drawing]) -> None:
    for index, drawing in enumerate(drawings):
        if index:
            say()
        say(drawing.title, "bold")
        for caption in drawing.captions:
            say(caption)
        say()
        numbers = range(len(drawing.outline))
        styles = {number: "dim" for number in numbers if drawing.share(number) == 0}
        styles |= dict.fromkeys(drawing.chances, "bold green")
        print_tree(drawing.outline, {number: _note(drawing, number) for number in numbers}, styles)


def _note(drawing: Drawing, number: int) -> str:
    """Colour alone marks nothing, since it is lost in a pipe."""
    share, note = drawing.share(number), drawing.share_text(number)
    if share is not None:
        note = (f"{note:>6} {'█' * round(share * BAR_WIDTH)}" if share else note).ljust(BAR_WIDTH + 9)
    if fog := drawing.fog_text(number):
        note += f"{fog}  "
    if number in drawing.chances:
        note += f"◀ {drawing.chance_text(number)}"
    return note.rstrip()


def print_tree(
    outline: Outline, notes: Mapping[int, str] | None = None, styles: Mapping[int, str] | None = None
) -> None:
    """`notes` are set in a column to the right, and `styles` are Rich's; both are by node number."""
    console().print(Text("\n").join(tree_lines(outline, notes, styles)), soft_wrap=True)


def tree_lines(
    outline: Outline, notes: Mapping[int, str] | None = None, styles: Mapping[int, str] | None = None
) -> list[Text]:
    """One line for each node, in the outline's order."""
    lines = _bare_lines(outline, styles or {})
    column = min(max(line.cell_len for line in lines), LAST_NOTE_COLUMN)
    for number, note in (notes or {}).items():
        if note:
            lines[number].append(" " * (2 + max(0, column - lines[number].cell_len)))
            lines[number].append(printable(note), (styles or {}).get(number))
    return lines


def _bare_lines(outline: Outline, styles: Mapping[int, str]) -> list[Text]:
    last_child = {node.parent: number for number, node in enumerate(outline)}
    lines, indents = [], []
    for number, node in enumerate(outline):
        if node.parent is None:
            indents.append("")
            lead = f"state {node.branch}: " if number else ""
        else:
            fork, rail = ("└─ ", "   ") if last_child[node.parent] == number else ("├─ ", "│  ")
            indents.append(indents[node.parent] + rail)
            lead = f"{indents[node.parent]}{fork}{node.branch}: "
        lines.append(Text.assemble((printable(lead), "dim"), (printable(node.label), styles.get(number, ""))))
    return lines
