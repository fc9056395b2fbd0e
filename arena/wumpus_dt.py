"""The classic way in: one tree that drives one Wumpus in a world of your own."""

from arena.entries.resolve import EntrySpec, Resolver
from arena.files import Paths, read_files
from arena.trees.nodes import Holder
from arena.world import ReadOnly, Sighting, WorldState


class WumpusDT(Holder):
    """Drives the character `wumpus` against `player`, with the standard tree or any other entry.

    Each decision counts as a turn, and keeps the Wumpus's sighting up to date, as a game would.
    """

    def __init__(
        self,
        state: WorldState,
        tree: EntrySpec = "standard",
        *,
        wumpus: str = "Wumpus",
        player: str = "Player",
        grid: int | None = None,
        nodes: Paths = (),
    ) -> None:
        super().__init__(state.get_character(wumpus), state.get_character(player))
        if grid is not None:
            self.me.grid = grid
        self.root = Resolver(read_files(nodes)).one_tree(tree).load().build(self.me, self.target)
        self._last_turn: int | None = None

    def _begin_turn(self) -> None:
        me, target = self.me, self.target
        if isinstance(me, ReadOnly):
            return  # it is in a game
        if me.turn == self._last_turn:
            me.turn += 1
        self._last_turn = me.turn
        if me.sees(target):
            me.sighting = Sighting(target.x, target.y, me.turn)

    def get_action(self) -> str:
        return self.make_decision().get_action()
