"""Characters to build a tree for, which note what the building took from them."""

import random

from arena.board.board import Board
from arena.compiler.start import Looked, Start
from arena.world import ReadOnly

OF_THE_BOARD = ("board", "grid", "width", "height", "is_floor")
OF_THE_START = ("x", "y", "index")


class StandIn(ReadOnly):
    """With a `start`, its cell and its draws are placeholders, and nothing else of its situation may be read."""

    was_read: bool
    board_was_read: bool

    def __init__(self, name: str, x: int, y: int, board: Board) -> None:
        vars(self).update(name=name, x=x, y=y, board=board, rng=random.Random(0))
        vars(self).update(was_read=False, board_was_read=False)

    def __getattribute__(self, attribute: str) -> object:
        own = super().__getattribute__("__dict__")
        start: Start | None = own.get("start")
        if attribute in OF_THE_BOARD:
            own["board_was_read"] = True
        elif not attribute.startswith("__") and not attribute.endswith("was_read"):
            if start and start.is_watching:
                if attribute not in (*OF_THE_START, "rng") or own["is_target"]:
                    raise Looked
                return start.rng if attribute == "rng" else start.placeholder(attribute)
            own["was_read"] = True
        return super().__getattribute__(attribute)
