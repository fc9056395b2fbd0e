"""What `tune` and `evolve` share: the games in memory, the limits, the best possible, and the command that confirms."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

from arena import validate
from arena.board.board import Board
from arena.entries import roster
from arena.entries.blueprint import examine
from arena.entries.tree import Entry, TreeSource
from arena.errors import InputError
from arena.files import File
from arena.game.compiled.cache import announcing_compilation
from arena.game.matchup import Contender, Matchup, Results
from arena.progress import Progress
from arena.runner.chunk import Chunk, new_halt, play_chunk
from arena.runner.executor import LocalExecutor
from arena.runner.lineup import Lineup
from arena.sandbox.workers import Workers
from arena.search.task import Allowance, GameScores, Task
from arena.search.vocabulary import Kind, kinds_of
from arena.settings.request import WHAT_IS_PLAYED, Request
from arena.settings.values import listed
from arena.solver.duel import Duel
from arena.solver.matchups import Solver
from arena.store.atomic import writing
from arena.text import command_line

T = TypeVar("T")
Config = str | os.PathLike[str] | None
COMPILING = "Compiling the engine and the nodes. This is done once."
NOT_FOR_A_SEARCH = ("resume", "report", "scheduler", "record", "update", "expect", "until_sure", "margin")
QUICK_TO_SOLVE = 500_000_000
"""Positions times turns: six hunters on the usual grid."""
FLAGS = {"wumpuses": "-w", "hunters": "-H", "grids": "--grid", "maps": "--map"}
REPEATED = (*FLAGS, "teams", "nodes")
SIDES = {"wumpus": "wumpuses", "hunter": "hunters"}


class LocalArena:
    """This machine's cores, with users' code in its workers."""

    def __init__(self, request: Request, executor: LocalExecutor) -> None:
        self.request, self.executor, self.halt = request, executor, new_halt()
        self.lineup = Lineup(request, executor)
        self.template = TreeSource("nodes", File("tree.yaml", ""), node_files=request.resolver.node_files).packed()
        """A tree file yet to be written, which may use the users' nodes."""

    def examine(self, source: TreeSource, role: str) -> dict[Board, Contender]:
        settings, call, source = self.request.settings, self.executor.workers.call, source.packed()
        fog = settings.fog is not None
        return {board: Contender(source, call(examine, source, role, fog, board)) for board in settings.boards}

    def catalogue(self) -> list[Kind]:
        return self.executor.workers.call(kinds_of, self.template)

    def play(self, matchup: Matchup, games: range) -> Results:
        compiled = matchup.is_compiled and self.request.options.engine != "python"
        return play_chunk(Chunk(matchup, games, False, compiled), self.executor.workers, self.halt).results

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self.executor.submit(job)

    def task(self, role: str) -> Task:
        """On the games that a tournament would play."""
        sides = {"wumpus": list(self.lineup.wumpuses), "hunter": list(self.lineup.hunters)}
        keys = self.request.settings.matchups(*(sides | {role: sides[role][:1]}).values())
        return Task(role, [self.lineup.matchup(key) for key in keys], self)

    def beside(self, task: Task, start: Entry, scores: GameScores) -> dict[str, str | float]:
        """The columns that a result is compared with."""
        best = self._best_possible(task) or math.nan
        return {"baseline": start.name, "baseline_mean_turns": scores.turns.mean(), "best_mean_turns": best}

    def _best_possible(self, task: Task) -> float | None:
        """The mean turns of the best Wumpus, which always knows where the hunter is; None unless that is quick."""
        work = sum(matchup.board.floor_count**2 + 10_000 for matchup in task.matchups) * task.max_turns
        if task.role != "wumpus" or work > QUICK_TO_SOLVE or any(each.characters > 2 for each in task.matchups):
            return None
        chaser, hunters = (
            task.team([self.request.resolver.one_tree(str(roster.wumpuses()["chaser"]))]),
            self.lineup.hunters,
        )
        solver = Solver(
            lambda _, name, board: hunters[name][0][board] if name else chaser[board][0], self.request.settings
        )
        if solver.refusals(keys := self.request.settings.matchups([""], hunters)):
            return None
        answers = solver.solve(keys, Progress(show_bar=False), find_losses=False).values()
        turns = [answer.best_mean_turns for answer in answers if isinstance(answer, Duel)]
        return sum(turns) / len(turns) if len(turns) == len(task.matchups) else None


@contextmanager
def local_arena(request: Request, progress: Progress) -> Iterator[LocalArena]:
    with (
        Workers(request.options.limits, quiet=True) as workers,
        LocalExecutor(request.options.workers, workers) as executor,
        announcing_compilation(partial(progress.note, COMPILING)),
    ):
        arena = LocalArena(request, executor)
        for note in *arena.lineup.left_out(), *arena.lineup.notes():
            progress.note(note)
        try:
            yield arena
        finally:
            arena.halt.fill(True)


def require_search_settings(settings: Mapping[str, object]) -> None:
    for key in NOT_FOR_A_SEARCH:
        if settings.get(key) is not None:
            raise InputError(f"{key} is a tournament's setting; a search plays in memory, on this machine")


def unseen(task: Task) -> Task:
    """The task on another seed, so that the search never sees the games that will judge it."""
    return task.with_seed(Random(task.seed).getrandbits(64))


def checked_limits(budget: object, seconds: object) -> tuple[float, float]:
    if seconds is not None and not 0 < validate.number("seconds", seconds, 0) < math.inf:
        raise InputError(f"seconds must be more than 0, and finite, not {seconds}")
    return (
        math.inf if budget is None else validate.whole("budget", budget, 1),
        math.inf if seconds is None else validate.number("seconds", seconds, 0),
    )


@contextmanager
def allowing(candidates: float, seconds: float, progress: Progress) -> Iterator[Allowance]:
    with progress.bar(100, "%") as advance:
        shown = 0

        def report(share: float) -> None:
            nonlocal shown
            advance(step := max(0, int(100 * share) - shown))
            shown += step

        yield Allowance(candidates, seconds, report)
        report(1)


def write_text(path: Path, text: str) -> None:
    with writing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def tournament_command(config: Config, settings: Mapping[str, object], role: str, entries: Sequence[str]) -> str:
    """What the search was given, with these entries on its side."""
    words = ["arena", "tournament", *([] if config is None else [config])]
    if config is None and not settings.keys() & WHAT_IS_PLAYED:
        words.append("default")
    for key, value in {SIDES[role]: entries, **{k: v for k, v in settings.items() if k != SIDES[role]}}.items():
        flag = FLAGS.get(key, f"--{key.replace('_', '-')}")
        if key in ("out", "workers", "baseline") or (value is None and key not in ("fog", "start")):
            continue
        if isinstance(value, bool):
            words.append(flag if value else f"--no-{flag[2:]}")
        elif key == "start" and value is not None:
            words += [
                flag,
                " ".join(each if isinstance(each, str) else "{},{}".format(*each) for each in listed(value)),
            ]
        else:
            words += [word for each in (listed(value) if key in REPEATED else [value]) for word in (flag, _word(each))]
    return command_line(words)


def _word(value: object) -> str:
    """A function or a tree in memory has no path to give."""
    if isinstance(value, str | os.PathLike | int | float):
        return str(value)
    return "none" if value is None else f"<{getattr(value, '__name__', getattr(value, 'name', value))}>"


def as_typed(entry: Entry) -> str:
    """How a command names an entry."""

    def typed(source: TreeSource) -> str:
        path = source.file.path
        if not source.origin.path:
            path = (
                stem
                if (stem := path.removesuffix(".yaml")) in roster.wumpuses() | roster.hunters()
                else f"<{source.name}>"
            )
        arguments = ", ".join(f"{key}={value!r}" if key else repr(value) for key, value in source.arguments)
        return f"{path}({arguments})" if arguments else path

    return "+".join(map(typed, entry.trees))
