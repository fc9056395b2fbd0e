"""NumPy's numbers, which come out of its arrays. They act as Python's do until they overflow or divide by zero.

NumPy is imported late, because most trees never need it.
"""

from dataclasses import replace

from arena.compiler.arithmetic import OPERATORS, Arithmetic
from arena.compiler.code import number
from arena.compiler.values import LONGEST_CELL, Number, Obstacle, Value, describe, fold, from_fields, is_tuple

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
SUPPORTED = ("bool", "bool_", "float32", "float64", *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)))


def is_numpy(value: Value) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ in SUPPORTED


def literal(value: Value) -> Value:
    """The constant, with each of NumPy's numbers in it as a Number."""
    if is_tuple(value) and len(value) <= LONGEST_CELL and any(literal(field) is not field for field in value):
        return from_fields(type(value), map(literal, value))
    return replace(number(value.item()), dtype=type(value)) if is_numpy(value) else value


def dtype_of(value: Value) -> type | None:
    return value.dtype if isinstance(value, Number) else None


def bare(value: Value) -> Value:
    """The same value, as one of Python's own numbers."""
    return replace(value, dtype=None) if dtype_of(value) else value


def index(value: Value) -> Value:
    """A whole number that can be an index."""
    if number(value).kind is float or (dtype_of(value) and value.kind is bool):
        raise Obstacle(f"it uses {describe(value)} where a whole number is needed")
    return bare(value)


def typed(math: Arithmetic, value: Value, dtype: type) -> Number:
    """The value as this type holds it. A game in which it does not fit is left to Python."""
    import numpy as np

    if dtype is np.float32:
        value = math.let(f"float32({number(value).name})", float, 0, 0)
    elif dtype is np.float64:
        value = math.let(number(value).name, float, 0, 0, version=float)
    elif dtype is np.bool_:
        value = math.compare("!=", value, 0)
    else:
        limits: Value = np.iinfo(dtype)
        value = math.within(math.rounded("trunc", value), max(limits.min, 1 - 2**53), min(limits.max, 2**53 - 1))
    return replace(number(value), dtype=dtype)


def operate(math: Arithmetic, symbol: str, left: Value, right: Value) -> Value:
    """An operator or a comparison, with one of NumPy's numbers on either side."""
    import numpy as np

    a, b = number(left), number(right)
    samples = [(each.dtype or each.kind)(1) for each in (a, b)]
    common: type = type(fold(OPERATORS["*" if symbol in COMPARISONS else symbol], *samples))
    left, right = bare(left), bare(right)
    if common is np.float32:
        left, right = (bare(typed(math, each, common)) for each in (left, right))
    if symbol in COMPARISONS:
        return replace(number(math.compare(symbol, left, right)), dtype=np.bool_)
    inexact = common is np.float32 and symbol in ("**", "//", "%")
    if inexact or not is_numpy(common(1)) or symbol in ("<<", ">>") or (common is np.bool_ and symbol not in "&|^"):
        raise Obstacle(f"it uses {symbol} with {describe(a if a.dtype else b)}")
    if symbol in ("/", "//", "%"):
        math.doubt_if(math.compare("==", right, 0))
    if issubclass(common, np.integer):
        left, right = (bare(typed(math, each, common)) for each in (left, right))
    return typed(math, math.binary(symbol, left, right), common)
