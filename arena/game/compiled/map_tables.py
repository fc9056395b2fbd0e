"""The tables in which compiled code looks up a map. Those over all pairs of cells are built once on a machine."""

import os
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from arena.board.board import Board
from arena.board.steps import toward
from arena.board.walks import UNREACHED, measure_walks, ways
from arena.board.walled import PAIR_TABLES, Walled, require_memory, walled
from arena.cache_folder import locked
from arena.compiler.geometry import MARK_CODES
from arena.game.compiled.addresses import TABLE_PADDING
from arena.game.compiled.cache import call
from arena.game.compiled.walls import STEPS_SHIFT, STRETCH_SHIFT

Table = NDArray[np.generic]
Numbers = NDArray[np.uint16]

BYTES_KEPT = 1 << 30
"""Of other maps' tables, in the cache folder."""
GOALS_AT_ONCE = 256
_BUILDING = threading.Lock()


def tables(board: Board, names: Collection[str]) -> dict[str, Table]:
    """By the name of the tile's field for its address."""
    with _BUILDING:
        return {name: _table(board, name) for name in names}


@lru_cache(maxsize=32)
def _table(board: Board, name: str) -> Table:
    with_tables = board if isinstance(board, Walled) else walled(board.width, board.height, board.name, board.rows)
    return _pair_table(with_tables, name) if name in PAIR_TABLES else _SMALL_TABLES[name](with_tables)


def _cells(board: Walled) -> Table:
    words = np.zeros((board.height, board.width), np.uint32)
    xs, ys = np.array(board.floor).T
    steps, stretches = np.array(bytearray(board.openings), np.int64), np.array(board.stretches)
    words[ys, xs] = np.arange(len(xs)) | steps << STEPS_SHIFT | stretches << STRETCH_SHIFT
    return words


def _marks(board: Walled) -> Table:
    """For each character's code, where that mark's row starts, or 0. A row has x | y << 16 for each floor cell."""
    starts = np.zeros(MARK_CODES, np.int32)
    for number, mark in enumerate(board.marks):
        starts[ord(mark)] = MARK_CODES + number * board.floor_count
    rows = (np.array(board.nearest_cells(mark)) @ (1, 1 << 16) for mark in board.marks)
    return np.concatenate([starts, *rows, np.zeros(board.floor_count * (not board.marks), int)], dtype=np.int32)


_SMALL_TABLES: dict[str, Callable[[Walled], Table]] = {
    "cells": _cells,
    "marks": _marks,
    "passages": lambda board: np.frombuffer(board.passages + bytes(TABLE_PADDING), np.uint8),
}


def _pair_table(board: Walled, name: str) -> Table:
    path, size = board.table_path(name), board.floor_count**2 * PAIR_TABLES[name] + TABLE_PADDING
    with locked(path.with_suffix(".lock")):
        with suppress(OSError, ValueError):
            stored = np.memmap(path, np.uint8, "r", shape=size)
            with suppress(OSError):
                path.touch()
            return stored
        require_memory(board, [name])
        table = _built(board, name, size)
        with suppress(OSError):
            _save(table, path)
            return np.memmap(path, np.uint8, "r")
        return table


def _built(board: Walled, name: str, size: int) -> NDArray[np.uint8]:
    table, count = np.zeros(size, np.uint8), board.floor_count
    rows = table[:-TABLE_PADDING].view(f"u{PAIR_TABLES[name]}").reshape(count, count)
    neighbours, cells, scratch = np.array(board.neighbours), np.array(board.floor), np.zeros((2, count), np.uint16)
    fill = fill_walks if name == "walks" else fill_ways
    for first in range(0, count, GOALS_AT_ONCE):  # in parts, so that Ctrl-C is heard
        call(fill, neighbours, cells, first, rows[first : first + GOALS_AT_ONCE], *scratch)
    return table


def fill_walks(neighbours: Numbers, cells: Numbers, first: int, rows: Numbers, queue: Numbers, _: Numbers) -> None:
    for row in range(len(rows)):
        rows[row].fill(UNREACHED)
        queue[0] = first + row
        measure_walks(neighbours, 1, queue, rows[row])  # type: ignore[arg-type]


def fill_ways(neighbours: Numbers, cells: Numbers, first: int, rows: Numbers, queue: Numbers, walks: Numbers) -> None:
    for row in range(len(rows)):
        walks.fill(UNREACHED)
        goal = queue[0] = first + row
        measure_walks(neighbours, 1, queue, walks)  # type: ignore[arg-type]
        for cell in range(uint64(len(cells))):
            direct = toward(cells[goal, 0] - cells[cell, 0], cells[goal, 1] - cells[cell, 1])
            rows[row, cell] = ways(neighbours, walks, cell, direct)  # type: ignore[arg-type]


def _save(table: Table, path: Path) -> None:
    others = [each for name in PAIR_TABLES for each in path.parent.glob(f"*.{name}") if each.stem != path.stem]
    kept = 0
    for other in sorted(others, key=lambda each: -each.stat().st_mtime):
        if (kept := kept + other.stat().st_size) > BYTES_KEPT:
            other.unlink()
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            stream.write(table.data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
