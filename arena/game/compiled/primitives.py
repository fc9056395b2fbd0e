"""What the compiled engine needs beyond plain Numba, and the shared rules made callable from it."""

from typing import Any

from llvmlite import ir
from numba import from_dtype, int16, njit, types, uint32
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from arena import world
from arena.game import randomness, rules
from arena.game.compiled.tile import CHARACTER, LANE_GROUP, LANES, TILE

# Nothing in the engine allocates, so it does without reference counts, which cost an atomic operation per call.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_INNER = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_INLINED = _INNER | {"forceinline": True}
kernel = njit(**_INNER)
per_lane = njit(**_INLINED)
"""For a function that is called once per lane, where a call would cost more than its work."""

NODE_LOOP = int16(
    from_dtype(TILE),
    from_dtype(CHARACTER),
    from_dtype(CHARACTER),
    types.CPointer(types.int32),
    types.CPointer(types.float64),
    int16,
)


@njit(**_INNER, inline="always")
def lanes(tile: Any) -> range:
    return range(min(tile.width, LANES) & -LANE_GROUP)


@intrinsic
def select(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, as the type of `no`. A real branch would keep a loop from being a vector loop."""
    kind = types.unliteral(no)
    return kind(types.boolean, kind, kind), lambda context, builder, signature, values: builder.select(*values)


@intrinsic
def opaque(_: Any, value: Any) -> Any:
    """A whole number, with its origin hidden. If LLVM sees that it was narrowed, it computes in the wider type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.asm(ir.FunctionType(values[0].type, [values[0].type]), "", "=r,0", values, side_effect=False)

    return value(value), generate


@intrinsic
def power(_: Any, base: Any, exponent: Any) -> Any:
    """The C library's `pow`, as Python calls it. LLVM would make `** 0.5` a square root, which rounds differently."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
        function = cgutils.get_or_insert_function(builder.module, kind, "pow")
        function.attributes.add("nobuiltin")
        return builder.call(function, values)

    return types.float64(types.float64, types.float64), generate


@intrinsic
def spent_lanes(_: Any, column: Any, first: Any) -> Any:
    """One bit for each of the LANE_GROUP lanes from `first`, set where the column is 0 or less."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        group = ir.VectorType(ir.IntType(16), LANE_GROUP)
        start = builder.gep(context.make_array(column)(context, builder, values[0]).data, [values[1]])
        lanes = builder.load(builder.bitcast(start, group.as_pointer()), align=2)
        return builder.bitcast(builder.icmp_signed("<=", lanes, group(None)), ir.IntType(LANE_GROUP))

    return types.uint64(column, types.intp), generate


@intrinsic
def call_node_loop(_: Any, address: Any, tile: Any, me: Any, target: Any, integers: Any, reals: Any, node: Any) -> Any:
    """Call a node's loop by its address, so that the engine is compiled once, whatever the nodes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, *arguments = values
        kind = ir.FunctionType(ir.IntType(16), [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)

    return int16(types.uintp, tile, me, target, types.uintp, types.uintp, int16), generate


overload(randomness.word, jit_options=_INLINED, strict=False)(lambda value: lambda value: uint32(value))


for _function in (
    world.in_line,
    world.manhattan,
    rules.remoteness,
    rules.shows_through_fog,
    rules.steps_inside,
    randomness._round,
    randomness._four_rounds,
    randomness.threefry,
    randomness.identity,
    randomness.step_words,
    randomness.step_rolls,
    randomness.draw_luck,
    randomness.game_key,
    randomness.start_cell,
):
    register_jitable(**_INLINED)(_function)

# Numba widens all arithmetic to 64 bits, and one wide value in a loop quarters the lanes per instruction.
_NARROW = dict.fromkeys(rules.pick_step.__code__.co_varnames, int16)
pick_step = njit(**_INLINED, locals=_NARROW)(rules.pick_step)
