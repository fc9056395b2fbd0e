"""How one node's loop reads and writes its tree's variables."""

from collections import Counter

from arena.compiler.arithmetic import Arithmetic
from arena.compiler.code import EXACT_IN_FLOAT64, number
from arena.compiler.memory import Memory
from arena.compiler.parameters import Parameters
from arena.compiler.shapes import assembled, parts, split
from arena.compiler.values import Number, Value, WouldRaise
from arena.compiler.variables import Scope, Variable


class Access:
    def __init__(self, math: Arithmetic, parameters: Parameters, memory: Memory) -> None:
        self.math, self.parameters, self.memory = math, parameters, memory
        self.regions: dict[tuple[Variable, int], Number] = {}
        self._stores: Counter[Variable] = Counter()

    def read(self, variable: Variable, index: Value = 0) -> Value:
        if not variable.shape:
            raise WouldRaise(IndexError)
        math, position, numbers = self.math, self.position(variable, index), []
        is_table = variable.scope is Scope.TABLE
        version = None if is_table else (math.loops, self._stores[variable])
        for serial, part in enumerate(parts(variable.shape)):
            where = f"{variable.stored_as(part)}, {self.address(variable, serial)}, {position}"
            numbers.append(
                math.let(
                    f"{'look_up' if is_table else 'load'}({where})", *part[:3], version, is_typed=part.kind is not bool
                )
            )
        return assembled(math, variable.shape, iter(numbers))

    def write(self, variable: Variable, value: Value, index: Value = 0) -> None:
        self.memory.make_room(variable, value)
        numbers, position = split(self.math, variable.shape, value), self.position(variable, index)
        for serial, (part, each) in enumerate(zip(parts(variable.shape), numbers, strict=True)):
            kind = variable.stored_as(part)
            where, stored = f"{self.address(variable, serial)}, {position}", self.math.cast(number(each).name, kind)
            self.math.emit(f"store({kind}, {where}, {stored}, {self.math.effective()})")
        self._stores[variable] += 1

    def address(self, variable: Variable, part: int = 0) -> str:
        """`me.memory` leads, by the node's number, to the addresses of the regions that the node uses."""
        if (variable, part) not in self.regions:
            found = f"look_up(int64, look_up(int64, me.memory, node), {len(self.regions)})"
            self.regions[variable, part] = self.parameters.scalar(found, int, 0, EXACT_IN_FLOAT64 - 1)
            self.parameters.is_particular = True
        return self.regions[variable, part].name

    def position(self, variable: Variable, index: Value) -> str:
        """An index may be anything in a branch that the game does not take, so it is kept inside the region."""
        math = self.math
        math.is_scalar |= variable.scope is Scope.SCRATCH or (variable.scope is not Scope.TABLE and variable.items > 0)
        if not variable.items:
            return "0" if variable.scope is Scope.SCRATCH else "lane"
        inside = number(math.within(index, 0, variable.items - 1, lambda _: None)).name
        if variable.scope in (Scope.TABLE, Scope.SCRATCH):
            return inside
        # A game's arrays stay where they began, even if the game moves to another lane.
        first = math.let(f"tile.home[lane] * {variable.items}", int, 0, 2**50)
        return f"{first.name} + {inside}"
