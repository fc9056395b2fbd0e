"""Boards, drawn in the terminal."""

from collections.abc import Container, Iterable, Iterator

from rich.text import Text

from arena.board.board import EXIT, FLOOR, HUNTER_START, WALL, WUMPUS_START, Board
from arena.settings.values import Cell
from arena.text import counted
from arena.views.terminal.console import console, say

BARE, IN_VIEW = "·", ":"
STYLES = {
    **dict.fromkeys("Ww+", "red"),
    **dict.fromkeys("Hho", "blue"),
    WALL: "reverse dim",
    BARE: "dim",
    FLOOR: "dim",
    IN_VIEW: "yellow",
    EXIT: "bold green",
}
MOST_CELLS_LISTED = 6


def board_picture(
    board: Board, signs: Iterable[tuple[Cell, str]], xs: range, ys: range, view: Container[Cell] = ()
) -> Text:
    """Where the ranges' step is over 1, a sign stands for a square of cells, and the last one given in it is drawn."""
    scale = xs.step
    drawn = {((x - xs.start) // scale, (y - ys.start) // scale): sign for (x, y), sign in signs}
    lines = [Text() for _ in ys]
    for row, y in enumerate(ys):
        for column, x in enumerate(xs):
            ground = "".join(line[x : x + scale] for line in board.rows[y : y + scale])
            sign = drawn.get((column, row), WALL if 2 * ground.count(WALL) > len(ground) else BARE)
            beside = WALL if sign == WALL else IN_VIEW if (x, y) in view else " "
            for each in (beside, " ") if (sign, beside) == (BARE, IN_VIEW) else (sign, beside):
                lines[row].append(each, STYLES.get(each, "bold"))
    return Text("\n").join(lines)


def marks_of(board: Board) -> list[tuple[Cell, str]]:
    return [(cell, mark) for mark, cells in board.marks.items() for cell in cells]


def print_maps(boards: Iterable[Board]) -> None:
    for number, board in enumerate(boards):
        if number:
            say()
        _print_map(board)


def _print_map(board: Board) -> None:
    """As a plain map file, unless that is too wide for the terminal."""
    out = console()
    say(f"{board.name}: {board.width:,}×{board.height:,}, {counted(board.floor_count, 'floor cell')}", "bold")
    say()
    if out.is_terminal and board.width > out.width:
        scale = -(-board.width // (out.width // 2))
        out.print(board_picture(board, marks_of(board), range(0, board.width, scale), range(0, board.height, scale)))
        say(f"Each sign is {scale}×{scale} cells.", "dim")
    else:
        picture = Text("\n".join(board.rows))
        for sign in (WALL, *board.marks) if out.is_terminal else ():
            picture.highlight_regex(f"[{sign}]+", STYLES.get(sign, "bold"))
        out.print(picture, soft_wrap=True)
    say()
    for line in _facts(board):
        say(line)


def _facts(board: Board) -> Iterator[str]:
    def where(mark: str) -> str:
        cells = board.marks[mark]
        more = f" and {len(cells) - MOST_CELLS_LISTED:,} more" * (len(cells) > MOST_CELLS_LISTED)
        return " ".join(f"{x},{y}" for x, y in cells[:MOST_CELLS_LISTED]) + more

    for side, own, other in ("Wumpuses", WUMPUS_START, HUNTER_START), ("Hunters", HUNTER_START, WUMPUS_START):
        anywhere = "any floor" + f" but {other}" * (other in board.marks)
        yield f"{side} start on {f'{own}: {where(own)}' if own in board.marks else anywhere}"
    yield f"Exits, {EXIT}: {where(EXIT)}" if EXIT in board.marks else "No exit"
    yield from (
        f"Place {mark}: {where(mark)}" for mark in board.marks if mark not in WUMPUS_START + HUNTER_START + EXIT
    )
    if board.walled_off:
        yield f"Counted as wall, since no walk leads there: {counted(board.walled_off, 'floor cell')}"
