"""The classic way in: one tree that drives one Wumpus in a world of your own."""

import os
from copy import copy

from arena import validate
from arena.board.board import Board
from arena.board.map_file import find_map
from arena.board.steps import SHIFTS, toward
from arena.entries.resolve import EntrySpec, Resolver
from arena.errors import InputError
from arena.files import Paths, read_files
from arena.game.rules import is_known, sees
from arena.trees.actions import Wait
from arena.trees.layout import Layout, check_marks_and_cells
from arena.trees.nodes import ActionNode, Holder
from arena.world import Character, Hidden, ReadOnly, Sighting, WorldState, cell_of


class WumpusDT(Holder):
    """Drives the character `wumpus` against `player`, with the standard tree or any other entry.

    Each decision counts as a turn, and keeps the Wumpus's heading and sighting up to date, as a game would.
    """

    _fog: int | None = None
    _last_turn: int | None = None
    _last_cell: tuple[float, float] | None = None

    def __init__(
        self,
        state: WorldState,
        tree: EntrySpec = "standard",
        *,
        wumpus: str = "Wumpus",
        player: str = "Player",
        grid: int | None = None,
        map: str | os.PathLike[str] | Board | None = None,
        fog: int | None = None,
        nodes: Paths = (),
    ) -> None:
        super().__init__(state.get_character(wumpus), state.get_character(player))
        if grid is not None and map is not None:
            raise InputError("give a grid or a map, not both")
        if grid is not None or map is not None:
            self.me.board = self.target.board = (
                Board.open(validate.whole("grid", grid, 1)) if map is None else find_map(map)
            )
        loaded = Resolver(read_files(nodes)).one_tree(tree).load()
        me, target = self.me, self.target
        if not isinstance(me, ReadOnly):  # in a game, the game's rules hold
            me.eyes, self._last_cell = loaded.eyes or me.eyes, (me.x, me.y)
            if fog is not None:
                self._fog = validate.whole("fog", fog, 0)
                me, target = _ThroughFog(me, me, self._fog), _ThroughFog(target, me, self._fog)
        self.root = loaded.build(me, target)
        if map is not None:
            check_marks_and_cells(Layout(self.root).places, self.me.board)

    def _take_turn(self) -> ActionNode:
        """An action that needs a position which the fog hides gives way to `Wait`."""
        self._look()
        action, me = self.root.make_decision(), self.me
        if self._fog is None or _ThroughFog(self.target, me, self._fog).known:
            return action
        try:
            moves = action.moves()
        except Hidden:
            return Wait(me)
        except NotImplementedError:
            return action
        action = copy(action)  # asked again, a node that remembers would move on
        action.moves = lambda: moves  # type: ignore[method-assign]
        return action

    def get_action(self) -> str:
        try:
            return self.make_decision().get_action()
        except Hidden:
            return Wait(self.me).get_action()

    def _look(self) -> None:
        me, target = self.me, self.target
        if isinstance(me, ReadOnly):
            return
        for each in (me, target) if me.board.name else ():
            if each.x % 1 or each.y % 1 or not me.is_floor(int(each.x), int(each.y)):
                raise InputError(f"{each.name} is at {each.x},{each.y}, which is no floor cell of {me.board}")
        if me.turn == self._last_turn:
            me.turn += 1
        x, y = self._last_cell or (me.x, me.y)
        if (step := toward(me.x - x, me.y - y)) in SHIFTS:
            me.heading = step
        self._last_turn, self._last_cell = me.turn, (me.x, me.y)
        if sees(me.board, self._fog, me.eyes, me.heading, *cell_of(me), *cell_of(target)):
            me.sighting = Sighting(target.x, target.y, me.turn)


class _ThroughFog(Character):
    """A character of your own world, as the Wumpus's tree is shown it."""

    def __init__(self, character: Character, observer: Character, fog: int) -> None:
        object.__setattr__(self, "_sight", (character, observer, fog))

    def __getattribute__(self, attribute: str) -> object:
        if attribute.startswith("__"):
            return object.__getattribute__(self, attribute)
        it, me, fog = object.__getattribute__(self, "_sight")
        if attribute == "known":
            return is_known(me.board, fog, me.x, me.y, it.x, it.y)
        if (attribute in ("x", "y") or callable(getattr(Character, attribute, None))) and not self.known:
            raise Hidden(f"the fog hides {it.name}; ask whether it is `known` first")
        if attribute == "world" and it.world is not None:
            return WorldState(self if each is it else _ThroughFog(each, me, fog) for each in it.world)
        return getattr(it, attribute)

    def __setattr__(self, attribute: str, value: object) -> None:
        setattr(object.__getattribute__(self, "_sight")[0], attribute, value)
