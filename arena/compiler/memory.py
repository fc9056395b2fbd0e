"""What one tree remembers. Nothing is taken for memory until some node is seen to change it.

Each such discovery, and each growth of a shape, raises `revision`. The tree is compiled until that stands still.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NoReturn, TypeVar

from arena.compiler.owners import Owners
from arena.compiler.shapes import widened
from arena.compiler.values import Restart, Value
from arena.compiler.variables import Variable

T = TypeVar("T")


class Memory:
    def __init__(self, owners: Owners, generators: Sequence[object]) -> None:
        """`generators` are those that the entry's code reaches, in the order in which the Python engine seeds them."""
        self.owners, self.generators, self.revision = owners, generators, 0
        self.variables: dict[int, dict[Hashable, Variable]] = {}
        """Attributes, globals and items of dictionaries: by their owner's id, and then by name."""
        self.containers: dict[int, Value] = {}
        """By its id, the model of each container that changes."""
        self.varying: set[Hashable] = set()
        """The places in the code that make a container which changes, or whose length varies."""
        self.fixed: set[int] = set()
        """The lists that the engine's walk reads once, such as a node's children."""
        self.inherited: set[str] = set()
        """The attributes whose first value was taken from a class."""
        self.tables: dict[Hashable, Value] = {}
        self._made: dict[Hashable, Value] = {}

    def variable(self, owner: object, name: Hashable) -> Variable | None:
        return self.variables[id(owner)].get(name) if id(owner) in self.variables else None

    def add_variable(self, owner: object, name: Hashable, initial: Value) -> NoReturn:
        self.variables.setdefault(id(owner), {})[name] = Variable(self.owners.scope(owner), [initial])
        self.restart()

    def restart(self) -> NoReturn:
        self.revision += 1
        self.tables.clear()
        raise Restart

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something that must be the same object each time that the tree is compiled."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def make_room(self, variable: Variable, value: Value) -> None:
        if (shape := widened(variable.shape, value)) != variable.shape:
            variable.shape, self.revision = shape, self.revision + 1
