"""Arrays that compiled code knows only by address: shared tables, and what nodes remember."""

from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.extending import intrinsic

TABLE_PADDING = 3
"""Bytes that must follow a table: processors gather nothing narrower than 32 bits."""

Typed = tuple[object, object]
"""An intrinsic's signature, and the function that generates its code."""


def _pointer(builder: ir.IRBuilder, item: ir.Type, address: ir.Value, index: ir.Value) -> ir.Value:
    return builder.gep(builder.inttoptr(address, item.as_pointer()), [index])


def _apart(builder: ir.IRBuilder, access: ir.Instruction, kind: str) -> ir.Instruction:
    """Tell LLVM that tables and memory never overlap."""
    add = builder.module.add_metadata
    tag = add([kind, add(["arena"]), ir.IntType(64)(0)])
    access.set_metadata("tbaa", add([tag, tag, ir.IntType(64)(0)]))
    return access


@intrinsic
def unaliased(_: object) -> Typed:
    """Promise that whatever this function changes, it reaches through only one of its arguments, or through none.

    Without it, a loop that looks up a table and writes to the tile is not a vector loop.
    """

    def generate(context: BaseContext, builder: ir.IRBuilder, *_: object) -> ir.Value:
        for argument in builder.function.args:
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")
        return context.get_dummy_value()

    return types.none(), generate


@intrinsic
def look_up(_: object, kind: types.NumberClass, address: types.Type, index: types.Type) -> Typed:
    """An item of a read-only table. The index is not checked, so it must be valid in idle lanes too."""

    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        item = context.get_data_type(kind.dtype)
        pointer = _pointer(builder, item, *values[1:])
        if context.get_abi_sizeof(item) >= 4:
            return _apart(builder, builder.load(pointer), "table")
        word = builder.load(builder.bitcast(pointer, ir.IntType(32).as_pointer()), align=1)
        return builder.trunc(_apart(builder, word, "table"), item)

    return kind.dtype(kind, types.intp, types.intp), generate


@intrinsic
def load(_: object, kind: types.NumberClass, address: types.Type, index: types.Type) -> Typed:
    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        return _apart(
            builder, builder.load(_pointer(builder, context.get_data_type(kind.dtype), *values[1:])), "memory"
        )

    return kind.dtype(kind, types.intp, types.intp), generate


@intrinsic
def store(
    _: object, kind: types.NumberClass, address: types.Type, index: types.Type, value: types.Type, when: types.Type
) -> Typed:
    """Where `when` is false, the item is written back as it was, which needs no branch."""

    def generate(context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]) -> ir.Value:
        pointer = _pointer(builder, values[3].type, *values[1:3])
        old = _apart(builder, builder.load(pointer), "memory")
        _apart(builder, builder.store(builder.select(values[4], values[3], old), pointer), "memory")
        return context.get_dummy_value()

    return types.none(kind, types.intp, types.intp, kind.dtype, types.boolean), generate
