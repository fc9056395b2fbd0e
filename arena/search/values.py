"""Random values for a node's parameters: new ones, and ones near to another."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from arena.board.board import Board
from arena.trees.ranges import Between, Letters, Named, Range

T = TypeVar("T")
Cell = list[int]
STEPS_IN_A_RANGE = 20
"""A continuous parameter is cut into these, which keeps it short to read and lets candidates repeat."""
MOST_PLACES = 8
STRIDES = 1, 1, 1, 2, 3


class Values:
    def __init__(self, boards: Sequence[Board]) -> None:
        """A place must be on every board."""
        self._boards = boards
        self.marks = "".join(mark for mark in boards[0].marks if all(mark in board.marks for board in boards))
        self._extent = min(board.width for board in boards), min(board.height for board in boards)

    def near(self, old: object, values: Range, states: Sequence[str], rng: Random) -> object:
        """Any value, if `old` is None."""
        match values:
            case Between(low, high):
                steps = [float(f"{low + (high - low) * n / STEPS_IN_A_RANGE:.4g}") for n in range(STEPS_IN_A_RANGE + 1)]
                return _neighbour(old, steps, rng)
            case Letters():
                return _text(old if isinstance(old, str) else "", values, rng)
            case Named.STATE:
                return rng.choice(states)
            case Named.MARK | Named.MARKS if self.marks and not isinstance(old, list) and (old or rng.random() < 0.5):
                return self.near(old, Letters(self.marks, 1 if values is Named.MARK else MOST_PLACES), states, rng)
            case Named.MARK:
                return self._cell(old if isinstance(old, list) else None, rng)
            case Named.MARKS:
                return self._cells(old if isinstance(old, list) else [], rng)
        return _neighbour(old, values, rng)

    def _cell(self, old: Cell | None, rng: Random) -> Cell:
        """The edges and the middle are tried more often than their share."""
        for _ in range(100):
            cell = [rng.choice((0, side // 2, side - 1, rng.randrange(side))) for side in self._extent]
            if old:
                axis, new = rng.randrange(2), cell
                cell, stride = list(old), rng.choice((-1, 1)) * rng.choice(STRIDES)
                cell[axis] = new[axis] if rng.random() < 0.3 else old[axis] + stride
            if all(board.is_floor(*cell) for board in self._boards):
                break
        return cell

    def _cells(self, old: list[Cell], rng: Random) -> list[Cell]:
        if not old or not all(isinstance(cell, list) for cell in old):
            return [self._cell(None, rng) for _ in range(rng.choice((2, 2, 3, 4)))]
        if rng.random() < 0.3:
            return _edited(old, lambda: self._cell(None, rng), rng)[:MOST_PLACES]
        moved = rng.randrange(len(old))
        return [self._cell(cell, rng) if index == moved else cell for index, cell in enumerate(old)]


def _neighbour(old: object, values: Sequence[object], rng: Random) -> object:
    if old is None or old not in values or rng.random() < 0.25:
        return rng.choice(values)
    return values[(values.index(old) + rng.choice((-1, 1)) * rng.choice(STRIDES)) % len(values)]


def _text(old: str, letters: Letters, rng: Random) -> str:
    if old:
        return "".join(_edited(list(old), lambda: rng.choice(letters.alphabet), rng))[: letters.longest]
    runs = rng.choices(letters.alphabet, k=rng.randint(1, 4))
    repeats = rng.randint(1, max(1, letters.longest // len(runs))) if letters.longest > MOST_PLACES else 1
    return "".join(letter * repeats for letter in runs)[: letters.longest]


def _edited(items: list[T], draw: Callable[[], T], rng: Random) -> list[T]:
    """With a short stretch dropped, doubled, reversed, turned, lengthened or changed."""
    start = rng.randrange(len(items))
    end = start + rng.choice((1, 1, 2, 2, 3, 4, len(items)))
    piece, new = items[start:end], [draw()]
    edits = piece[:0], piece * 2, piece[::-1], piece[1:] + piece[:1], new + piece, new + piece[1:], new * len(piece)
    return items[:start] + rng.choice(edits) + items[end:] or new
