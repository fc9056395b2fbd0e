"""How games are cut up. Nothing depends on timing, so equal runs give equal files.

A block is a range of game numbers across all matchups, so a run that stops early is still balanced. A chunk is part
of one matchup's share of a block. Effort is a rough count of the turns that the compiled engine could play in the time.
"""

from collections.abc import Iterator, Mapping

from arena.game.matchup import Matchup
from arena.runner.chunk import Chunk
from arena.settings.values import Settings
from arena.store.manifest import MatchupKey

PYTHON_SLOWDOWN = 256
FIRST_COMPILED_BLOCK, SHORTEST_COMPILED_BLOCK, FIRST_PYTHON_BLOCK = 1 << 12, 1 << 7, 1 << 5
BLOCK_EFFORT, CHUNK_EFFORT = 1 << 31, 1 << 25
BLOCK_ROWS, MOST_BLOCK_ROWS, CHUNK_ROWS = 1 << 20, 1 << 24, 1 << 17
BLOCK_MOVES, CHUNK_MOVES = 1 << 26, 1 << 19
FEWEST_COMPILED_GAMES = 64
CHUNKS_PER_WORKER = 4


def typical_turns(matchup: Matchup) -> int:
    """A search takes about as many turns as there are cells."""
    return min(matchup.rules.max_turns, matchup.board.floor_count)


def effort(matchup: Matchup, compiled: bool) -> int:
    """For one game."""
    return typical_turns(matchup) * matchup.wumpuses * matchup.hunters * (1 if compiled else PYTHON_SLOWDOWN)


class Schedule:
    def __init__(self, matchups: Mapping[MatchupKey, Matchup], settings: Settings, engine: str) -> None:
        self._matchups, self._recorded = matchups, settings.recorded_games
        self._all_games = settings.games * len(matchups)
        self._compiled = {key: engine == "auto" and matchup.is_compiled for key, matchup in matchups.items()}
        rows = sum(matchup.hunters for matchup in matchups.values())
        moves = sum(typical_turns(matchup) * matchup.characters for matchup in matchups.values())
        affordable = BLOCK_EFFORT // sum(map(self._effort, matchups))
        first = min(FIRST_COMPILED_BLOCK, max(SHORTEST_COMPILED_BLOCK, affordable))
        self._shortest = max(
            1, min(first if all(self._compiled.values()) else FIRST_PYTHON_BLOCK, MOST_BLOCK_ROWS // rows)
        )
        self._longest = min(BLOCK_ROWS // rows, affordable)
        self._longest_recorded = min(self._longest, BLOCK_MOVES // moves)

    @property
    def compiles(self) -> bool:
        return any(self._compiled.values())

    def blocks(self, games: range) -> Iterator[range]:
        """Each is as long as all before it, up to a cap, so small runs save early and large ones keep few files."""
        start = games.start
        while start < games.stop:
            longest = self._longest_recorded if start < self._recorded else self._longest
            stop = min(games.stop, start + max(self._shortest, min(start, longest)))
            yield range(start, stop)
            start = stop

    def chunks(self, key: MatchupKey, block: range, workers: int) -> Iterator[Chunk]:
        matchup, compiled = self._matchups[key], self._compiled[key]
        fewest = FEWEST_COMPILED_GAMES if compiled else 1
        size = max(fewest, min(CHUNK_ROWS // matchup.hunters, CHUNK_EFFORT // self._effort(key)))
        # A recorded chunk is a row group of the turns file, so its size must not depend on the workers.
        recorded_size = max(1, min(size, CHUNK_MOVES // matchup.most_moves))
        shared_size = max(fewest, min(size, self._all_games // (CHUNKS_PER_WORKER * workers)))
        kept = max(0, self._recorded - block.start)
        for games, step, record in (block[:kept], recorded_size, True), (block[kept:], shared_size, False):
            for start in range(0, len(games), step):
                yield Chunk(matchup, games[start : start + step], record, compiled)

    def _effort(self, key: MatchupKey) -> int:
        return effort(self._matchups[key], self._compiled[key])
