"""`arena.solve`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from arena.board.board import Board
from arena.errors import InputError, name_meant, unknown
from arena.game.matchup import Contender, MatchupKey
from arena.progress import Progress
from arena.runner.executor import LocalExecutor
from arena.runner.lineup import Lineup
from arena.sandbox.workers import Workers
from arena.settings.request import Request, make_request
from arena.solver.duel import Duel
from arena.solver.matchups import Answers, Solver, table
from arena.solver.refusals import Unsolvable
from arena.store.export import write_frame
from arena.store.outputs import output_folder, require_unused
from arena.views.pages.losses import write_losses
from arena.views.terminal.exact import EXACT, FILES, HEAT_MAPS

MOST_REASONS = 5


class Solution:
    """`summary` has the rows of exact.csv, and `matchup()` has the rest of what is known about one."""

    def __init__(self, summary: pd.DataFrame, answers: Answers, path: Path) -> None:
        self.summary, self.path, self._answers = summary, path, answers

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def solved(self) -> list[Duel]:
        return [answer for answer in self._answers.values() if isinstance(answer, Duel)]

    def matchup(
        self, wumpus: str | None = None, hunter: str | None = None, grid: int | None = None, map: str | None = None
    ) -> Duel:
        """Name whatever the solution has more than one of."""
        keys = [key for key in self._answers if key.teams == "1v1"]
        if grid and not map and any(key.grid == grid and not key.map for key in keys):
            map = ""
        for field, wanted in ("wumpus", wumpus), ("hunter", hunter), ("map", map), ("grid", grid):
            known = list(dict.fromkeys(str(getattr(key, field)) for key in keys))
            if wanted is None and len(known) > 1:
                raise InputError(f"say which {field}: {', '.join(name or 'none, with grid=' for name in known)}")
            if wanted and isinstance(wanted, str) and field != "grid":
                wanted = name_meant(field, wanted, known)
            if wanted is not None and str(wanted) not in known:
                raise unknown(field, str(wanted), known)
            keys = [key for key in keys if wanted is None or str(getattr(key, field)) == str(wanted)]
        answer = self._answers[keys[0]]
        if isinstance(answer, str):
            raise InputError(answer)
        return answer


def solve(config: str | os.PathLike[str] | None = None, *, progress: bool | None = None, **settings: Any) -> Solution:
    """Solve every Wumpus × hunter × grid exactly, and write exact.csv and losses.html to a new folder, or to `out`.

    It takes the settings of `tournament`; those about sampling, such as `games` and `seed`, change nothing. A matchup
    that can't be solved has the reason as its `status`. If none can, `InputError` is raised.
    """
    return solve_request(solver_request(config, settings), Progress(progress))


def solver_request(config: str | os.PathLike[str] | None, settings: dict[str, Any]) -> Request:
    if config is None and settings.get("hunters") is None:
        settings = settings | {"hunters": "random"}  # with nothing to play, a request would read the default config
    return make_request(config, **settings)


def solve_request(request: Request, progress: Progress) -> Solution:
    solver, keys = _examined(request)
    for note in filter(None, (board.note for board in request.settings.maps)):
        progress.note(note)
    found: Answers = dict(solver.refusals(keys))
    solvable = [key for key in keys if key not in found]
    if not solvable:
        raise _nothing_solved(found.values())
    with output_folder(request.options.out, FILES) as folder:
        found |= solver.solve(solvable, progress, find_losses=True)
        solution = Solution(table(keys, found, request.settings), {key: found[key] for key in keys}, folder)
        if not solution.solved:
            raise _nothing_solved(found.values())
        require_unused(folder, FILES)
        write_frame(solution.summary, folder / EXACT)
        write_losses(folder / HEAT_MAPS, solution.summary, solution.solved)
    return solution


def _examined(request: Request) -> tuple[Solver, list[MatchupKey]]:
    """Entries are loaded as in a tournament, so a broken file in a folder costs only its own rows."""
    with (
        Workers(request.options.limits, quiet=True) as workers,
        LocalExecutor(request.options.workers, workers) as executor,
    ):
        lineup = Lineup(request, executor)
    manifest = lineup.manifest

    def contender(role: str, name: str, board: Board) -> Contender:
        if name not in (loaded := lineup.wumpuses if role == "wumpus" else lineup.hunters):
            raise Unsolvable(manifest.side(role)[name].status)
        return loaded[name][0][board]

    return Solver(contender, request.settings), request.settings.matchups(manifest.wumpuses, manifest.hunters)


def _nothing_solved(reasons: Iterable[object]) -> InputError:
    by_kind: dict[str, str] = {}
    for reason in map(str, reasons):
        by_kind.setdefault(reason.partition(": ")[0], reason)
    return InputError("nothing can be solved: " + "; also, ".join(list(by_kind.values())[:MOST_REASONS]))
