"""`arena.tournament`."""

import os
from typing import Any

from arena.api.run import Run
from arena.runner.progress import Progress
from arena.runner.tournament import play_tournament
from arena.settings.request import Request, make_request


def tournament(config: str | os.PathLike[str] | None = None, *, progress: bool | None = None, **settings: Any) -> Run:
    """Play every Wumpus × hunter × grid × teams, store the run in a new folder, and return it.

    What is played: `wumpuses`, `hunters`, `nodes`, `grids`, `teams`, `games`, `seed`, `max_turns`, `hold`, `fog`,
    `start`, `baseline` and `record`. How: `workers`, `engine`, `out` and `report`. These override `config`, which is
    a file or a built-in config's name. Bad input raises `InputError` before any game is played.
    """
    return run_request(make_request(config, **settings), Progress(progress))


def run_request(request: Request, progress: Progress) -> Run:
    run = Run(play_tournament(request, progress))
    run.reports.write()
    return run
