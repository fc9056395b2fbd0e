"""`arena.evolve`."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from arena import validate
from arena.api import searching
from arena.api.searching import Config, LocalArena, write_text
from arena.entries.editable import spec_of
from arena.entries.tree import Entry
from arena.entries.tree_spec import TreeSpec
from arena.errors import InputError
from arena.garbage import seldom_collecting
from arena.limits import MAX_LEVELS
from arena.progress import Progress
from arena.search.confirmation import confirmed
from arena.search.evolution import Evolution
from arena.search.pruning import best_of_each_size
from arena.search.setup import Setup
from arena.search.task import Allowance, GameScores, Task
from arena.search.vocabulary import LEAF, Vocabulary
from arena.settings.request import make_request
from arena.settings.values import listed
from arena.store.export import write_frame
from arena.store.outputs import output_folder

BEST, SIZES, CHART = FILES = "best.yaml", "sizes.csv", "sizes.svg"
DESCRIPTION = "Found by arena evolve."
SECONDS, MAX_NODES = 20, 31
SHARE_TO_SEARCH, SHARE_TO_PRUNE = 0.8, 0.08
"""Of the seconds. The rest is for starting and confirming."""
GAMES_TO_PICK_A_START = 256


@dataclass(frozen=True)
class Evolved:
    """`summary` has the rows of sizes.csv: one for each of `trees`, which go from the smallest to the best."""

    summary: pd.DataFrame
    trees: list[TreeSpec]
    role: str
    candidates: int
    """How many trees were tried."""
    command: str
    """The tournament that gives the best tree's figures again."""
    path: Path

    @property
    def best(self) -> TreeSpec:
        return self.trees[-1]

    def __repr__(self) -> str:
        return f"{self.best.text}\n{self.summary[['nodes', 'mean_turns', 'verdict', 'file']]}"


@seldom_collecting()
def evolve(
    config: Config = None,
    *,
    seconds: float | None = None,
    budget: int | None = None,
    max_nodes: int = MAX_NODES,
    use: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
    as_hunter: bool = False,
    progress: bool | None = None,
    show: Callable[[Evolved], object] = lambda _: None,
    **settings: Any,
) -> Evolved:
    """Search for the best tree, starting from the Wumpuses given, and write it to a new folder, or to `out`.

    It takes the settings of `tournament`. The search ends after `seconds`, or after `budget` candidates, which gives
    the same trees every time. `use` and `without` name nodes. After Ctrl-C, the best so far is written and shown.
    """
    candidates, time = searching.checked_limits(budget, SECONDS if seconds is None and budget is None else seconds)
    max_nodes = validate.whole("max_nodes", max_nodes, 1, MAX_LEVELS)
    role = "hunter" if validate.flag("as_hunter", as_hunter) else "wumpus"
    searching.require_search_settings(settings)
    request, shown = make_request(config, **settings), Progress(progress)
    with output_folder(request.options.out, FILES) as folder, searching.local_arena(request, shown) as arena:
        task = arena.task(role)
        start, setup, words, trees = prepare(arena, searching.unseen(task), max_nodes, _names(use), _names(without))
        for note in setup.notes:
            shown.note(note)
        interrupt = None
        with searching.allowing(candidates, time * SHARE_TO_SEARCH, shown) as allowance:
            evolution = Evolution(setup.track, words, max_nodes, allowance)
            evolution.start(trees)
            try:
                evolution.run()
            except KeyboardInterrupt as stopped:
                interrupt, allowance.is_cancelled = stopped, True
                shown.note("Stopping. The best tree so far is being pruned and measured.")
        write_text(folder / BEST, evolution.archive.ranked[0].tree.text)
        trees = best_of_each_size(evolution, Allowance(seconds=time * SHARE_TO_PRUNE, is_cancelled=bool(interrupt)))
        summary = _save(trees, start, setup, task, arena, folder)
    rivals = [searching.as_typed(start), str(folder / BEST)]
    command = searching.tournament_command(config, settings, role, rivals)
    show(result := Evolved(summary, trees, role, allowance.tried, command, folder))
    if interrupt:
        raise interrupt
    return result


def prepare(
    arena: LocalArena, task: Task, max_nodes: int, use: Sequence[str] = (), without: Sequence[str] = ()
) -> tuple[Entry, Setup, Vocabulary, list[TreeSpec]]:
    """The entry to beat, what plays the candidates, the nodes that they may use, and the trees to start from."""
    entries = _best_first(arena, task)
    given = [spec_of(tree) for entry in entries for tree in entry.trees if not tree.is_python]
    eyes = arena.examine(entries[0].trees[0], task.role)[task.boards[0]].blueprint.eyes
    frame = TreeSpec(LEAF, eyes=eyes.as_written if eyes else None, name="best", description=DESCRIPTION)
    setup = Setup(task, arena.catalogue(), frame, arena.template)
    words = setup.vocabulary(use, without)
    return (
        entries[0],
        setup,
        words,
        [*(setup.adapted(tree, words, max_nodes) for tree in given), *setup.plainest(words)],
    )


def _names(given: str | Iterable[str]) -> list[str]:
    return [name for each in listed(given) for name in re.findall(r"[^,\s]+", validate.text("a node's name", each))]


def _best_first(arena: LocalArena, task: Task) -> list[Entry]:
    """The entries of the task's side. The first is the one to beat: the baseline, if one was named."""
    request, lineup = arena.request, arena.lineup
    given, loaded = (request.wumpuses, lineup.wumpuses) if task.role == "wumpus" else (request.hunters, lineup.hunters)
    entries = [entry for entry in given if entry.name in loaded]
    teams = [{board: tuple(tree[board] for tree in loaded[each.name]) for board in task.boards} for each in entries]
    played = dict(zip(entries, task.play_each(teams, range(GAMES_TO_PICK_A_START)), strict=True))
    means = {
        entry: task.sign * scores.turns.mean() for entry, scores in played.items() if isinstance(scores, GameScores)
    }
    if not means:
        raise InputError(f"no {task.role} entry can be played: {played[entries[0]]}")
    baseline = request.settings.baseline if task.role == "wumpus" else None
    return sorted(means, key=lambda entry: (entry.name != baseline, means[entry]))


def _save(
    trees: Sequence[TreeSpec], start: Entry, setup: Setup, task: Task, arena: LocalArena, folder: Path
) -> pd.DataFrame:
    """The trees are written first, so that they are kept whatever happens while they are measured."""
    from arena.views.charts.search import size_chart  # it imports matplotlib

    names = [f"size_{tree.size}.yaml" for tree in trees[:-1]] + [BEST]
    for tree, name in zip(trees, names, strict=True):
        write_text(folder / name, tree.text)
    teams = [task.team(start.trees), *(task.team([setup.track.assembler.source(tree)]) for tree in trees)]
    baseline, *played = task.play_all(teams, range(arena.request.settings.games))
    rows = [
        {"nodes": tree.size, "file": name, **confirmed(scores, baseline, task.max_turns)}
        for tree, name, scores in zip(trees, names, played, strict=True)
    ]
    summary = pd.DataFrame(rows).assign(**arena.beside(task, start, baseline))
    write_frame(summary, folder / SIZES)
    write_text(folder / CHART, size_chart(summary).svg)
    return summary
