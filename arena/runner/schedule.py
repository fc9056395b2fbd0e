"""How games are cut up. Blocks and recorded chunks depend on the run alone, so equal runs give equal files.

A block is a range of game numbers across all matchups, so a run that stops early is still balanced. A chunk is part
of one matchup's share of a block. Effort is a rough count of the turns that the compiled engine could play in the time.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.compiler.program import NodeLoop
from arena.game.matchup import Matchup, MatchupKey
from arena.runner.chunk import Chunk, Played, play_chunk
from arena.runner.recording import record_what_fits, turns_allowed
from arena.sandbox.pool import Halt
from arena.sandbox.workers import Workers
from arena.settings.values import DEFAULT_RECORD, Settings
from arena.stats.inference import looks
from arena.trees.catalog import BUILT_IN

PYTHON_SLOWDOWN = 256
PYTHON_GAME_EFFORT, EFFORT_PER_SECOND = 1 << 13, 1 << 26
"""To build the trees and seed the generators; and about what a core gets through in the Python engine."""
FIRST_COMPILED_BLOCK, SHORTEST_COMPILED_BLOCK, FIRST_PYTHON_BLOCK = 1 << 12, 1 << 7, 1 << 5
BLOCK_EFFORT, CHUNK_EFFORT = 1 << 31, 1 << 25
MOST_BLOCK_ROWS, CHUNK_ROWS = 1 << 22, 1 << 17
BLOCKS_WANTED, SHORT_BLOCK_ROWS, LONG_BLOCK_ROWS = 40, 1 << 19, 1 << 22
"""Short blocks let the workers finish together, and long ones spare the client."""
BLOCK_MOVES, CHUNK_MOVES = 1 << 26, 1 << 19
FEWEST_COMPILED_GAMES = 128
CHUNKS_PER_WORKER = 4


class Job(NamedTuple):
    """A chunk, and its place in the run."""

    block: range
    key: MatchupKey
    chunk: Chunk
    turns_allowed: int = 0
    """For a chunk that records as many of its games as fit."""
    is_last: bool = False
    """Of its block."""

    @property
    def effort(self) -> int:
        return len(self.chunk.games) * effort(self.chunk.matchup, self.chunk.compiled)

    @property
    def most_rows(self) -> int:
        matchup, games = self.chunk.matchup, len(self.chunk.games)
        turns = games * matchup.rules.max_turns if self.chunk.record else self.turns_allowed
        return games * matchup.hunters + turns * matchup.characters

    @property
    def is_plain(self) -> bool:
        """Whether it is only the compiled engine's work, with no moves to send back."""
        return self.chunk.compiled and not (self.chunk.record or self.turns_allowed)

    def play(self, workers: Workers, halt: Halt) -> tuple[Played, int]:
        """With the number of games that it recorded."""
        if self.turns_allowed:
            return record_what_fits(self.chunk, self.turns_allowed, workers, halt)
        return play_chunk(self.chunk, workers, halt), bool(self.chunk.record) * len(self.chunk.games)


def typical_turns(matchup: Matchup) -> int:
    """A search takes about as many turns as there are cells."""
    return min(matchup.rules.max_turns, matchup.board.floor_count)


def effort(matchup: Matchup, compiled: bool) -> int:
    """For one game."""
    return typical_turns(matchup) * matchup.wumpuses * matchup.hunters * (1 if compiled else PYTHON_SLOWDOWN)


def worth_compiling(matchups: Mapping[MatchupKey, Matchup], games: int) -> set[MatchupKey]:
    """Not those with a node of the user's own whose games, in all its matchups, would take Python less time.

    What is in the cache plays no part, so that equal runs give equal files.
    """
    own = {key: set(_own_loops(matchup)) for key, matchup in matchups.items() if matchup.is_compiled}
    repaid: defaultdict[NodeLoop, float] = defaultdict(float)
    for key, loops in own.items():
        in_python = games * (effort(matchups[key], False) + PYTHON_GAME_EFFORT) / EFFORT_PER_SECOND
        cost = sum(loop.seconds_to_compile for loop in loops)
        for loop in loops:
            repaid[loop] += in_python / cost
    return {key for key, loops in own.items() if all(repaid[loop] >= 1 for loop in loops)}


def _own_loops(matchup: Matchup) -> Iterator[NodeLoop]:
    for source, blueprint in matchup.contenders:
        if source.runs_code and blueprint.program:
            nodes = zip(blueprint.program.nodes, blueprint.outline, strict=True)
            yield from (node.loop for node, outlined in nodes if node.loop and outlined.kind not in BUILT_IN)


class Schedule:
    def __init__(self, matchups: Mapping[MatchupKey, Matchup], settings: Settings, engine: str) -> None:
        self.matchups, self.settings = matchups, settings
        worthwhile = worth_compiling(matchups, settings.games) if engine == "auto" else ()
        self.is_compiled = {key: key in worthwhile for key in matchups}
        self._effort = {key: effort(matchup, self.is_compiled[key]) for key, matchup in matchups.items()}
        rows = sum(matchup.hunters for matchup in matchups.values())
        moves = sum(typical_turns(matchup) * matchup.characters for matchup in matchups.values())
        affordable = BLOCK_EFFORT // sum(self._effort.values())
        first = min(FIRST_COMPILED_BLOCK, max(SHORTEST_COMPILED_BLOCK, affordable))
        self._shortest = max(
            1, min(first if all(self.is_compiled.values()) else FIRST_PYTHON_BLOCK, MOST_BLOCK_ROWS // rows)
        )
        wanted = min(max(settings.games // BLOCKS_WANTED, SHORT_BLOCK_ROWS // rows), LONG_BLOCK_ROWS // rows)
        self._longest = min(wanted, affordable)
        self._longest_recorded = min(self._longest, BLOCK_MOVES // moves)

    def effort(self, games: int, keys: Sequence[MatchupKey]) -> int:
        return games * sum(map(self._effort.__getitem__, keys))

    def blocks(self, games: range) -> Iterator[range]:
        """Each is as long as all before it, up to a cap, so small runs save early and large ones keep few files."""
        start, cuts = games.start, looks(games.stop) if self.settings.until_sure else []
        while start < games.stop:
            longest = self._longest_recorded if start < self.settings.recorded_games else self._longest
            stop = min(
                games.stop, start + max(self._shortest, min(start, longest)), *(cut for cut in cuts if cut > start)
            )
            yield range(start, stop)
            start = stop

    def jobs(self, block: range, keys: Sequence[MatchupKey], workers: int) -> list[Job]:
        share = self.settings.games * len(keys) // (CHUNKS_PER_WORKER * workers)
        *jobs, last = (job for key in keys for job in self._jobs(block, key, share))
        return [*jobs, last._replace(is_last=True)]

    def trial(self, key: MatchupKey, games: range) -> Job:
        """Games that belong to no block."""
        return Job(range(0), key, Chunk(self.matchups[key], games, False, self.is_compiled[key]))

    def _jobs(self, block: range, key: MatchupKey, share: int) -> Iterator[Job]:
        matchup, compiled, games = self.matchups[key], self.is_compiled[key], block
        fewest = FEWEST_COMPILED_GAMES if compiled else 1
        size = max(fewest, min(CHUNK_ROWS // matchup.hunters, CHUNK_EFFORT // self._effort[key]))
        recorded = block[: max(0, self.settings.recorded_games - block.start)]
        if recorded and self.settings.record is None:
            allowed = turns_allowed(matchup, len(self.matchups), compiled)
            if allowed < DEFAULT_RECORD * matchup.rules.max_turns:
                # The Python engine is too slow to play earlier games again, just to learn their lengths.
                if allowed and (compiled or not block.start):
                    yield Job(block, key, Chunk(matchup, recorded[:size], False, compiled), allowed)
                    games = block[len(recorded[:size]) :]
                recorded = block[:0]
        recorded_size = max(1, min(size, CHUNK_MOVES // matchup.most_moves))
        shared_size = max(fewest, min(size, share))
        for part, step, record in (recorded, recorded_size, True), (games[len(recorded) :], shared_size, False):
            for start in range(0, len(part), step):
                yield Job(block, key, Chunk(matchup, part[start : start + step], record, compiled))
