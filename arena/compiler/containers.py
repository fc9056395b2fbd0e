"""Lists, sets and dictionaries: making them, and giving a model to each that turns out to change."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, NoReturn

from arena.compiler.library.arrays import Nested, NumpyArray, is_ndarray, levels
from arena.compiler.library.basics import CAPACITY, Stored
from arena.compiler.library.grids import Grid
from arena.compiler.library.lists import Cycling, Deque, List
from arena.compiler.library.mappings import CounterOf, Dictionary, Set
from arena.compiler.parameters import LONGEST_UNROLLED
from arena.compiler.values import LONGEST_CELL, FrozenList, Obstacle, Value, describe, is_key
from arena.compiler.variables import Scope

if TYPE_CHECKING:
    from arena.compiler.interpreter import Interpreter

MODELS: dict[type, Callable[[Value, Scope], Stored]] = {
    list: List,
    deque: Deque,
    set: Set,
    dict: Dictionary,
    defaultdict: Dictionary,
    Counter: CounterOf,
}
ADDERS: dict[type, str] = {list: "append", set: "add", dict: "__setitem__"}
ALWAYS_MODELLED = (deque, defaultdict, Counter)


class Containers:
    def __init__(self, run: Interpreter) -> None:
        self.run, self.math, self.memory = run, run.math, run.memory
        self._new: dict[int, tuple[Hashable, Value]] = {}
        """By id: where each container that is made in play was made, and the container or its model."""

    def is_new(self, value: Value) -> bool:
        return id(value) in self._new

    def is_new_and_short(self, value: Value) -> bool:
        return self.is_new(value) and len(value) <= LONGEST_UNROLLED

    def new(self, value: Value) -> Value:
        """Take note of a value that has just been made, or if it is to change, make a model of it instead."""
        if type(value) not in MODELS:
            return value
        site = self._site()
        if site not in self.memory.varying and type(value) not in ALWAYS_MODELLED:
            return self._noted(site, value)
        model = self._scratch(site, value)
        self.run.call_special(model, "_refill", "", tuple(value) if type(value) is deque else value)
        return model

    def frozen(self, value: Value) -> Value:
        """A short list, such as `[x, y]`, is kept inside a container as a tuple is, and may then not change."""
        return FrozenList(value) if self._is_cell(value) else value

    def thawed(self, value: FrozenList) -> Value:
        return self._noted(FrozenList, list(value))

    def is_thawed(self, value: Value) -> bool:
        return self.is_new(value) and self._new[id(value)][0] is FrozenList

    def collected(self, source: Value, kind: type = list) -> Value:
        """A new container of what a loop over `source` meets: for a dictionary, pairs."""
        run, site, path, depth = self.run, self._site(), self.math.path, self.math.depth
        if site in self.memory.varying:
            return self._filled(site, source, kind)
        items: list[Value] = []

        def keep(item: Value) -> None:
            has_fixed_key = kind is list or is_key(item[0] if kind is dict else item)
            if (self.math.path, self.math.depth) != (path, depth) or not has_fixed_key:
                self._vary(site)
            items.append(item)

        run.items.iterate(source, keep)
        return self._noted(site, kind(items))

    def make_changeable(self, container: Value) -> NoReturn:
        if self.is_thawed(container):
            raise Obstacle("it changes a list that is kept inside a container")
        if self.is_new(container):
            self._vary(self._new[id(container)][0])
        if id(container) in self.memory.fixed:
            raise Obstacle("it changes a node's children or weights")
        owners = self.memory.owners
        if is_ndarray(container):
            self._require_own_data(container)
            self._register(NumpyArray(container, owners.scope(container)), container)
        elif type(container) is not list:
            if type(container) not in MODELS:
                raise Obstacle(f"it changes {describe(container)}")
            self._register(MODELS[type(container)](container, owners.scope(container)), container)
        else:
            while type(outer := owners.holder(container)) is list and len(levels(outer)) > 2:
                container = outer
            self._register_list(container, owners.scope(container))
        self.memory.restart()

    def cycle(self, original: Value) -> Cycling:
        model = self.memory.once(original, lambda: Cycling(original, self.memory.owners.scope(original)))
        if any(id(source) in self.memory.containers for source in model.sources):
            raise Obstacle("it cycles through a list that changes")
        return model

    def like(self, key: Hashable, container: Value, scope: Scope) -> Stored:
        """The empty model, under this key, that can take the place of a container."""
        rows = container if type(container) is list and not all(map(self._is_cell, container)) else ()
        if isinstance(container, Grid) or (
            rows and all(map(self._is_new_row, rows)) and len({*map(id, rows)}) == len(rows)
        ):
            return self.memory.once((Grid, key), lambda: Grid([], scope))
        kind = container.kind if isinstance(container, Stored) else type(container)
        maxlen = getattr(container, "maxlen", None)
        factory = getattr(container, "default_factory", None) or getattr(container, "_factory", None)
        empty = deque(maxlen=maxlen) if kind is deque else defaultdict(factory) if kind is defaultdict else kind()
        return self.memory.once((key, kind, maxlen, factory), lambda: MODELS[kind](empty, scope))

    def _filled(self, site: Hashable, source: Value, kind: type) -> Value:
        run, older = self.run, set(self._new)
        is_grid = (Grid, site) in self.memory.varying
        model = self._scratch(site, Grid([], Scope.SCRATCH) if is_grid else kind())

        def add(item: Value) -> None:
            is_row = kind is list and self._is_new_row(item) and id(item) not in older
            if is_row != is_grid and not self._is_cell(item):
                if is_grid:
                    raise Obstacle("it makes a list of both lists and other things")
                self._vary((Grid, site))
            name = "_add" if is_grid else ADDERS[kind]
            run.call_special(model, name, "", *(item if kind is dict else [item]))

        run.call_special(model, "clear", "")
        run.items.iterate(source, add)
        return model

    def _is_new_row(self, value: Value) -> bool:
        return self.is_new(value) and type(value) in (list, List)

    def _is_cell(self, value: Value) -> bool:
        return self.is_new(value) and type(value) is list and len(value) <= LONGEST_CELL

    def _register_list(self, container: list[Value], scope: Scope) -> None:
        *rows, items = levels(container)
        if len(rows) == 1 and len(items) <= CAPACITY:
            return self._register(List(container, scope), container)
        if len({id(row) for row in rows[-1]}) < len(rows[-1]):
            raise Obstacle("it changes a grid whose rows are all one list, as `[[0] * n] * n` makes them")
        if any(self.memory.owners.scope(row) is not scope for level in rows for row in level):
            raise Obstacle("it changes a grid whose rows are shared with teammates")
        grid = Nested(container, scope)
        for depth, level in enumerate(rows):
            for place, row in enumerate(level):
                self._register(grid.part(place * len(items) // len(level), depth), row)
        return None

    def _register(self, model: Stored, original: Value) -> None:
        model.original = original
        self.memory.containers[id(original)] = model

    def _require_own_data(self, array: Value) -> None:
        import numpy as np

        others = (each for each in self.memory.owners.everything() if is_ndarray(each) and each is not array)
        if not array.flags.writeable or any(np.may_share_memory(array, other) for other in others):
            raise Obstacle("it changes an array that is read-only, or that shares its data with another")

    def _site(self) -> Hashable:
        """Which container of which statement this is, through all the calls that led there."""
        calls = tuple((frame.function.__code__, frame.position) for frame in self.run.frames)
        serial = self.math.allocations[calls] = self.math.allocations.get(calls, 0) + 1
        return calls, serial

    def _noted(self, site: Hashable, value: Value) -> Value:
        self._new[id(value)] = site, value
        return value

    def _scratch(self, site: Hashable, container: Value) -> Value:
        return self._noted(site, self.like(site, container, Scope.SCRATCH))

    def _vary(self, site: Hashable) -> NoReturn:
        self.memory.varying.add(site)
        self.memory.restart()
