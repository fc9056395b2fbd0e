"""Which loops make up a character's move."""

from functools import lru_cache
from typing import NamedTuple

from arena.game.compiled import turn
from arena.game.compiled.cache import engine_loop
from arena.game.compiled.tile import MOST_LOOPS
from arena.game.needs import Needs


class Move(NamedTuple):
    """Addresses, filled up with zeros."""

    before_walk: tuple[int, ...]
    after_walk: tuple[int, ...]


@lru_cache(maxsize=1024)
def move_for(needs: Needs) -> Move:
    walls, eyes, reads = needs.has_walls, bool(needs.eyes), needs.reads
    aim = {"PREFERS_VIEW": needs.prefers_view, "HAS_EYES": eyes and needs.prefers_view}
    catches = needs.can_end and not needs.is_hunter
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
        needs.can_end and needs.is_hunter and engine_loop(turn.leave, walls),
        catches and not needs.has_one_opponent and engine_loop(turn.catch),
        engine_loop(turn.step, walls, KEEPS_HEADING=needs.keeps_heading, CATCHES=catches and needs.has_one_opponent),
    )
    addresses = ([loop.address for loop in loops if loop] for loops in (before, after))
    return Move(*((*each, *[0] * (MOST_LOOPS - len(each))) for each in addresses))
