"""A tree and what is to be marked on it, for the terminal, SVG or Mermaid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from arena.text import percent
from arena.trees.outline import Outline

NEVER_TAKEN = "never taken"


@dataclass(frozen=True)
class Drawing:
    outline: Outline
    title: str = ""
    captions: tuple[str, ...] = ()
    visits: Sequence[int] | None = None
    """How often each node was visited in a run."""
    fogged: Sequence[int] | None = None
    """How many of those visits the fog cut short."""
    chances: Mapping[int, float] = field(default_factory=dict)
    """The nodes that one decision may pass, each with its probability."""

    def captioned(self, *captions: str) -> Self:
        return replace(self, captions=tuple(filter(None, (*self.captions, *captions))))

    def share(self, number: int) -> float | None:
        """Of the root's visits; None unless the tree made a decision in a run."""
        return self.visits[number] / self.visits[0] if self.visits and self.visits[0] else None

    def share_text(self, number: int) -> str:
        share = self.share(number)
        return "" if share is None else percent(share) if share else NEVER_TAKEN

    def fog_text(self, number: int) -> str:
        if not (self.visits and self.fogged and self.fogged[number]):
            return ""
        return f"fog cut {percent(self.fogged[number] / self.visits[number])} short"

    def chance_text(self, number: int) -> str:
        chance = self.chances.get(number, 1)
        return "" if chance > 1 - 1e-12 else f"chance {percent(chance)}"

    def note(self, number: int) -> str:
        return ", ".join(filter(None, (self.share_text(number), self.fog_text(number), self.chance_text(number))))


def path_to(outline: Outline, number: int | None) -> list[int]:
    """The nodes from a root down to this one."""
    path = []
    while number is not None:
        path.append(number)
        number = outline[number].parent
    return path[::-1]
