"""A replay, as a page or as a part of the report. `replay.js` animates the data that is gathered here."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from markupsafe import Markup

from arena.board.steps import shift
from arena.explain.drawing import Drawing
from arena.explain.episode import Episode, Side
from arena.game.matchup import NONE, ROLES
from arena.text import printable
from arena.views.pages.rendering import render
from arena.views.pages.tree import inline_svg

LARGEST_SHOWN_WHOLE = 64
NUMBERS = ("turn", "piece", "opponent", "to_x", "to_y", "caught", "left")


class ReplayView(NamedTuple):
    """What `episode.html` draws."""

    episode: Episode
    roles: Sequence[str]
    trees: list[list[tuple[str, Markup]]]
    """For each side, the name and picture of each tree that plays."""
    data: dict[str, object]


def replay_page(episode: Episode) -> str:
    return render("replay.html", title=episode.title, view=replay_view(episode))


def replay_view(episode: Episode, roles: Sequence[str] = ROLES) -> ReplayView:
    """Of a role that is not among `roles`, the page holds the steps and nothing of the trees."""
    span, board = episode.span, episode.board
    difference = episode.difference if episode.difference and episode.difference.turn in span else None
    is_shown = [ROLES[piece >= episode.wumpuses] in roles for piece in range(len(episode.pieces))]
    trees, sides = zip(*(_side(side, is_shown) for side in episode.sides), strict=True)
    data: dict[str, object] = {
        "width": board.width,
        "height": board.height,
        "rows": board.rows if board.has_walls else None,
        "marks": board.marks,
        "closeUp": board.grid > LARGEST_SHOWN_WHOLE,
        "fog": episode.manifest.settings.fog,
        "pieces": episode.pieces,
        "wumpuses": episode.wumpuses,
        "first": span[0],
        "last": span[-1],
        "turns": episode.last_turn,
        "opening": difference
        if difference and episode.first is None
        else (span[0], 0 if "wumpus" in roles else episode.wumpuses),
        "difference": difference,
        "sides": sides,
    }
    return ReplayView(episode, roles, list(trees), data)


def _side(side: Side, is_shown: list[bool]) -> tuple[list[tuple[str, Markup]], dict[str, object]]:
    used = [(id(tree), shown) for tree, shown in zip(side.trees, is_shown, strict=True)]
    trees = dict(zip(used, side.trees, strict=True))
    outlines = [tree.outline if shown else () for (_, shown), tree in trees.items()]
    pictures = [
        (tree.name, inline_svg(Drawing(outline)) if outline else Markup())
        for tree, outline in zip(trees.values(), outlines, strict=True)
    ]
    shown = pd.Series(is_shown)[side.moves["piece"]].to_numpy()
    moves = {column: side.moves[column].astype(int).tolist() for column in NUMBERS}
    moves |= {column: side.moves[column].where(shown, NONE).tolist() for column in ("node", "entered")}
    names = {}
    for column in "action", "state":
        codes, words = pd.factorize(side.moves[column].where(shown))
        moves[column], names[column] = codes.tolist(), list(map(printable, words))
    return pictures, {
        "result": printable(side.replay.result),
        "turns": side.replay.ending.turns,
        "cells": side.opening.cells,
        "headings": list(map(shift, side.opening.headings)),
        "captures": [capture._asdict() for capture in side.opening.captures],
        "treeOf": list(map(list(trees).index, used)),
        "eyes": [tree.eyes for tree in trees.values()],
        "parents": [[node.parent for node in outline] for outline in outlines],
        "moves": moves,
        "names": names,
    }
