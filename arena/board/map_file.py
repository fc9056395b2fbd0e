"""Map files, as plain text or in MovingAI's format, and the built-in maps."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.board.board import FLOOR, WALL, Board, Cell
from arena.board.steps import SHIFTS
from arena.board.walled import walled
from arena.errors import InputError, brief, unknown
from arena.files import File, read_file, typed_path
from arena.text import printable

MAX_MAP_BYTES, MAX_MAP_SIDE, MAX_FLOOR_CELLS = 4 << 20, 8192, 50_000
MOVING_AI = str.maketrans(dict.fromkeys(".GS", FLOOR) | dict.fromkeys("@OTW", WALL))
HEADER = (
    ("type octile", r"type\s+octile"),
    ("height H", r"height\s+(\d{1,9})"),
    ("width W", r"width\s+(\d{1,9})"),
    ("map", "map"),
)
SPACES = " \xa0"


def built_in_maps() -> dict[str, Path]:
    return {path.stem: path for path in sorted((Path(__file__).parents[1] / "maps").glob("*.txt"))}


def find_map(name: str | os.PathLike[str] | Board, folder: Path = Path()) -> Board:
    """A file, relative to `folder`, or else a built-in map."""
    if isinstance(name, Board):
        return name
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"a map must be a file or a built-in map's name, not {brief(name)}")
    path, text = typed_path(name, folder), os.fspath(name)
    if os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
        return read_map(read_file(path, limit=MAX_MAP_BYTES))
    if built_in := built_in_maps().get(text.lower()):
        return read_map(read_file(built_in, built_in.name))
    raise InputError(f"no such file: {unknown('map', text, built_in_maps())}")


def read_map(file: File) -> Board:
    text = _MapText.of(file)
    rows, walled_off = _played_region(text)
    name = printable(unicodedata.normalize("NFC", Path(file.path).stem))
    is_open = len(rows) == len(rows[0]) and not any(WALL in row for row in rows)
    return (Board if is_open else walled)(len(rows[0]), len(rows), name, rows, file, walled_off)


def error_at(board: Board, cell: tuple[int, int], cause: str) -> InputError:
    """An error that points at a cell of a map's file."""
    return _MapText.of(board.file).error(cause, *cell) if board.file else InputError(cause)


class _MapText(NamedTuple):
    """A file's rows, in FLOOR, WALL and marks. They need not be equally long."""

    path: str
    first_line: int
    rows: list[str]

    @classmethod
    def of(cls, file: File) -> "_MapText":
        lines = [line.rstrip(SPACES) for line in file.text.rstrip(SPACES + "\n").split("\n")]
        blank = next((number for number, line in enumerate(lines) if line), None)
        if blank is None:
            raise InputError("the file is empty", file.path, 1)
        text = cls(file.path, blank + 1, lines[blank:])
        return text._as_moving_ai() if re.match(r"type\s+[a-z]", lines[blank], re.IGNORECASE) else text._as_plain()

    def error(self, cause: str, x: int = 0, y: int = 0) -> InputError:
        return InputError(cause, f"{self.path}:{self.first_line + y}:{x + 1}")

    def _as_plain(self) -> "_MapText":
        self._allow_only(f"{SPACES}.#a-zA-Z0-9", "# for a wall, . or a space for floor, and letters or digits as marks")
        return self._replace(rows=[re.sub(f"[{SPACES}]", FLOOR, row.upper()) for row in self.rows])

    def _as_moving_ai(self) -> "_MapText":
        sizes: list[int] = []
        for y, (line, (usage, pattern)) in enumerate(zip([*self.rows, *[""] * 3], HEADER, strict=False)):
            if not (found := re.fullmatch(pattern, line, re.IGNORECASE)):
                raise self.error(f"expected the line `{usage}`, not {brief(line)}", y=y)
            sizes += map(int, found.groups())
        height, width = sizes
        body = _MapText(self.path, self.first_line + len(HEADER), self.rows[len(HEADER) :])
        body._allow_only(".GS@OTWgsotw", ". G S for floor, and @ O T W for walls")
        if len(body.rows) != height:
            raise self.error(f"the height is given as {height:,}, but the map has {len(body.rows):,} rows", 7, 1)
        for y, row in enumerate(body.rows):
            if len(row) != width:
                cause = f"the width is given as {width:,}, but this row has {len(row):,} cells"
                raise body.error(cause, min(len(row), width), y)
        return body._replace(rows=[row.upper().translate(MOVING_AI) for row in body.rows])

    def _allow_only(self, characters: str, usage: str) -> None:
        for y, row in enumerate(self.rows):
            if found := re.search(f"[^{characters}]", row):
                if found[0] == "\t":
                    raise self.error("a tab has no sure width; use spaces or dots", found.start(), y)
                raise self.error(f"unknown character {found[0]!r}; a map has {usage}", found.start(), y)


def _played_region(text: _MapText) -> tuple[tuple[str, ...], int]:
    """The rows with all other floor made wall, and how many cells that was."""
    width, height = max(map(len, text.rows), default=0), len(text.rows)
    if max(width, height) > MAX_MAP_SIDE:
        raise text.error(f"the map is {width:,}×{height:,}; the limit is {MAX_MAP_SIDE:,} cells a side")
    if (count := sum(len(row) - row.count(WALL) for row in text.rows)) > MAX_FLOOR_CELLS:
        raise text.error(f"the map has {count:,} floor cells; the limit is {MAX_FLOOR_CELLS:,}")
    floor = {Cell(found.start(), y): found[0] for y, row in enumerate(text.rows) for found in re.finditer("[^#]", row)}
    marked, regions = [cell for cell, sign in floor.items() if sign != FLOOR], list(_regions(floor))
    region = next(each for each in regions if marked[0] in each) if marked else max(regions, key=len, default=set())
    for cell in marked:
        if cell not in region:
            first = f"{floor[marked[0]]} on line {text.first_line + marked[0].y}, column {marked[0].x + 1}"
            raise text.error(f"no walk leads from this {floor[cell]} to the {first}", *cell)
    if len(region) < 2:
        raise text.error("a map needs at least two floor cells that touch", *next(iter(region), ()))
    rows = [bytearray(WALL * width, "ascii") for _ in range(height)]
    for cell in region:
        rows[cell.y][cell.x] = ord(floor[cell])
    return tuple(row.decode() for row in rows), count - len(region)


def _regions(floor: dict[Cell, str]) -> Iterator[set[Cell]]:
    unvisited = set(floor)
    for first in filter(unvisited.__contains__, floor):
        region = [first]
        unvisited.remove(first)
        for x, y in region:
            beside = unvisited.intersection(Cell(x + dx, y + dy) for dx, dy in SHIFTS.values())
            unvisited -= beside
            region += beside
        yield set(region)
