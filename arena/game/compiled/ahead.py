"""Compiles what some matchups need, on all cores. Numba uses only one, so helper processes fill the cache too.

The longest piece is listed last, where the helpers start.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from arena.game.compiled import beginning, branching, twister
from arena.game.compiled.cache import NotCompiled, engine_loop, is_cached, node_loop
from arena.game.compiled.driver import play_games
from arena.game.compiled.engine import compile_driver, dealt
from arena.game.compiled.moves import move_for
from arena.game.matchup import Matchup
from arena.game.needs import needs_of
from arena.helpers import helped
from arena.trees.layout import Way

SECONDS_TO_START = 1.0
"""For a helper to import Numba and warm it up. Each must have at least this much to do."""
SECONDS_FOR_THE_ENGINE = 3.0
Job = Callable[[], object]


@contextmanager
def compiling_ahead(matchups: Sequence[Matchup], cores: int) -> Iterator[Job]:
    """Gives this process's share. Where helpers would not pay there is none, and the games compile what they need."""
    programs = {id(blueprint): blueprint.program for each in matchups for _, blueprint in each.contenders}
    nodes = [node for program in programs.values() if program for node in program.parts]
    missing = [loop for loop in dict.fromkeys(node.loop for node in nodes) if loop and not is_cached(loop.source)]
    jobs: list[Job] = [partial(node_loop, loop.source) for loop in missing]
    seconds = sum(loop.seconds_to_compile for loop in missing)
    if cores > 1 and not is_cached(play_games):
        needs = dict.fromkeys(each._replace(is_recorded=True) for matchup in matchups for each in needs_of(matchup))
        loops: list[Callable[..., object]] = [branching.draw] * any(node.way is Way.DRAW for node in nodes)
        loops += [branching.jump] * any(node.way is Way.ENTER for node in nodes)
        loops += [beginning.forget] * any(node.remembers for node in nodes)
        loops += [twister.draw_number, twister.seed_generators] * any(node.draws for node in nodes)
        bare = matchups[0].without_trees()
        first: list[Job] = [partial(dealt, bare, range(0)), *(partial(move_for, each) for each in needs)]
        jobs = [*first, *jobs, *(partial(engine_loop, loop) for loop in loops), partial(compile_driver, bare)]
        seconds += SECONDS_FOR_THE_ENGINE
    helpers = min(cores - 1, int(seconds / SECONDS_TO_START) - 1)
    with helped(_do, jobs, helpers):
        yield partial(_do, jobs if helpers > 0 else [])


def _do(jobs: Iterable[Job]) -> None:
    for job in jobs:
        with suppress(NotCompiled):  # its games will be played in Python
            job()
