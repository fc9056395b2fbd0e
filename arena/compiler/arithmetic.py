"""Python's arithmetic, written as branch-free statements in the narrowest types that hold every value."""

import math
import operator
from collections.abc import Callable, Sequence
from enum import Enum, IntEnum
from types import FunctionType
from typing import Any

from arena.compiler.values import Items, Number, Obstacle, Symbolic, Table

MAX_STATEMENTS = 1500
EXACT_IN_FLOAT32 = 2**24
EXACT_IN_FLOAT64 = 2**53
MAX_EXPONENT = 53
HARMLESS_IN_AN_ENUM = ("__new__", "__init__", "__repr__", "__str__", "__format__", "__reduce_ex__")

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": operator.mod, "**": operator.pow, "<<": operator.lshift, ">>": operator.rshift,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def is_number(value: object) -> bool:
    return type(value) in (bool, int, float, Number) or (isinstance(value, IntEnum) and is_plain_member(value))


def is_plain_member(value: object) -> bool:
    """Whether this is a member of an Enum or IntEnum that adds no operators of its own."""
    if not isinstance(value, Enum) or type(value).__bases__ not in ((Enum,), (IntEnum,)):
        return False
    own = (name for name, part in vars(type(value)).items() if isinstance(part, FunctionType))
    return not any(name.startswith("__") and name not in HARMLESS_IN_AN_ENUM for name in own)


def number(value: Any) -> Number:
    """A variable as it is, and a constant as a literal."""
    if isinstance(value, Number):
        return value
    if type(value) is float:
        return Number(f"({value!r})", float, 0, 0)
    if not is_number(value):
        raise Obstacle(f"it uses {describe(value)} as a number")
    value = value if type(value) is bool else int(value)
    _require_exact(value, value)
    return Number(repr(value), type(value), int(value), int(value))


def describe(value: object) -> str:
    if value is None:
        return "None"
    if isinstance(value, Number):
        return "a float" if value.kind is float else "a whole number"
    if isinstance(value, Symbolic):
        return getattr(value, "role", "a sequence" if isinstance(value, Items | Table) else "a method")
    kind = type(value)
    name = f"NumPy {kind.__name__}" if kind.__module__ == "numpy" else kind.__name__
    return f"{'an' if name[0].lower() in 'aeio' else 'a'} {name}"


def storage(kind: type, low: int, high: int) -> str:
    _require_exact(low, high)
    if kind is not int:
        return "boolean" if kind is bool else "float64"
    return next(f"int{bits}" for bits in (16, 32, 64) if -(2 ** (bits - 1)) <= low and high < 2 ** (bits - 1))


def _require_exact(low: int, high: int) -> None:
    if max(-low, high) >= EXACT_IN_FLOAT64:
        raise Obstacle("a whole number in it may grow too large")


class Arithmetic:
    """Collects statements. Every branch is computed, so `path` says for which games the present one counts."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.path: Any = True
        self.raised: Any = False
        """True in the games where Python would have raised by now."""
        self.blinded: Any = False
        """True in the games where the method has ended by reading a position that the fog hides."""
        self._computed: dict[str, Number] = {}

    def let(self, expression: str, kind: type, low: int = 0, high: int = 1) -> Number:
        if expression not in self._computed:
            if len(self.statements) >= MAX_STATEMENTS:
                raise Obstacle("it is too long")
            variable = self._computed[expression] = Number(f"v{len(self.statements)}", kind, low, high)
            self.statements.append(f"{variable.name} = {storage(kind, low, high)}({expression})")
        return self._computed[expression]

    def raise_if(self, condition: Any) -> None:
        if condition is not False:
            reached = self.both(self.path, self.negate(self.blinded))
            self.raised = self.either(self.raised, self.both(reached, condition))

    def blind_if(self, condition: Any) -> None:
        self.blinded = self.either(self.blinded, self.both(self.path, condition))

    def both(self, a: Any, b: Any) -> Any:
        if a is False or b is False:
            return False
        return b if a is True or a == b else a if b is True else self.let(f"{a.name} & {b.name}", bool)

    def either(self, a: Any, b: Any) -> Any:
        if a is True or b is True:
            return True
        return b if a is False or a == b else a if b is False else self.let(f"{a.name} | {b.name}", bool)

    def negate(self, a: Any) -> Any:
        return self.let(f"not {a.name}", bool) if isinstance(a, Number) else not a

    def select(self, condition: Any, yes: Any, no: Any) -> Any:
        if isinstance(condition, bool):
            return yes if condition else no
        if yes is no:
            return yes
        if type(yes) is type(no) and type(yes) in (tuple, list) and len(yes) == len(no):
            return type(yes)(self.select(condition, *pair) for pair in zip(yes, no, strict=True))
        if not (is_number(yes) and is_number(no)):
            raise Obstacle(f"it chooses between {describe(yes)} and {describe(no)}")
        a, b = number(yes), number(no)
        kind = a.kind if a.kind is b.kind else float if float in (a.kind, b.kind) else int
        low, high = min(a.low, b.low), max(a.high, b.high)
        cast = storage(kind, low, high)
        return self.let(f"select({condition.name}, {cast}({a.name}), {cast}({b.name}))", kind, low, high)

    def first(self, options: Sequence[tuple[Any, Any]]) -> Any:
        """Of these (condition, value) pairs, the value of the first that holds, or else of the last."""
        *earlier, (_, value) = options
        for condition, option in reversed(earlier):
            value = self.select(condition, option, value)
        return value

    def pick(self, index: Any, options: Sequence[Any]) -> Any:
        """`options[index]`, for an index that is in range wherever it matters. Each of its bits halves the options."""
        bit = 1
        while len(options) > 1:
            is_set = self.compare("!=", self.binary("&", index, bit), 0)
            pairs = (options[start : start + 2] for start in range(0, len(options), 2))
            options, bit = [self.select(is_set, pair[-1], pair[0]) for pair in pairs], 2 * bit
        return options[0]

    def compare(self, symbol: str, left: Any, right: Any) -> Any:
        a, b, test = number(left), number(right), OPERATORS[symbol]
        if not isinstance(left, Number) and not isinstance(right, Number):
            return test(left, right)
        if float not in (a.kind, b.kind):
            gaps = a.low - b.high, a.high - b.low
            outcomes = {test(gap, 0) for gap in (*gaps, min(max(0, gaps[0]), gaps[1]))}
            if len(outcomes) == 1:
                return outcomes.pop()
        return self.let(f"{_widened(a)} {symbol} {_widened(b)}", bool)

    def binary(self, symbol: str, left: Any, right: Any) -> Any:
        a, b = number(left), number(right)
        if symbol in ("**", "<<") and not isinstance(right, Number) and b.high > MAX_EXPONENT:
            raise Obstacle("a whole number in it may grow too large")
        if not isinstance(left, Number) and not isinstance(right, Number):
            return fold(OPERATORS[symbol], left, right)
        if symbol == "/":
            return self.let(f"float64({a.name}) / float64({self._divisor(right).name})", float, 0, 0)
        if float in (a.kind, b.kind):
            if symbol == "**":
                return self._real_power(a, right)
            if symbol not in ("+", "-", "*"):
                raise Obstacle(f"it uses {symbol} with a float")
            return self.let(f"float64({a.name}) {symbol} float64({b.name})", float, *_bounds(symbol, a, b))
        if symbol in ("&", "|", "^"):
            return self._bitwise(symbol, a, b)
        if symbol in ("//", "%"):
            return self._divide(symbol, a, right)
        if symbol in ("**", "<<", ">>"):
            return self._power(symbol, a, right)
        return self.let(f"{_widened(a)} {symbol} {_widened(b)}", int, *_bounds(symbol, a, b))

    def absolute(self, value: Any) -> Any:
        if not isinstance(value, Number):
            return fold(abs, _constant(value))
        high = max(-value.low, value.high)
        if value.kind is float:
            return self.let(f"abs({value.name})", float, 0, high)
        return self.let(f"abs({storage(int, 0, high)}({value.name}))", int, 0, high)

    def square_root(self, value: Any) -> Any:
        if not isinstance(value, Number):
            return fold(math.sqrt, _constant(value))
        self.raise_if(self.compare("<", value, 0))
        return self.let(f"sqrt(abs(float64({value.name})))", float, 0, 0)

    def _divisor(self, value: Any) -> Number:
        is_zero = self.compare("==", value, 0)
        self.raise_if(is_zero)
        return number(self.select(is_zero, 1.0 if number(value).kind is float else 1, value))

    def _bitwise(self, symbol: str, a: Number, b: Number) -> Number:
        if a.kind is b.kind is bool:
            return self.let(f"{a.name} {symbol} {b.name}", bool)
        high = 2 ** max(bound.bit_length() for bound in (a.low, a.high, b.low, b.high)) - 1
        low = 0 if min(a.low, b.low) >= 0 else -high - 1
        if symbol == "&" and (masks := [operand.high for operand in (a, b) if operand.low >= 0]):
            low, high = 0, min(masks)
        return self.let(f"{_widened(a)} {symbol} {_widened(b)}", int, low, high)

    def _divide(self, symbol: str, a: Number, divisor: Any) -> Any:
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
        return self.let(remainder, int, min(0, b.low + 1), max(0, b.high - 1))

    def _power(self, symbol: str, a: Number, exponent: Any) -> Any:
        if type(exponent) is not int or not 0 <= exponent <= MAX_EXPONENT:
            raise Obstacle(f"the right side of {symbol} is not a small constant")
        if symbol == ">>":
            return self.let(f"{_widened(a)} >> {exponent}", int, a.low >> exponent, a.high >> exponent)
        if symbol == "<<":
            return self.binary("*", a, 2**exponent)
        product: Any = 1 if exponent % 2 == 0 else self.binary("+", a, 0)
        for _ in range(exponent // 2):
            product = self.binary("*", product, self.binary("*", a, a))
        return product

    def _real_power(self, a: Number, exponent: Any) -> Number:
        """Only where Python's answer is real: a root of a whole number that is not negative, or a whole power."""
        is_root = type(exponent) is float and 0 < exponent <= 1 and a.kind is not float and a.low >= 0
        if not is_root and (type(exponent) is not int or not 0 <= exponent <= MAX_EXPONENT):
            raise Obstacle("it uses ** with a float, where the answer may not be a real number")
        size = 0 if is_root else max(-a.low, a.high) ** exponent
        result = self.let(f"power(float64({a.name}), float64({exponent}))", float, -size, size)
        if not is_root:
            is_infinite = [self.compare("==", self.absolute(value), math.inf) for value in (a, result)]
            self.raise_if(self.both(self.negate(is_infinite[0]), is_infinite[1]))
        return result


def _bounds(symbol: str, a: Number, b: Number) -> tuple[int, int]:
    corners = [OPERATORS[symbol](x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return 0 if symbol == "*" and a == b else min(corners), max(corners)


def _constant(value: Any) -> Any:
    """The value, once it is known to be a number on which a function runs nobody's code."""
    number(value)
    return value


def fold(function: Callable[..., Any], *constants: Any) -> Any:
    """Work out now what is the same in every game."""
    try:
        return function(*constants)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise Obstacle(f"it may raise {type(error).__name__}") from None


def _widened(value: Number) -> str:
    return f"int16({value.name})" if value.kind is bool else value.name
