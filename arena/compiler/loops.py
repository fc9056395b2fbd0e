"""Loops whose length is only known in play. They become real loops, which take one game at a time.

The body is compiled again and again, until the shapes of the variables that it changes have stopped growing.
"""

from collections.abc import Callable, Hashable

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.code import number, storage
from arena.compiler.shapes import Shape, assembled, constants_in, parts, split, widened
from arena.compiler.values import Number, Value

MAX_ROUNDS = 1 << 16
"""For all the loops of one decision. A game that needs more is left to Python, where the time limit applies."""


def repeat(math: Arithmetic, body: Callable[[], None], outlives_a_round: Callable[[Value], bool]) -> None:
    """Run the body until it jumps out. What the last round has computed stays valid after the loop."""
    math.is_scalar = True
    shapes: dict[Hashable, Shape] = {}
    start = {name: _copy(value) for name, value in vars(math).items()}
    while True:
        before = dict(math.names)
        carried = {name: _carry(math, shape, before[name]) for name, shape in shapes.items()}
        first = dict(math.names) | {
            name: assembled(math, shapes[name], iter(variables)) for name, variables in _enter(math, carried).items()
        }
        math.names = dict(first)
        math.attempt(body)
        changed = [name for name in first if math.path and math.names.get(name, first) is not first[name]]
        lost = [
            name
            for name in changed
            if name not in math.names or not all(map(outlives_a_round, constants_in((before[name], math.names[name]))))
        ]
        grown = shapes | {
            name: widened(shapes.get(name) or widened({}, before[name]), math.names[name])
            for name in changed
            if name not in lost
        }
        if grown == shapes and not lost:
            break
        shapes = {name: shape for name, shape in grown.items() if name not in lost}
        for name in lost:
            del start["names"][name]
        vars(math).update({name: _copy(value) for name, value in start.items()})
    _go_round(math, {name: (shapes[name], variables) for name, variables in carried.items()})


def _copy(value: Value) -> Value:
    return value.copy() if isinstance(value, list | dict) else value


def _carry(math: Arithmetic, shape: Shape, value: Value) -> list[Number]:
    values = split(math, shape, value)
    return [math.variable(number(each).name, *part[:3]) for part, each in zip(parts(shape), values, strict=True)]


def _enter(math: Arithmetic, carried: dict[Hashable, list[Number]]) -> dict[Hashable, list[Number]]:
    """Each round has its own copies, so that setting one variable for the next can't disturb another."""
    math.emit("while True:")
    math.depth, math.loops = math.depth + 1, math.loops + 1
    return {
        name: [math.variable(each.name, each.kind, each.low, each.high) for each in variables]
        for name, variables in carried.items()
    }


def _go_round(math: Arithmetic, carried: dict[Hashable, tuple[Shape, list[Number]]]) -> None:
    updates: list[tuple[Number, Value]] = []
    for name, (shape, variables) in carried.items() if math.path else ():
        updates += zip(variables, split(math, shape, math.names[name]), strict=True)
    math.emit("rounds += 1")
    math.doubt_if(math.variable(f"rounds > {MAX_ROUNDS}", bool))
    goes_on = math.both(math.running(), math.negate(math.either(math.raised, math.unsure)))
    math.emit(f"if not {number(goes_on).name}: break")
    for variable, value in updates:
        cast = storage(variable.kind, variable.low, variable.high)
        math.emit(f"{variable.name} = {math.cast(number(value).name, cast)}", variable.name)
    math.depth, math.path = math.depth - 1, False
