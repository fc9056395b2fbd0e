"""`random.Random`, draw for draw. The engine keeps the Mersenne Twister's state, and seeds it as Python would."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from arena.compiler.code import number
from arena.compiler.library.basics import Stored, is_one_of, item_at, refuse, whole
from arena.compiler.library.sequences import range_
from arena.compiler.values import Obstacle, Value, primitive
from arena.compiler.variables import Region, Scope, Variable

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

MODULE_GENERATOR: random.Random = random.random.__self__  # type: ignore[attr-defined]
WORDS = 624
"""A state is this many 32-bit words, and the index of the next."""
SMALL_POPULATION = 21
"""Up to this size, `sample` draws from a shrinking pool."""


def generator(run: Interpreter, original: random.Random | None) -> Random:
    """The model of one of Python's generators, or with None, of `me.rng`."""
    places = [place for place, each in enumerate(run.memory.generators) if each is original]
    if original is None or original is MODULE_GENERATOR:
        state = Words(Scope.GAME if original else Scope.OWN)
    elif places:
        state = Words(Scope.TEAM, place=places[0])
    elif run.memory.owners.scope(original) is Scope.OWN and original.getstate()[1][WORDS] == WORDS:
        state = Words(Scope.OWN, original.getstate()[1])
    else:
        raise Obstacle("it draws from a generator that build() has drawn from; use me.rng")
    return run.memory.once((Random, id(original)), lambda: Random(state))


@primitive
def _draw(run: Interpreter, source: Random, below: Value) -> Value:
    """A whole number below `below`, as `_randbelow` gives it; or for 0, the 53 bits of a `random()`."""
    access, math = run.access, run.math
    function = access.address(run.memory.once(_draw, lambda: Variable(Scope.DRAW, [0])))
    state = f"{access.address(source._state)} + 4 * ({access.position(source._state, 0)})"
    limit = number(math.within(below, 0, 2**31 - 1))
    call = f"call_draw({function}, ({state}, int64({limit.name}))) if {math.effective()} else 0"
    return math.variable(call, int, 0, 2**53 - 1 if below == 0 else max(0, limit.high - 1), has_effect=True)


class Random(Stored):
    kind = random.Random

    def __init__(self, state: Words) -> None:
        self._state = state

    def random(self) -> Value:
        return _draw(self, 0) * 2.0**-53

    def uniform(self, a: float, b: float) -> Value:
        return a + (b - a) * self.random()

    def _below(self, limit: int) -> Value:
        assert limit > 0
        return _draw(self, max(limit, 1))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Value:
        assert stop is not None or step == 1
        values = range_(start, stop, step)
        return values.start + values.step * self._below(len(values))

    def randint(self, a: int, b: int) -> Value:
        return self.randrange(a, b + 1)

    def choice(self, seq: Value) -> Value:
        if len(seq) == 0:
            raise IndexError
        return item_at(seq, self._below(len(seq)))

    def shuffle(self, x: Value) -> None:
        if not is_one_of(x, list):
            refuse("it shuffles {}", x)
        for place in range(len(x) - 1, 0, -1):
            other = self._below(place + 1)
            x[place], x[other] = x[other], x[place]

    def choices(self, population: Value, weights: Value = None, *, k: int = 1) -> list[Value]:
        if weights is None:
            return [item_at(population, int(self.random() * len(population))) for _ in range(k)]
        sums, total = [], 0
        for weight in weights:
            total += weight
            sums.append(total)
            assert weight >= 0  # or else the answer depends on how the sums are searched
        assert len(sums) == len(population) and 0 < total < 1e300
        return [item_at(population, _passed(sums, self.random() * total)) for _ in range(k)]

    def sample(self, population: Value, k: int) -> list[Value]:
        assert 0 <= whole(k) <= len(population) <= SMALL_POPULATION
        pool = [item_at(population, place) for place in range(len(population))]
        chosen = []
        for left in range(len(pool), len(pool) - k, -1):
            place = self._below(left)
            chosen.append(pool[place])
            pool[place] = pool[left - 1]
        return chosen


def _passed(sums: list[float], drawn: float) -> int:
    return min(sum(total <= drawn for total in sums), len(sums) - 1)


class Words(Variable):
    """A generator's state, as 32-bit words. With none to start from, each game seeds it."""

    def __init__(self, scope: Scope, state: tuple[int, ...] = (), place: int = 0) -> None:
        super().__init__(scope, state or [0], WORDS + 1)
        self._is_seeded, self._place = not state, place

    def region(self, part: int) -> Region:
        return super().region(part)._replace(is_seeded=self._is_seeded, generator=self._place)

    def stored_as(self, part: object) -> str:
        return "uint32"
