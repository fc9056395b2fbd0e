"""What can't be solved, and why."""

import psutil

from arena.board.board import Board
from arena.compiler.program import Program
from arena.compiler.situation import CHARACTER_COLUMNS, TILE_COLUMNS
from arena.game.matchup import Contender, MatchupKey
from arena.settings.values import team_sizes
from arena.solver.answers import SUPPLIED

CACHE_BYTES = 1 << 27
"""What each of the solver's stores may hold before it trades time for memory."""
STORES = 5
# Planes of numbers that are alive at once, at the most.
PLANES = 24
PLANES_PER_WUMPUS_STATE = 10
PLANES_PER_HUNTER_STATE = 28
PLANES_PER_PAIR_OF_STATES = 5

UNSOLVABLE = {*(f"me.{name}" for name in CHARACTER_COLUMNS), *(f"tile.{name}" for name in TILE_COLUMNS)} - SUPPLIED
MEMORIES = {
    "seen": "remembers a sighting",
    "heading": "depends on its heading",
    "in_view": "has eyes that depend on its heading",
    "since": "counts the turns in its state",
}


class Unsolvable(Exception):
    """Its message is the status of the matchup's row."""


def count_states(program: Program) -> int:
    return len(program.state_roots) or 1


def program_of(contender: Contender) -> Program:
    name, blueprint = contender.source.name, contender.blueprint
    if blueprint.program is None:
        raise Unsolvable(f"{name} is not compiled, so it can't be solved: {blueprint.hindrances[0].reason}")
    unsolvable = UNSOLVABLE | ({"tile.in_view"} if blueprint.eyes and not blueprint.eyes.is_all_round else set())
    for node, outlined in zip(blueprint.program.nodes, blueprint.outline, strict=True):
        if node.draws:
            raise Unsolvable(
                f"{name} draws random numbers itself ({outlined.kind}); "
                "the only chance that can be solved is a random node's, or a choice of steps"
            )
        if node.remembers:
            raise Unsolvable(f"{name} remembers ({outlined.kind}); the only memory that can be solved is `states:`")
        if node.loop and "tile.everyone" in node.loop.reads:
            raise Unsolvable(f"{name} reads me.world ({outlined.kind}); only `me` and `target` can be solved")
        for column in sorted(node.loop.reads & unsolvable) if node.loop else ():
            what = next((words for part, words in MEMORIES.items() if part in column), f"reads {column}")
            raise Unsolvable(f"{name} {what} ({outlined.kind}); the only memory that can be solved is `states:`")
    return blueprint.program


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
    needed += min(STORES * CACHE_BYTES, 10 * needed)
    if needed > free:
        raise Unsolvable(
            f"{board} is too large: it needs about {needed / 2**30:,.1f} GiB of memory, "
            f"and {free / 2**30:,.1f} GiB are free"
        )
