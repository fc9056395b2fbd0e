"""What can't be solved, and why."""

from collections.abc import Iterator

import psutil

from arena.board.board import Board
from arena.compiler.program import CompiledNode, Program
from arena.compiler.situation import CHARACTER_COLUMNS, TILE_COLUMNS
from arena.game.matchup import Contender, MatchupKey
from arena.settings.values import team_sizes
from arena.solver.answers import SUPPLIED

CACHE_BYTES = 1 << 27
"""What each of the solver's caches may hold before it trades time for memory."""
CACHES = 5
# Planes of numbers that are alive at once, at the most.
PLANES = 24
PLANES_PER_WUMPUS_STATE = 10
PLANES_PER_HUNTER_STATE = 28
PLANES_PER_PAIR_OF_STATES = 5

UNSOLVABLE = {*(f"me.{name}" for name in CHARACTER_COLUMNS), *(f"tile.{name}" for name in TILE_COLUMNS)} - SUPPLIED
MEMORIES = {
    "seen": "remembers a sighting",
    "heading": "depends on its heading",
    "since": "counts the turns in its state",
}
ONLY_STATES = "the only memory that can be solved is `states:`"
ONLY_RANDOM_NODES = "the only chance that can be solved is a random node's, or a choice of steps"


class Unsolvable(Exception):
    """Its message is the status of the matchup's row."""


def count_states(program: Program) -> int:
    return len(program.state_roots) or 1


def program_of(contender: Contender) -> Program:
    name, blueprint = contender.source.name, contender.blueprint
    if blueprint.program is None:
        raise Unsolvable(f"{name} is not compiled, so it can't be solved: {blueprint.hindrances[0].reason}")
    has_cone = blueprint.eyes is not None and not blueprint.eyes.is_all_round
    for node, outlined in zip(blueprint.program.nodes, blueprint.outline, strict=True):
        for what, limit in _obstacles(node, has_cone):
            raise Unsolvable(f"{name} {what} ({outlined.kind}); {limit}")
    return blueprint.program


def _obstacles(node: CompiledNode, has_cone: bool) -> Iterator[tuple[str, str]]:
    """What the node does, with the limit that this is beyond."""
    reads = node.loop.reads if node.loop else frozenset()
    if node.draws:
        yield "draws random numbers itself", ONLY_RANDOM_NODES
    if node.remembers:
        yield "remembers", ONLY_STATES
    if "tile.everyone" in reads:
        yield "reads me.world", "only `me` and `target` can be solved"
    for column in sorted(reads & UNSOLVABLE):
        yield next((words for part, words in MEMORIES.items() if part in column), f"reads {column}"), ONLY_STATES
    if has_cone and "tile.in_view" in reads:
        yield "has eyes that depend on its heading", ONLY_STATES


def require_duel(key: MatchupKey) -> None:
    if team_sizes(key.teams) != (1, 1):
        raise Unsolvable(f"teams {key.teams} can't be solved; only 1v1 can")


def require_memory(board: Board, wumpus_states: int, hunter_states: int) -> None:
    planes = (
        PLANES
        + PLANES_PER_WUMPUS_STATE * wumpus_states
        + PLANES_PER_HUNTER_STATE * hunter_states
        + PLANES_PER_PAIR_OF_STATES * wumpus_states * hunter_states
    )
    needed, free = 8 * planes * (board.width * board.height) ** 2, psutil.virtual_memory().available
    needed += min(CACHES * CACHE_BYTES, 10 * needed)
    if needed > free:
        raise Unsolvable(
            f"{board} is too large: it needs about {needed / 2**30:,.1f} GiB of memory, "
            f"and {free / 2**30:,.1f} GiB are free"
        )
