"""Functions of numbers: Python's own, and those of `math`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from arena.compiler import numpy_numbers
from arena.compiler.arithmetic import LARGEST, Arithmetic
from arena.compiler.code import number
from arena.compiler.numpy_numbers import bare
from arena.compiler.values import Obstacle, Value, primitive
from arena.limits import MAX_GRID

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

IN_THE_C_LIBRARY = ("sin", "cos", "tan", "asin", "acos", "atan", "tanh", "exp", "log2", "log10", "fabs")


def _of_one(write: Callable[[Arithmetic, Value], Value]) -> Value:
    return primitive(lambda run, value, /: run.each(value, lambda one: write(run.math, bare(one))))


def _of_two(write: Callable[[Arithmetic, Value, Value], Value]) -> Value:
    return primitive(lambda run, a, b, /: run.each_pair(a, b, lambda x, y: write(run.math, bare(x), bare(y))))


def _in_c(name: str, arithmetic: Arithmetic, *values: Value) -> Value:
    return arithmetic.c_function(name, *values)


def _signed(name: str, arithmetic: Arithmetic, *values: Value) -> Value:
    """These tell -0.0 from 0.0, and a float that stands for a whole 0 may have either sign."""
    for value in values:
        if number(value).kind is float:
            is_negative = arithmetic.compare("<", arithmetic.c_function("copysign", 1, value), 0)
            arithmetic.doubt_if(arithmetic.both(arithmetic.compare("==", value, 0), is_negative))
    return arithmetic.c_function(name, *values)


def _rounded(how: str, arithmetic: Arithmetic, value: Value) -> Value:
    return arithmetic.rounded(how, value)


def _hypot(arithmetic: Arithmetic, *sides: Value) -> Value:
    """For sides of whole or half cells, Python's answer is the square root of the exact sum."""
    squares = []
    for side in sides:
        if number(side).kind is float:
            halves = arithmetic.binary("*", side, 2)
            arithmetic.doubt_if(arithmetic.compare("!=", arithmetic.rounded("floor", halves, 4 * MAX_GRID), halves))
        side = arithmetic.within(side, -2 * MAX_GRID, 2 * MAX_GRID)
        squares.append(arithmetic.binary("*", side, side))
    return arithmetic.square_root(arithmetic.binary("+", *squares))


@primitive
def _abs(run: Interpreter, value: Value, /) -> Value:
    def one(option: Value) -> Value:
        size, dtype = run.math.absolute(bare(option)), numpy_numbers.dtype_of(option)
        return numpy_numbers.typed(run.math, size, dtype) if dtype else size

    return run.each(value, one)


@primitive
def _round(run: Interpreter, value: Value, ndigits: Value = None) -> Value:
    if ndigits is None:
        return _of_one(partial(_rounded, "rint")).write(run, value)
    return run.each(value, lambda one: _to_digits(run.math, one, ndigits))


def _to_digits(arithmetic: Arithmetic, value: Value, digits: Value) -> Value:
    """Python rounds the exact product, so where ours lands on a half, its rounding error settles the tie."""
    if type(digits) is not int or not 0 <= digits <= 9 or numpy_numbers.dtype_of(value):
        raise Obstacle("it rounds one of NumPy's numbers, or to other than 0 to 9 digits")
    if (exact := number(value)).kind is not float:
        return arithmetic.binary("+", value, 0)
    scaled = arithmetic.binary("*", replace(exact, low=0, high=0), 10.0**digits)
    error = arithmetic.c_function("fma", value, 10.0**digits, arithmetic.binary("*", scaled, -1))
    below, nearest = (arithmetic.rounded(how, scaled, LARGEST) for how in ("floor", "rint"))
    is_half = arithmetic.compare("==", arithmetic.binary("-", scaled, below), 0.5)
    by_error = arithmetic.binary("+", below, arithmetic.compare(">", error, 0))
    whole = arithmetic.select(arithmetic.both(is_half, arithmetic.compare("!=", error, 0)), by_error, nearest)
    signed = arithmetic.c_function("copysign", arithmetic.binary("/", whole, 10.0**digits), value)
    return replace(signed, low=exact.low, high=exact.high)


@primitive
def sign(run: Interpreter, value: Value, /) -> Value:
    """NumPy's."""
    import numpy as np

    def one(option: Value) -> Value:
        if number(option).kind is not int:
            raise Obstacle("it calls sign() with something other than a whole number")
        signs = (run.math.compare(symbol, bare(option), 0) for symbol in "><")
        return numpy_numbers.typed(run.math, run.math.binary("-", *signs), number(option).dtype or np.int64)

    return run.each(value, one)


def _dist(p: Value, q: Value, /) -> float:
    (px, py), (qx, qy) = p, q
    return math.hypot(float(px) - float(qx), float(py) - float(qy))


_ln = _of_one(partial(_in_c, "log"))


def _log(x: float, base: float | None = None, /) -> Value:
    return _ln(x) if base is None else _ln(x) / _ln(base)


def _divmod(a: Value, b: Value, /) -> tuple[Value, Value]:
    return a // b, a % b


def _pow(base: Value, exp: Value) -> Value:
    return base**exp


def _degrees(x: float, /) -> float:
    return float(x) * (180.0 / math.pi)


def _radians(x: float, /) -> float:
    return float(x) * (math.pi / 180.0)


def _isinf(x: float, /) -> bool:
    return abs(float(x)) == math.inf


def _isnan(x: float, /) -> bool:
    return float(x) != float(x)


KNOWN: dict[Value, Value] = {
    **{getattr(math, name): _of_one(partial(_in_c, name)) for name in IN_THE_C_LIBRARY},
    **{getattr(math, name): _of_one(partial(_rounded, name)) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): _of_two(partial(_signed, name)) for name in ("atan2", "copysign")},
    **{getattr(math, name): _of_two(partial(_in_c, name)) for name in ("pow", "fmod")},
    abs: _abs,
    divmod: _divmod,
    float: _of_one(lambda arithmetic, value: arithmetic.binary("*", value, 1.0)),
    int: _of_one(partial(_rounded, "trunc")),
    pow: _pow,
    round: _round,
    math.degrees: _degrees,
    math.dist: _dist,
    math.hypot: _of_two(_hypot),
    math.isinf: _isinf,
    math.isnan: _isnan,
    math.log: _log,
    math.radians: _radians,
    math.sqrt: _of_one(Arithmetic.square_root),
}
