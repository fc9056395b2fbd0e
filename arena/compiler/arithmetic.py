"""Python's arithmetic, written as branch-free statements in the narrowest types that hold every value."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace

from arena.compiler.code import EXACT_IN_FLOAT64, storage
from arena.compiler.code import number as number
from arena.compiler.flow import Flow
from arena.compiler.values import Condition, Number, Obstacle, Value, WouldRaise, fold, is_number, is_scalar

EXACT_IN_FLOAT32 = 2**24
MAX_EXPONENT = 53
LARGEST = EXACT_IN_FLOAT64 // 4 - 1
"""A whole number that may outgrow this is checked as the game is played."""

OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": operator.mod, "**": operator.pow, "<<": operator.lshift, ">>": operator.rshift,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


class Arithmetic(Flow):
    def __init__(self) -> None:
        super().__init__()
        self.divisors: dict[Number, Number] = {}
        """Of each remainder. An index such as `turn % len(route)` needs no check."""

    def compare(self, symbol: str, left: Value, right: Value) -> Condition:
        test = OPERATORS[symbol]
        if all(is_number(each) and not isinstance(each, Number) for each in (left, right)):
            return bool(test(left, right))
        for huge, other in (left, right), (right, left):
            if type(huge) is int and not is_scalar(huge):
                self.doubt_if(self.negate(self.compare("<=", self.absolute(other), LARGEST)))
                return bool(test(*(huge if each is huge else 0 for each in (left, right))))
        a, b = number(left), number(right)
        if float not in (a.kind, b.kind):
            gaps = a.low - b.high, a.high - b.low
            outcomes = {test(gap, 0) for gap in (*gaps, min(max(0, gaps[0]), gaps[1]))}
            if len(outcomes) == 1:
                return bool(outcomes.pop())
            if not isinstance(right, Number) and storage(int, a.low, a.high) == "int16":
                # Beside a bare literal, which has 64 bits, LLVM may work out the whole value in 64.
                return self.let(f"{_widened(a)} {symbol} int16({b.name})", bool, is_typed=True)
        return self.let(f"{_widened(a)} {symbol} {_widened(b)}", bool, is_typed=True)

    def outside(self, value: Value, low: Value, high: Value) -> Condition:
        return self.either(self.compare("<", value, low), self.compare(">", value, high))

    def within(self, value: Value, low: int, high: int, otherwise: Callable[[Condition], None] | None = None) -> Value:
        """The value, with these bounds. Games in which it is outside them are left to Python, by default."""
        a = number(value)
        if low <= a.low and a.high <= high:
            return value
        is_outside = self.outside(value, low, high)
        (otherwise or self.doubt_if)(is_outside)
        if is_outside is True:
            return low
        inside = number(self.select(is_outside, min(max(a.low, low, 0), high), replace(a, dtype=None)))
        bounds = max(inside.low, low), min(inside.high, high)
        if storage(inside.kind, *bounds) != storage(inside.kind, inside.low, inside.high):
            inside = self.let(inside.name, inside.kind, *bounds, version=bounds)
        return replace(inside, low=bounds[0], high=bounds[1], dtype=a.dtype)

    def pick(self, index: Value, options: Sequence[Value]) -> Value:
        """`options[index]`, for an index that is in range wherever it matters. Each of its bits halves the options."""
        bit = 1
        while len(options) > 1:
            is_set = self.compare("!=", self.binary("&", index, bit), 0)
            pairs = (options[start : start + 2] for start in range(0, len(options), 2))
            options, bit = [self.select(is_set, pair[-1], pair[0]) for pair in pairs], 2 * bit
        return options[0]

    def binary(self, symbol: str, left: Value, right: Value) -> Value:
        a, b = number(left), number(right)
        if not isinstance(left, Number) and not isinstance(right, Number):
            if symbol in ("**", "<<") and b.high > 1000:
                raise Obstacle("it uses a whole number of 2**53 or more")
            return fold(OPERATORS[symbol], left, right)
        if symbol == "/":
            return self.let(f"float64({a.name}) / float64({self._divisor(right).name})", float, 0, 0)
        if symbol in ("+", "-", "*"):
            return self._ring(symbol, a, b)
        if symbol == "**":
            return self._power(left, right)
        if float in (a.kind, b.kind):
            if symbol not in ("//", "%"):
                raise Obstacle(f"it uses {symbol} with a float")
            return self._divide_reals(symbol, a, self._divisor(right))
        if symbol in ("&", "|", "^"):
            return self._bitwise(symbol, a, b)
        if symbol in ("//", "%"):
            return self._divide(symbol, a, right)
        if symbol == ">>" and type(right) is int and 0 <= right <= MAX_EXPONENT:
            return self.let(f"{_widened(a)} >> {right}", int, a.low >> right, a.high >> right)
        bits = number(self.within(right, 0, MAX_EXPONENT - 3))
        factor = 2**bits.low if bits.low == bits.high else self.let(f"1 << {_widened(bits)}", int, 1, 2**bits.high)
        return self.binary("*" if symbol == "<<" else "//", a, factor)

    def absolute(self, value: Value) -> Value:
        a = number(value)
        if not isinstance(value, Number):
            return abs(value)
        high = max(-a.low, a.high)
        if a.kind is float:
            return self.let(f"abs({a.name})", float, 0, high)
        return self.let(f"abs({storage(int, 0, high)}({a.name}))", int, 0, high)

    def square_root(self, value: Value) -> Value:
        self.raise_if(self.compare("<", value, 0))
        return self.let(f"sqrt(abs(float64({number(value).name})))", float, 0, 0)

    def c_function(self, name: str, *values: Value) -> Number:
        """One of the C library's, as `math` calls it. Where the result is not finite, Python may raise."""
        arguments = ", ".join(f"float64({number(value).name})" for value in values)
        result = self.let(f"c_function({name!r}, ({arguments},))", float, 0, 0)
        self.doubt_if(self.negate(self.compare("<", self.absolute(result), math.inf)))
        return result

    def rounded(self, how: str, value: Value, limit: int = 2**31 - 1) -> Value:
        """A whole number, by `floor`, `ceil`, `trunc` or `rint`."""
        a = number(value)
        if a.kind is not float:
            return self.binary("+", value, 0)
        fits = self.compare("<", self.absolute(value), limit)
        self.doubt_if(self.negate(fits))
        return self.let(f"{how}({number(self.select(fits, value, 0.0)).name})", int, -limit, limit)

    def _ring(self, symbol: str, a: Number, b: Number) -> Value:
        corners = [OPERATORS[symbol](x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
        low, high = 0 if symbol == "*" and a == b else min(corners), max(corners)
        real = f"float64({a.name}) {symbol} float64({b.name})"
        is_real = float in (a.kind, b.kind)
        if max(-low, high) >= EXACT_IN_FLOAT64:
            # A float is exact as far as the check allows.
            checked = self._checked(self.let(real, float, 0, 0), low, high)
            return checked if is_real else self.let(checked.name, int, checked.low, checked.high)
        if is_real:
            return self.let(real, float, low, high)
        if a.kind is int and b.name == ("1" if symbol == "*" else "0"):
            return a
        return self.let(f"{_widened(a)} {symbol} {_widened(b)}", int, low, high)

    def _checked(self, real: Number, low: int, high: int) -> Number:
        """A float that may stand for a whole number with these bounds."""
        unchecked = replace(real, low=max(low, -LARGEST - 1), high=min(high, LARGEST + 1))
        return number(self.within(unchecked, -LARGEST, LARGEST))

    def _divisor(self, value: Value) -> Number:
        is_zero = self.compare("==", value, 0)
        if is_zero is True:
            raise WouldRaise(ZeroDivisionError)
        self.raise_if(is_zero)
        return number(self.select(is_zero, 1.0 if number(value).kind is float else 1, value))

    def _bitwise(self, symbol: str, a: Number, b: Number) -> Number:
        if a.kind is b.kind is bool:
            return self.let(f"{a.name} {symbol} {b.name}", bool)
        high = 2 ** max((bound if bound >= 0 else ~bound).bit_length() for bound in (a.low, a.high, b.low, b.high)) - 1
        low = 0 if min(a.low, b.low) >= 0 else -high - 1
        if symbol == "&" and (masks := [operand.high for operand in (a, b) if operand.low >= 0]):
            low, high = 0, min(masks)
        return self.let(f"{_widened(a)} {symbol} {_widened(b)}", int, low, high)

    def _divide(self, symbol: str, a: Number, divisor: Value) -> Value:
        if type(divisor) is int and divisor > 0 and divisor.bit_count() == 1:
            shift = divisor.bit_length() - 1
            return self.binary(">>", a, shift) if symbol == "//" else self.binary("&", a, divisor - 1)
        # Processors divide floats many at a time, and whole numbers one by one. The floor is exact at these sizes.
        b, size = self._divisor(divisor), max(-a.low, a.high)
        real = "float32" if max(size, -b.low, b.high) < EXACT_IN_FLOAT32 else "float64"
        low = 0 if min(a.low, b.low) >= 0 else -size
        quotient = self.let(f"floor({real}({a.name}) / {real}({b.name}))", int, low, size)
        if symbol == "//":
            return quotient
        reach = size + max(-b.low, b.high)
        multiple = self.let(f"{quotient.name} * {_widened(b)}", int, -reach, reach)
        remainder = self.let(f"{_widened(a)} - {multiple.name}", int, -reach, reach).name
        result = self.let(remainder, int, min(0, b.low + 1), max(0, b.high - 1))
        self.divisors[result] = b
        return result

    def _divide_reals(self, symbol: str, a: Number, b: Number) -> Number:
        """`fmod` takes the sign of the dividend, and Python's remainder that of the divisor."""
        rest = self.c_function("fmod", a, b)
        differ = self.compare("!=", self.compare("<", b, 0), self.compare("<", rest, 0))
        wraps = self.both(self.compare("!=", rest, 0), differ)
        if symbol == "%":
            result, size = self.select(wraps, self.binary("+", rest, b), rest), max(-b.low, b.high)
        else:
            quotient = self.binary("-", self.binary("/", self.binary("-", a, rest), b), wraps)
            below = self.let(f"floor({quotient.name})", float, 0, 0)
            result = self.binary("+", below, self.compare(">", self.binary("-", quotient, below), 0.5))
            size = max(-a.low, a.high)
        return replace(number(result), low=-size, high=size)

    def _power(self, base: Value, exponent: Value) -> Value:
        a, b = number(base), number(exponent)
        is_constant = not isinstance(exponent, Number)
        if a.kind is not float and is_constant and b.kind is not float and 0 <= b.low <= MAX_EXPONENT:
            product: Value = 1 if b.low % 2 == 0 else self.binary("+", a, 0)
            for _ in range(b.low // 2):
                product = self.binary("*", product, self.binary("*", a, a))
            return product
        result = self.c_function("pow", base, exponent)
        if is_constant and (b.kind is float or b.low < 0):
            return result
        if float in (a.kind, b.kind):
            size = max(-a.low, a.high) ** min(b.high, MAX_EXPONENT) if b.high > 0 else 1
            return self._checked(result, -size, size)
        self.doubt_if(self.compare("<", exponent, 0))
        return self.rounded("rint", result, LARGEST)


def _widened(value: Number) -> str:
    return f"int16({value.name})" if value.kind is bool else value.name
