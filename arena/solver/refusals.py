"""What can't be solved, and why."""

import psutil

from arena.compiler.program import Program
from arena.game.matchup import Contender
from arena.settings.values import team_sizes
from arena.solver.phases import nodes_that_read
from arena.store.manifest import MatchupKey

CACHE_BYTES = 1 << 27
"""What each of the solver's stores may hold before it trades time for memory."""
STORES = 5
# Planes of numbers that are alive at once, at the most.
PLANES = 24
PLANES_PER_WUMPUS_STATE = 10
PLANES_PER_HUNTER_STATE = 28
PLANES_PER_PAIR_OF_STATES = 5


class Unsolvable(Exception):
    """Its message is the status of the matchup's row."""


def count_states(program: Program) -> int:
    return len(program.state_roots) or 1


def program_of(contender: Contender) -> Program:
    name, blueprint = contender.source.name, contender.blueprint
    if blueprint.program is None:
        raise Unsolvable(f"{name} is not pure: {blueprint.hindrances[0].reason}")
    for number in nodes_that_read("sighting", blueprint.program):
        kind = blueprint.outline[number].kind
        raise Unsolvable(f"{name} remembers a sighting ({kind}); the only memory that can be solved is `states:`")
    return blueprint.program


def require_duel(key: MatchupKey) -> None:
    if team_sizes(key.teams) != (1, 1):
        raise Unsolvable(f"teams {key.teams} can't be solved; only 1v1 can")


def require_memory(grid: int, wumpus_states: int, hunter_states: int) -> None:
    planes = (
        PLANES
        + PLANES_PER_WUMPUS_STATE * wumpus_states
        + PLANES_PER_HUNTER_STATE * hunter_states
        + PLANES_PER_PAIR_OF_STATES * wumpus_states * hunter_states
    )
    needed, free = 8 * planes * grid**4, psutil.virtual_memory().available
    needed += min(STORES * CACHE_BYTES, 10 * needed)
    if needed > free:
        raise Unsolvable(
            f"a {grid:,}×{grid:,} grid is too large: it needs about {needed / 2**30:,.1f} GiB of memory, "
            f"and {free / 2**30:,.1f} GiB are free"
        )
