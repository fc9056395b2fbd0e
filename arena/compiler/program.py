"""A whole tree, compiled: plain data that holds each node's loop as text, and its parameters as numbers."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.compiler.variables import Region, Scope
from arena.trees.layout import Way

RAISED = -2
"""Where in its tree a game is, once a node has raised in it."""
UNSURE = -5
"""Where in its tree a game is, once a node can't vouch for it. The Python engine must play that game."""


@dataclass(frozen=True)
class NodeLoop:
    """The code that all nodes of one class and shape share."""

    source: str
    reads: frozenset[str]
    can_raise: bool
    """Whether it may end a game as RAISED or UNSURE."""
    can_grab: bool

    @property
    def seconds_to_compile(self) -> float:
        """Roughly."""
        return 0.05 + 0.002 * self.source.count("\n")


class CompiledNode(NamedTuple):
    way: Way
    children: tuple[int, ...]
    slot: int
    loop: NodeLoop | None = None
    integers: tuple[int, ...] = ()
    reals: tuple[float, ...] = ()
    odds: tuple[float, ...] = ()
    new_state: int | None = None
    regions: tuple[Region, ...] = ()

    @property
    def draws(self) -> bool:
        return any(region.scope is Scope.DRAW for region in self.regions)

    @property
    def indexes_by_the_board(self) -> bool:
        """An index such as `y * me.grid + x` takes narrower numbers if the board is known."""
        has_table = any(region.scope is Scope.TABLE for region in self.regions)
        return has_table and bool(self.loop and self.loop.reads & {"tile.grid", "tile.width", "tile.height"})

    @property
    def remembers(self) -> bool:
        """Whether a decision may depend on earlier ones. A generator's state counts."""
        return any(region.scope in (Scope.OWN, Scope.TEAM, Scope.GAME) for region in self.regions)


class Program(NamedTuple):
    nodes: tuple[CompiledNode, ...]
    state_roots: tuple[int, ...]
    set_up: CompiledNode | None = None
    """Takes what build() took from the start of a game."""
    generators: tuple[str, ...] = ()
    """Those that its code reaches, by which a game numbers their seeds: a shared one's module, or "" for its own."""

    @property
    def parts(self) -> tuple[CompiledNode, ...]:
        return (*self.nodes, self.set_up) if self.set_up else self.nodes

    @property
    def remembers(self) -> bool:
        return any(node.remembers for node in self.parts)
