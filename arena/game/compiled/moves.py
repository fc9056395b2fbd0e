"""Which loops make up a character's move, and which of a map's tables they read."""

from functools import lru_cache
from typing import NamedTuple

from arena.board.eyes import Eyes
from arena.game.compiled import turn
from arena.game.compiled.cache import engine_loop
from arena.game.compiled.tile import MOST_LOOPS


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


class Move(NamedTuple):
    """Addresses, filled up with zeros."""

    before_walk: tuple[int, ...]
    after_walk: tuple[int, ...]


@lru_cache(maxsize=1024)
def move_for(needs: Needs) -> Move:
    walls, eyes, reads = needs.has_walls, bool(needs.eyes), needs.reads
    aim = {"PREFERS_VIEW": needs.prefers_view, "HAS_EYES": eyes and needs.prefers_view}
    before = (
        not needs.has_one_opponent and engine_loop(turn.find_nearest, walls, **aim),
        "tile.ally.index" in reads and engine_loop(turn.find_nearest, walls, SEEKS_ALLY=True),
        engine_loop(turn.start_deciding, IS_HUNTER=needs.is_hunter),
        "tile.known" in reads and engine_loop(turn.peer_through_fog, walls),
        eyes and (needs.keeps_sighting or "tile.in_view" in reads) and engine_loop(turn.look, walls, HAS_EYES=True),
        needs.keeps_sighting and engine_loop(turn.remember, walls, HAS_EYES=eyes),
    )
    after = (
        needs.can_raise and engine_loop(turn.end_in_error),
        needs.is_recorded and engine_loop(turn.record, walls),
        needs.can_end and (engine_loop(turn.leave, walls) if needs.is_hunter else engine_loop(turn.catch)),
        engine_loop(turn.step, walls, KEEPS_HEADING=needs.keeps_heading),
    )
    addresses = ([loop.address for loop in loops if loop] for loops in (before, after))
    return Move(*((*each, *[0] * (MOST_LOOPS - len(each))) for each in addresses))
