"""The loops that run over every position on every turn."""

import numpy as np
from llvmlite import ir
from numba import types, uint64
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import intrinsic
from numpy.typing import NDArray

from arena.solver.positions import MOVES, STRIP, Floats

Indices = NDArray[np.int64]
MOVE_COUNT = len(MOVES)
ROUNDING = 1e-13
"""Two values whose ratio is this near to one differ only by rounding."""


@intrinsic
def _mix_strip(
    _: object,
    target: types.Type,
    source: types.Type,
    first: types.Type,
    offsets: types.Type,
    odds: types.Type,
    row: types.Type,
    add: types.Type,
) -> tuple[Signature, object]:
    """Spelt out in vectors, since Numba makes none of a loop as short as a strip."""

    def generate(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: list[ir.Value]) -> ir.Value:
        vector = ir.VectorType(ir.DoubleType(), STRIP)
        first, offsets, row, add = values[2], values[3], values[5], values[6]

        def strip(argument: int, index: ir.Value) -> ir.Value:
            array = context.make_array(signature.args[argument])(context, builder, values[argument])
            return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())

        total = None
        for move in range(MOVE_COUNT):
            there = builder.load(strip(1, builder.add(first, builder.extract_value(offsets, move))), align=8)
            chance = builder.load(strip(4, builder.add(row, row.type(move * STRIP))), align=8)
            term = builder.fmul(chance, there)
            total = term if total is None else builder.fadd(total, term)
        here = strip(0, first)
        with builder.if_else(add) as (adding, replacing):
            with adding:
                builder.store(builder.fadd(total, builder.load(here, align=8)), here, align=8)
            with replacing:
                builder.store(total, here, align=8)
        return context.get_dummy_value()

    return types.void(target, source, types.int64, offsets, odds, types.int64, types.boolean), generate


def mix(
    target: Floats, source: Floats, margin: int, offsets: tuple[int, ...], odds: Floats, rows: Indices, add: bool
) -> None:
    """Each position gets the sum, over the moves, of the move's odds times the source at the move's offset."""
    for strip in range(len(rows)):
        _mix_strip(target, source, margin + strip * STRIP, offsets, odds, rows[strip], add)


def take_best(values: Floats, after: Floats, margin: int, moves: Indices) -> None:
    """The turns to go before the best Wumpus moves, from those after. On the hunter's cell it grabs."""
    cells = len(moves)
    for cell in range(cells):
        first = margin + cell * cells
        for position in range(first, first + cells):
            least = after[uint64(position)]
            for move in range(1, MOVE_COUNT):
                other = after[uint64(position + moves[cell, move])]
                least = other if other < least else least
            values[uint64(position)] = 1 + least
        values[first + cell] = 1


def add_regret(regret: Floats, odds: Floats, after: Floats, values: Floats, margin: int, moves: Indices) -> None:
    """For each move, the turns that it would cost over the best one, times the odds of the position."""
    cells = len(moves)
    for cell in range(cells):
        first = margin + cell * cells
        for move in range(MOVE_COUNT):
            total, offset = regret[move], moves[cell, move]
            for position in range(first, first + cells):
                best = values[uint64(position)]
                cost = 1 + after[uint64(position + offset)] - best
                total[uint64(position)] += odds[uint64(position)] * (cost if cost > best * ROUNDING else 0)
