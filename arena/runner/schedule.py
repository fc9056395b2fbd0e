"""How games are cut up. Sizes depend on the settings alone, never on timing, so equal runs give equal files.

A block is a range of game numbers across all matchups, so a run that stops early is still balanced.
"""

from collections.abc import Iterator
from typing import NamedTuple

from arena.game.matchup import Matchup


class Sizes(NamedTuple):
    """In games of one against one."""

    first_block: int
    """Per matchup."""
    largest_block: int
    """Over all matchups."""
    chunk: int


COMPILED = Sizes(first_block=1 << 12, largest_block=1 << 20, chunk=1 << 17)
PYTHON = Sizes(first_block=1 << 7, largest_block=1 << 16, chunk=1 << 7)
MOST_IN_A_BLOCK = 1 << 25
MOVES_PER_CHUNK = 1 << 20
FEWEST_COMPILED_GAMES = 64


def blocks(games: range, rows_per_game: int, sizes: Sizes) -> Iterator[range]:
    """Each block is as long as all before it, up to a cap, so small runs save early and large ones keep few files."""
    smallest = max(1, min(sizes.first_block, MOST_IN_A_BLOCK // rows_per_game))
    largest = max(smallest, sizes.largest_block // rows_per_game)
    start = games.start
    while start < games.stop:
        stop = min(games.stop, start + min(max(smallest, start), largest))
        yield range(start, stop)
        start = stop


def chunks(matchup: Matchup, block: range, recorded: int, compiled: bool) -> Iterator[tuple[range, bool]]:
    """A matchup's share of a block, as ranges of games, each with whether its turns are kept."""
    pairs = matchup.wumpuses * matchup.hunters
    size = max(FEWEST_COMPILED_GAMES, COMPILED.chunk // pairs) if compiled else max(1, PYTHON.chunk // pairs)
    longest_game = matchup.max_turns * (matchup.wumpuses + matchup.hunters)
    kept = max(0, recorded - block.start)
    for games, record in (block[:kept], True), (block[kept:], False):
        step = max(1, min(size, MOVES_PER_CHUNK // longest_game)) if record else size
        for start in range(0, len(games), step):
            yield games[start : start + step], record
