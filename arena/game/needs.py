"""What each character of a matchup needs of an engine, so that nothing else is compiled, built or kept up."""

from typing import NamedTuple

from arena.board.board import EXIT
from arena.board.eyes import Eyes
from arena.board.walled import PAIR_TABLES
from arena.game.matchup import Matchup

FEWEST_CELLS_FOR_A_TABLE = 1000
"""On a smaller map, the Python engine measures its own walks sooner than Numba is imported."""


class Needs(NamedTuple):
    """What a character's move depends on. `reads` is what its nodes read, as `compiler.situation` names it."""

    reads: frozenset[str]
    eyes: Eyes | None
    has_walls: bool
    has_fog: bool
    is_hunter: bool = False
    prefers_view: bool = False
    has_one_opponent: bool = True
    can_raise: bool = False
    can_end: bool = False
    """By a capture, or by leaving."""
    is_recorded: bool = False

    @property
    def keeps_heading(self) -> bool:
        return "me.heading" in self.reads or bool(self.eyes and not self.eyes.is_all_round)

    @property
    def keeps_sighting(self) -> bool:
        return "me.seen_turn" in self.reads

    @property
    def tables(self) -> set[str]:
        found = {name for name in ("walks", "ways", "marks", "passages") if f"tile.{name}" in self.reads}
        measures = not self.has_one_opponent or self.reads & {"tile.known", "tile.ally.index"}
        if self.has_walls:
            found |= {"cells", "walks"} if measures or (self.eyes and self.has_fog) else {"cells"}
        return found | {"marks"} if self.is_hunter and self.can_end else found


def needs_of(matchup: Matchup) -> list[Needs]:
    """For each of its contenders."""
    found, board = [], matchup.board
    for tree, (_, blueprint) in enumerate(matchup.contenders):
        is_hunter = tree >= len(matchup.wumpus_trees)
        found.append(
            Needs(
                blueprint.reads,
                blueprint.eyes,
                board.has_walls,
                has_fog=matchup.rules.fog is not None,
                is_hunter=is_hunter,
                prefers_view=not blueprint.nearest,
                has_one_opponent=(matchup.wumpuses if is_hunter else matchup.hunters) == 1,
                can_raise=any(loop.can_raise for loop in blueprint.loops),
                can_end=bool(blueprint.grabbing_nodes) and (not is_hunter or EXIT in board.marks),
            )
        )
    return found


def pair_tables(matchup: Matchup, compiled: bool) -> set[str]:
    """The map's large tables that an engine may read. There is no telling what a tree that isn't compiled reads."""
    if not matchup.board.has_walls:
        return set()
    found = {name for needs in needs_of(matchup) for name in needs.tables & PAIR_TABLES.keys()}
    if compiled:
        return found
    may_measure = found or not matchup.is_compiled
    return {"walks"} if may_measure and matchup.board.floor_count >= FEWEST_CELLS_FOR_A_TABLE else set()
