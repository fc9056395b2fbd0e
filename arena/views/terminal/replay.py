"""A replay, in the terminal: a map of each side's trails, then the moves and the reason for each."""

from collections.abc import Iterator
from itertools import pairwise, product

import pandas as pd
from rich.columns import Columns
from rich.text import Text

from arena.board.board import EXIT, Board
from arena.explain.episode import TURNS_BEFORE_A_DIFFERENCE, Episode, Moment, Side, lit_path
from arena.explain.tracks import Tracks
from arena.settings.values import Cell
from arena.text import printable
from arena.views.terminal.board import board_picture, marks_of
from arena.views.terminal.console import console, print_table, say
from arena.views.terminal.tree import print_tree

MOST_MOVES = 2_000
LARGEST_MAP = 36
CLOSE_UP = 21


def print_replay(episode: Episode) -> None:
    span = episode.span
    if episode.first is None and episode.difference:
        span = range(max(span.start, episode.difference.turn - TURNS_BEFORE_A_DIFFERENCE), span.stop)
    say(f"{episode.title} {episode.setting}", "bold")
    say()
    _print_maps(episode)
    if episode.contrast:
        say(episode.contrast, "bold")
        say()
    if episode.difference and episode.difference.turn in span:
        _print_difference(episode, episode.difference)
    if len(episode.sides) == 1:
        _print_moves(episode)
    else:
        _print_both(episode, span)
    say()
    if omission := episode.omission(span):
        say(omission)
    for side in episode.sides:
        say(f"Result: {side.replay.result}. {side.provenance}")
        for warning in side.replay.warnings:
            say(warning, "red")


def _print_maps(episode: Episode) -> None:
    """As the game ends, or before the turn that was asked for. A large board is also shown close up."""
    board, scale = episode.board, -(-episode.board.grid // LARGEST_MAP)
    moments = [(side, side.opening if episode.first else side.closing) for side in episode.sides]
    whole = range(0, board.width, scale), range(0, board.height, scale)
    _print_pictures(episode, [(*moment, *whole) for moment in moments])
    verb, wumpus = f"are before turn {episode.first:,}" if episode.first else "end", episode.pieces[0]
    key = [f"W, H: where they {verb}", "w, h: where they start", "X: a capture", "+, o: their trails"]
    key += ["##: wall"] * board.has_walls + ["E: exit"] * (EXIT in board.marks)
    key += [f"colons: in view of {wumpus}"] * _has_view(episode)
    say("   ".join(key) + f"   (each mark is {scale}×{scale} cells)" * (scale > 1), "dim")
    if scale > 1:
        say()
        _print_pictures(episode, [(side, tracks, *_around(tracks.cells[0], board)) for side, tracks in moments])
        say(f"Close up, around {wumpus}", "dim")
    say()


def _has_view(episode: Episode) -> bool:
    """A row and a column of an open grid need no drawing."""
    return bool(episode.board.name) or any(side.trees[0].eyes for side in episode.sides)


def _around(cell: Cell | None, board: Board) -> tuple[range, range]:
    x, y = (at - CLOSE_UP // 2 for at in cell or (0, 0))
    xs, ys = (
        range(length)[max(0, min(first, length - CLOSE_UP)) :][:CLOSE_UP]
        for first, length in ((x, board.width), (y, board.height))
    )
    return xs, ys


def _print_pictures(episode: Episode, views: list[tuple[Side, Tracks, range, range]]) -> None:
    pictures = []
    for side, tracks, xs, ys in views:
        view = {cell for cell in product(xs, ys) if xs.step == 1 and _has_view(episode) and side.sees(tracks, 0, cell)}
        picture = board_picture(episode.board, _signs(episode, side, tracks), xs, ys, view)
        corner = f"  from {xs.start},{ys.start}" * bool(xs.start or ys.start)
        pictures.append(Text.assemble((printable(side.name), "bold"), (corner, "dim"), "\n", picture))
    console().print(Columns(pictures, padding=(0, 4)))


def _signs(episode: Episode, side: Side, tracks: Tracks) -> Iterator[tuple[Cell, str]]:
    """Each covers those before it."""
    letters = [name[0] for name in episode.pieces]
    yield from ((cell, "+o"[is_hunter]) for is_hunter in (False, True) for cell in tracks.trail(is_hunter))
    yield from ((cell, mark) for cell, mark in marks_of(episode.board) if mark not in letters)
    yield from zip(side.replay.start, map(str.lower, letters), strict=True)
    yield from ((cell, letter) for cell, letter in zip(tracks.cells, letters, strict=True) if cell)
    yield from ((capture.at, "X") for capture in tracks.captures)


def _print_difference(episode: Episode, moment: Moment) -> None:
    for side in episode.sides:
        outline, moves = side.trees[moment.piece].outline, side.moves[side.moves["turn"] == moment.turn]
        for _, move in moves[moves["piece"] == moment.piece].iterrows():
            path = lit_path(outline, move.node, move.entered)
            say(f"{side.name}, {episode.pieces[moment.piece]}: {_step(move)}")
            print_tree(outline, dict.fromkeys(path, "◀"), dict.fromkeys(path, "bold green"))
            say()


def _print_moves(episode: Episode) -> None:
    side = episode.sides[0]
    rows = [
        (f"{move.turn:,}", episode.pieces[move.piece], _step(move), _action(episode, move), _reason(side, move))
        for _, move in side.moves.iterrows()
    ]
    print_table(("turn", "who", "move", "action", "why"), rows, numeric=["turn"])


def _print_both(episode: Episode, span: range) -> None:
    columns = [
        {Moment(move.turn, move.piece): f"{_step(move)}  {_action(episode, move)}" for _, move in moves.iterrows()}
        for moves in (side.moves[side.moves["turn"] >= span.start] for side in episode.sides)
    ]
    rows = [
        (
            "▶" * (moment == episode.difference),
            f"{moment.turn:,}",
            episode.pieces[moment.piece],
            *(column.get(moment, "") for column in columns),
        )
        for moment in sorted(set().union(*columns))
    ]
    print_table(("", "turn", "who", *(side.name for side in episode.sides)), rows, numeric=["turn"])


def _step(move: pd.Series) -> str:
    here, there = f"{move.x},{move.y}", f"{move.to_x},{move.to_y}"
    return f"at {here}" if here == there else f"{here} → {there}"


def _action(episode: Episode, move: pd.Series) -> str:
    state = f" (in {move.state})" if isinstance(move.state, str) else ""
    result = f", catches {episode.pieces[move.opponent]}" if move.caught else ", leaves by the exit" * move.left
    return f"{move.action}{state}{result}"


def _reason(side: Side, move: pd.Series) -> str:
    outline = side.trees[move.piece].outline
    path = [outline[number] for number in lit_path(outline, move.node, move.entered)]
    return ", ".join(
        above.label if below.parent is None else f"{above.label} {below.branch}" for above, below in pairwise(path)
    )
