"""A replay, as a page or as a part of the report. `replay.js` animates the data that is gathered here."""

from typing import Any, NamedTuple

from markupsafe import Markup

from arena.explain.drawing import Drawing
from arena.explain.episode import Episode, Side
from arena.store.manifest import StoredTree
from arena.text import printable
from arena.views.pages.rendering import render
from arena.views.pages.tree import inline_svg

MOST_MOVES = 50_000
NUMBERS = ("turn", "piece", "opponent", "to_x", "to_y", "node", "entered", "caught")


class Screen(NamedTuple):
    """What `episode.html` draws."""

    episode: Episode
    omission: str | None
    trees: list[list[tuple[str, Markup]]]
    """For each side, the name and picture of each tree that plays."""
    data: dict[str, Any]


def replay_page(episode: Episode, first: int | None = None) -> str:
    return render("replay.html", title=episode.title, screen=screen(episode, first))


def screen(episode: Episode, first: int | None = None) -> Screen:
    span, difference = episode.span(first, MOST_MOVES), episode.difference
    opening = difference if difference and difference.turn in span and first is None else None
    trees = [[side.tree_of(piece) for piece in range(len(episode.pieces))] for side in episode.sides]
    distinct = [list({id(tree): tree for tree in each}.values()) for each in trees]
    data = {
        "grid": episode.replays[0].key.grid,
        "fog": episode.manifest.settings.fog,
        "pieces": episode.pieces,
        "wumpuses": sum(name.startswith("Wumpus") for name in episode.pieces),
        "first": span[0],
        "last": span[-1],
        "turns": episode.last_turn,
        "opening": (opening or (span[0], 0)),
        "difference": difference if difference and difference.turn in span else None,
        "sides": [_side(*each, span) for each in zip(episode.sides, trees, distinct, strict=True)],
    }
    pictures = [[(tree.name, inline_svg(Drawing(tree.outline))) for tree in each] for each in distinct]
    return Screen(episode, episode.omission(span), pictures, data)


def _side(side: Side, trees: list[StoredTree], distinct: list[StoredTree], span: range) -> dict[str, Any]:
    moves, places = side.during(span), {id(tree): place for place, tree in enumerate(distinct)}
    named = {column: moves[column].cat for column in ("action", "state")}
    return {
        "ending": str(side.replay.ending),
        "cells": side.cells_before(span[0]),
        "treeOf": [places[id(tree)] for tree in trees],
        "parents": [[node.parent for node in tree.outline] for tree in distinct],
        "moves": {column: moves[column].astype(int).tolist() for column in NUMBERS}
        | {column: values.codes.tolist() for column, values in named.items()},
        "names": {column: list(map(printable, values.categories)) for column, values in named.items()},
    }
