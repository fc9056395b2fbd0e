"""A replay, in the terminal: a map of each side's trails, then the moves and the reason for each."""

from itertools import pairwise
from typing import Any

from rich.columns import Columns
from rich.text import Text

from arena.explain.episode import TURNS_BEFORE_A_DIFFERENCE, Episode, Moment, Side, lit_path
from arena.text import printable
from arena.views.terminal.console import console, print_table, say
from arena.views.terminal.tree import print_tree

MOST_MOVES = 2_000
LARGEST_MAP = 36
KEY = "W, H: where they end   w, h: where they start   X: a capture   +, o: their trails"
STYLES = {"W": "bold red", "w": "red", "+": "red", "H": "bold blue", "h": "blue", "o": "blue", "X": "bold", "·": "dim"}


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
    grid = episode.replays[0].key.grid
    scale = -(-grid // LARGEST_MAP)
    console().print(Columns([_map(episode, side, grid, scale) for side in episode.sides], padding=(0, 4)))
    say(KEY + (f"   (each mark is {scale}×{scale} cells)" if scale > 1 else ""), "dim")
    say()


def _map(episode: Episode, side: Side, grid: int, scale: int) -> Text:
    letters = [name[0] for name in episode.pieces]
    tracks = side.tracks_before(episode.last_turn + 1)
    marks = {cell: "+o"[is_hunter] for is_hunter in (False, True) for cell in tracks.trail(is_hunter)}
    marks = {(x // scale, y // scale): mark for (x, y), mark in marks.items()}
    for cells, case in (side.replay.start, str.lower), (tracks.cells, str.upper):
        marks |= {(c[0] // scale, c[1] // scale): case(name) for c, name in zip(cells, letters, strict=True) if c}
    marks |= {(x // scale, y // scale): "X" for *_, (x, y) in tracks.captures}
    text, places = Text.assemble((printable(side.name), "bold")), range(-(-grid // scale))
    for y in places:
        text.append("\n")
        for mark in (marks.get((x, y), "·") for x in places):
            text.append(f"{mark} ", STYLES[mark])
    return text


def _print_difference(episode: Episode, moment: Moment) -> None:
    for side in episode.sides:
        outline, moves = side.trees[moment.piece].outline, side.moves[side.moves["turn"] == moment.turn]
        for move in moves[moves["piece"] == moment.piece].itertuples():
            path = lit_path(outline, move.node, move.entered)
            say(f"{side.name}, {episode.pieces[moment.piece]}: {_step(move)}")
            print_tree(outline, dict.fromkeys(path, "◀"), dict.fromkeys(path, "bold green"))
            say()


def _print_moves(episode: Episode) -> None:
    side = episode.sides[0]
    rows = [
        (f"{move.turn:,}", episode.pieces[move.piece], _step(move), _action(episode, move), _reason(side, move))
        for move in side.moves.itertuples()
    ]
    print_table(("turn", "who", "move", "action", "why"), rows, numeric=["turn"])


def _print_both(episode: Episode, span: range) -> None:
    columns = [
        {Moment(move.turn, move.piece): f"{_step(move)}  {_action(episode, move)}" for move in moves.itertuples()}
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


def _step(move: Any) -> str:
    here, there = f"{move.x},{move.y}", f"{move.to_x},{move.to_y}"
    return f"at {here}" if here == there else f"{here} → {there}"


def _action(episode: Episode, move: Any) -> str:
    state = f" (in {move.state})" if isinstance(move.state, str) else ""
    return f"{move.action}{state}" + (f", catches {episode.pieces[move.opponent]}" if move.caught else "")


def _reason(side: Side, move: Any) -> str:
    outline = side.trees[move.piece].outline
    path = [outline[number] for number in lit_path(outline, move.node, move.entered)]
    return ", ".join(
        above.label if below.parent is None else f"{above.label} {below.branch}" for above, below in pairwise(path)
    )
