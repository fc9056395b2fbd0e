"""A board's questions, as generated code. An open grid's methods are compiled as they stand; a map's are looked up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.board.board import Board, Cell
from arena.board.steps import ANY_STEP
from arena.compiler.code import number
from arena.compiler.values import Builtin, Method, Obstacle, Value, View
from arena.limits import MAX_GRID

if TYPE_CHECKING:
    from arena.compiler.situation import Situation

LONGEST_WALK = 2**16 - 1
MARK_CODES = 128
QUESTIONS = ("is_floor", "distance", "in_line", "way", "way_out", "open_steps")


class Geometry:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.math, self.has_walls = situation, situation.math, situation.setting.walls
        self._on_floor: set[tuple[str, str]] = set()
        """Pairs of variables that are sure to hold a floor cell."""

    def read(self, attribute: str) -> Value:
        if attribute in QUESTIONS and not self.has_walls:
            return Method(getattr(Board, attribute), View("board"))
        if attribute in QUESTIONS or (attribute == "passage_steps" and self.has_walls):
            return Builtin(getattr(self, attribute))
        match attribute:
            case "has_walls":
                return self.has_walls
            case "grid" | "width" | "height":
                return self.situation.read(View("me"), attribute)
            case "centre":
                return self._floor(*(self.situation.scalar(f"centre_{axis}", 0, MAX_GRID) for axis in "xy"))
        raise Obstacle(f"it reads board.{attribute}")

    def is_floor(self, x: Value, y: Value) -> Value:
        return self._is_sure(x, y) or self.math.compare("!=", self._word(x, y), 0)

    def open_steps(self, x: Value, y: Value) -> Value:
        if not self._is_sure(x, y):
            raise Obstacle("it asks for the open steps of a cell that may not be floor")
        return self._call("walls.steps_of", self._word(x, y), high=ANY_STEP)

    def passage_steps(self, x: Value, y: Value) -> Value:
        self.open_steps(x, y)
        return self._look_up("uint8", "passages", self._number(x, y), ANY_STEP)

    def in_line(self, *cells: Value) -> Value:
        if not self.has_walls:
            return self.math.either(*(self.math.compare("==", gap, 0) for gap in self._gaps(*cells)))
        arguments = *self._gaps(*cells), self._word(*cells[:2]), self._word(*cells[2:])
        return self.math.both(self._are_floor(*cells), self._call("walls.words_in_line", *arguments, kind=bool))

    def distance(self, *cells: Value) -> Value:
        return self._or_plain(cells, self._of_pair("uint16", "walks", cells, LONGEST_WALK), "manhattan")

    def way(self, *cells: Value) -> Value:
        return self._or_plain(cells, self.math.binary("&", self._of_pair("uint8", "ways", cells, 255), 15), "toward")

    def way_out(self, *cells: Value) -> Value:
        return self._or_plain(cells, self.math.binary(">>", self._of_pair("uint8", "ways", cells, 255), 4), "away")

    def nearest_marked(self, x: Value, y: Value, mark: Value) -> Cell:
        math = self.math
        code = ord(mark.upper()[0]) if isinstance(mark, str) and len(mark) == 1 else _whole(mark)
        is_code = math.both(math.compare(">=", code, 0), math.compare("<", code, MARK_CODES))
        row = self._look_up("int32", "marks", math.select(is_code, code, 0), 2**22)
        math.raise_if(is_missing := math.compare("==", row, 0))
        cell = self._look_up("int32", "marks", math.select(is_missing, 0, math.binary("+", row, self._number(x, y))))
        halves = f"{cell.name} & 0xFFFF", f"{cell.name} >> 16"
        return self._floor(*(math.let(half, int, 0, MAX_GRID - 1) for half in halves))

    def _floor(self, x: Value, y: Value) -> Cell:
        self._on_floor.add((x.name, y.name))
        return Cell(x, y)

    def _record_at(self, x: Value, y: Value) -> str | None:
        """The character whose cell this is, if it is one's."""
        for record in "me", "target", "tile.ally":
            if {f"{record}.x", f"{record}.y"} <= self.situation.reads and (x, y) == (
                self.situation.column(record, "x"),
                self.situation.column(record, "y"),
            ):
                return record
        return None

    def _is_sure(self, x: Value, y: Value) -> bool:
        return bool(self._record_at(x, y)) or (number(x).name, number(y).name) in self._on_floor

    def _are_floor(self, *cells: Value) -> Value:
        return self.math.both(self.is_floor(*cells[:2]), self.is_floor(*cells[2:]))

    def _word(self, x: Value, y: Value) -> Value:
        if record := self._record_at(x, y):
            return self.situation.column(record, "word")
        board = self.situation.scalar("cells"), self.read("width"), self.read("height")
        return self._call("walls.word_at", *board, _whole(x), _whole(y), high=2**32 - 1)

    def _number(self, x: Value, y: Value) -> Value:
        """Among the floor cells."""
        if self.has_walls:
            return self.math.binary("&", self._word(x, y), 0xFFFF)
        return self.math.binary("+", self.math.binary("*", y, self.read("width")), x)

    def _gaps(self, x: Value, y: Value, to_x: Value, to_y: Value) -> tuple[Value, Value]:
        return self.math.binary("-", to_x, x), self.math.binary("-", to_y, y)

    def _of_pair(self, kind: str, table: str, cells: tuple[Value, ...], high: int) -> Value:
        count = self.situation.scalar("floor_count", 2, MAX_GRID**2)
        words = ", ".join(each.name for each in (count, self._word(*cells[:2]), self._word(*cells[2:])))
        return self._look_up(kind, table, self.math.let(f"walls.pair({words}, here)", int, 0, 2**32), high)

    def _or_plain(self, cells: tuple[Value, ...], looked_up: Value, function: str) -> Value:
        if (are_floor := self._are_floor(*cells)) is True:
            return looked_up
        gaps = self._gaps(*cells)
        high = sum(max(-number(gap).low, number(gap).high) for gap in gaps) if function == "manhattan" else ANY_STEP
        return self.math.select(are_floor, looked_up, self._call(f"steps.{function}", *gaps, high=high))

    def _look_up(self, kind: str, table: str, index: Value, high: int = 2**31 - 1) -> Value:
        address = self.situation.scalar(table)
        return self.math.let(f"look_up({kind}, {address.name}, {number(index).name})", int, 0, high)

    def _call(self, function: str, *arguments: Value, kind: type = int, high: int = 1) -> Value:
        return self.math.let(f"{function}({', '.join(number(each).name for each in arguments)})", kind, 0, high)


def _whole(value: Value) -> Value:
    if number(value).kind is float:
        raise Obstacle("it gives a float for a cell of a map")
    return value
