"""Trees as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Sequence

from arena.explain.drawing import Drawing
from arena.text import printable
from arena.trees.layout import Way

CLASSES = {"lit": "stroke:#c2410c,stroke-width:3px", "never": "stroke-dasharray:4 3,color:#888"}


def flowchart(drawings: Sequence[Drawing]) -> str:
    lines = ["flowchart TD"]
    for index, drawing in enumerate(drawings):
        chart = list(_chart(drawing, f"t{index}n"))
        if len(drawings) > 1:
            chart = [f'subgraph t{index} ["{_text(drawing.title)}"]', *(f"  {line}" for line in chart), "end"]
        lines += [f"  {line}" for line in chart]
    return "\n".join([*lines, *(f"  classDef {name} {style}" for name, style in CLASSES.items())]) + "\n"


def _chart(drawing: Drawing, prefix: str) -> Iterator[str]:
    for number, node in enumerate(drawing.outline):
        label = '"' + "<br>".join(_text(line) for line in (node.label, drawing.note(number)) if line) + '"'
        shape = f"([{label}])" if node.way in (Way.ACT, Way.ENTER) else "{{" + label + "}}"
        mark = ":::lit" if number in drawing.chances else ":::never" if drawing.share(number) == 0 else ""
        if node.parent is not None:
            lead = f'{prefix}{node.parent} -->|"{_text(node.branch)}"| '
        else:
            lead = f'{prefix}{number}s["state {_text(node.branch)}"] --> ' if number else ""
        yield f"{lead}{prefix}{number}{shape}{mark}"


def _text(text: str) -> str:
    """Mermaid reads HTML, Markdown and formulas in a label, but not in its own entity codes."""
    return re.sub(r"[^\w ,.()]|_", lambda match: f"#{ord(match[0])};", printable(text)) or " "
