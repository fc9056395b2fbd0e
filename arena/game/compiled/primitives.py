"""What the compiled engine needs beyond plain Numba, and the shared rules made callable from it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, int16, int32, njit, types, uint16, uint32
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import intrinsic, overload, register_jitable

from arena.board import eyes, steps, walks
from arena.game import randomness, rules
from arena.game.compiled.addresses import Typed
from arena.game.compiled.tile import CHARACTER, FRESH, LANE_GROUP, LANES, LUCK, TILE
from arena.game.log import MOVE

# Nothing in the engine allocates, so it does without reference counts, which cost an atomic operation per call.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_INNER = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
INLINED = _INNER | {"forceinline": True}
kernel = njit(**_INNER)
per_lane = njit(**INLINED)
"""For a function that is called once per lane, where a call would cost more than its work."""

TURN_LOOP = types.void(from_dtype(TILE), from_dtype(CHARACTER), from_dtype(CHARACTER))
DRAW = types.int64(types.int64, types.int64)
NODE_LOOP = int16(*TURN_LOOP.args, types.CPointer(types.int32), types.CPointer(types.float64), int16)


@intrinsic
def lanes(_: object, tile: types.Type) -> Typed:
    """The range of those in use. LLVM is shown that they are whole groups, and no more than the columns hold."""

    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        number, made = ir.IntType(64), cgutils.create_struct_proxy(types.range_state64_type)(context, builder)
        in_use = builder.zext(_field(context, builder, tile, values[0], "in_use"), number)
        most = builder.select(builder.icmp_unsigned("<", in_use, number(LANES)), in_use, number(LANES))
        made.start, made.stop, made.step = number(0), builder.and_(most, number(-LANE_GROUP)), number(1)
        return made._getvalue()

    return types.range_state64_type(tile), generate


def _field(context: BaseContext, builder: ir.IRBuilder, kind: types.Type, record: ir.Value, name: str) -> ir.Value:
    return context.get_getattr(kind, name)(context, builder, kind, record, name)


@intrinsic
def select(_: object, condition: types.Type, yes: types.Type, no: types.Type) -> Typed:
    """`yes if condition else no`, as the type of `no`. A real branch would keep a loop from being a vector loop."""
    kind = types.unliteral(no)
    return kind(types.boolean, kind, kind), lambda context, builder, signature, values: builder.select(*values)


@intrinsic
def ticks(_: object) -> Typed:
    """The processor's own counter of time."""

    def generate(context: BaseContext, builder: ir.IRBuilder, *_: object) -> ir.Value:
        kind = ir.FunctionType(ir.IntType(64), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.readcyclecounter"), [])

    return types.int64(), generate


@intrinsic
def opaque(_: object, value: types.Type) -> Typed:
    """A whole number, with its origin hidden. If LLVM sees that it was narrowed, it computes in the wider type."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        return builder.asm(ir.FunctionType(values[0].type, [values[0].type]), "", "=r,0", values, side_effect=False)

    return value(value), generate


@intrinsic(prefer_literal=True)
def c_function(_: object, name: types.StringLiteral, arguments: types.UniTuple) -> Typed:
    """One of the C library's, as Python calls it. LLVM would make `** 0.5` a square root, which rounds differently."""

    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * len(arguments))
        function = cgutils.get_or_insert_function(builder.module, kind, name.literal_value)
        function.attributes.add("nobuiltin")
        return builder.call(function, cgutils.unpack_tuple(builder, values[1]))

    return types.float64(name, arguments), generate


@intrinsic(prefer_literal=True)
def lanes_where(
    _: object, column: types.Type, first: types.Type, test: types.StringLiteral, value: types.Type
) -> Typed:
    """One bit for each of the LANE_GROUP lanes from `first`, set where the column is, say, "<=" the value."""

    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        group, places = (ir.VectorType(ir.IntType(bits), LANE_GROUP) for bits in (16, 32))
        start = builder.gep(context.make_array(column)(context, builder, values[0]).data, [values[1]])
        lanes = builder.load(builder.bitcast(start, group.as_pointer()), align=2)
        in_first = builder.insert_element(group(None), values[3], places.element(0))
        in_all = builder.shuffle_vector(in_first, in_first, places(None))
        return builder.bitcast(builder.icmp_signed(test.literal_value, lanes, in_all), ir.IntType(LANE_GROUP))

    return types.uint64(column, types.intp, test, int16), generate


def _caller(signature: Signature) -> Any:
    """Calls a loop by its address, so that the driver is compiled once, whatever the nodes and the rules."""
    result = int16 if signature is TURN_LOOP else signature.return_type
    arguments = [types.uintp if isinstance(each, types.CPointer) else each for each in signature.args]

    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        address, rest = values[0], cgutils.unpack_tuple(builder, values[1])
        kind = ir.FunctionType(context.get_value_type(result), [argument.type for argument in rest])
        return builder.call(builder.inttoptr(address, kind.as_pointer()), rest)

    return intrinsic(lambda _, address, rest: (result(types.uintp, types.Tuple(arguments)), generate))


call_turn_loop, call_node_loop, call_draw = map(_caller, (TURN_LOOP, NODE_LOOP, DRAW))


def _indexer(kind: np.dtype[np.void], field: str) -> Any:
    """For an array of records whose address is a field of the tile."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        address = _field(context, builder, signature.args[0], values[0], field)
        offset = builder.mul(values[1], values[1].type(kind.itemsize))
        return builder.inttoptr(builder.add(address, offset), context.get_value_type(signature.return_type))

    return intrinsic(lambda _, tile, index: (from_dtype(kind)(tile, types.int64), generate))


character, kept_stream, logged_move = _indexer(CHARACTER, "everyone"), _indexer(LUCK, "luck"), _indexer(MOVE, "log")
fresh_region = _indexer(FRESH, "fresh")

overload(randomness.word, jit_options=INLINED, strict=False)(lambda value: lambda value: uint32(value))
overload(randomness.half_word, jit_options=INLINED, strict=False)(lambda value: lambda value: uint16(value))


for _function in (
    *(steps.aligned, steps.manhattan, steps.room_inside, steps.step_of, steps.shift, steps.toward, steps.away),
    *(eyes.is_clear, walks.in_line, walks.measure_walks, walks.ways),
    *(rules.is_held, rules.catches, rules.leaves),
    rules.remoteness,
    rules.shows_through_fog,
    randomness._mix,
    randomness._four_mixes,
    randomness.threefry,
    randomness.identity,
    randomness.step_words,
    randomness.step_fraction,
    randomness.draw_luck,
    randomness.game_key,
    randomness.start_cell,
):
    register_jitable(**INLINED)(_function)

# Numba widens all arithmetic to 64 bits, and one wide value in a loop quarters the lanes per instruction.
_NARROW = dict.fromkeys(rules.pick_step.__code__.co_varnames[3:], int16)
pick_step = njit(**INLINED, locals=_NARROW)(rules.pick_step)
in_cone = njit(**INLINED, locals=dict.fromkeys(("ahead_x", "ahead_y", "ahead", "squared"), int32))(eyes.in_cone)
