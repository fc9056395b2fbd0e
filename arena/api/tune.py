"""`arena.tune`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from arena import validate
from arena.api import searching
from arena.api.searching import Config, write_text
from arena.entries import roster
from arena.entries.document import number_or_text
from arena.entries.editable import with_defaults
from arena.entries.resolve import EntrySpec
from arena.entries.tree import Entry
from arena.errors import InputError, brief
from arena.garbage import seldom_collecting
from arena.limits import MAX_TURNS
from arena.progress import Progress
from arena.search.confirmation import FIGURES, confirmed
from arena.search.open_parameters import column_names, opened, untuned
from arena.search.response import Point, Response
from arena.search.tuning import Tuner, tolerance
from arena.settings.request import make_request
from arena.settings.values import listed
from arena.store.export import write_frame
from arena.store.outputs import output_folder, require_unused

TABLE, CHART = FILES = "tuned.csv", "response.svg"
OTHER_COLUMNS = ("target", "reached", "entry", "file", "games", "baseline", "difference", "verdict", *FIGURES)
MOST_TARGETS = 100
Targets = str | Mapping[str, object] | None


@dataclass(frozen=True)
class Tuned:
    """`summary` has the rows of tuned.csv: one for each target, in the order given."""

    summary: pd.DataFrame
    figure: str
    parameters: list[str]
    """Their columns."""
    role: str
    candidates: int
    """How many settings were tried."""
    command: str
    """The tournament that gives the figures again."""
    path: Path

    @property
    def reached(self) -> bool:
        return bool(self.summary.reached.all())

    def __repr__(self) -> str:
        return repr(self.summary[["target", *self.parameters, self.figure, "reached", "file"]])


@seldom_collecting()
def tune(
    entry: EntrySpec,
    config: Config = None,
    *,
    target: Targets = None,
    as_hunter: bool | None = None,
    seconds: float | None = None,
    budget: int | None = None,
    progress: bool | None = None,
    show: Callable[[Tuned], object] = lambda _: None,
    **settings: Any,
) -> Tuned:
    """Find the best values for an entry's ranges, as in `"smell(radius=1..8)"`, and write them to a folder.

    It takes the settings of `tournament`. With a `target`, such as `"capture_rate=0.3,0.55"` or `{"mean_turns": 40}`,
    it finds one setting for each value instead. After Ctrl-C, the best so far is written and shown.
    """
    (figure, targets), limits = _targets(target), searching.checked_limits(budget, seconds)
    searching.require_search_settings(settings)
    role, shown = _role(entry, as_hunter, settings), Progress(progress)
    # The entry takes the place of its whole side, so a config's own entries there are not even loaded.
    request = make_request(config, **settings | {searching.SIDES[role]: "random", "baseline": None})
    with output_folder(request.options.out, FILES) as folder, searching.local_arena(request, shown) as arena:
        sweep = opened(request.resolver.sweep(entry), arena.catalogue())
        task, start = arena.task(role), untuned(sweep)
        baseline, search, interrupt, found = task.team(start.trees), searching.unseen(task), None, []
        for hindrance in {
            each for trees in baseline.values() for tree in trees for each in tree.blueprint.hindrances[:1]
        }:
            shown.note(f"{start.name} plays in the Python engine: {hindrance.reason}")
        with searching.allowing(*limits, shown) as allowance:
            response = Response(search, sweep, figure, allowance)
            tuner = Tuner(response)
            for each in targets:
                try:
                    found.append(tuner.tune(each))
                except KeyboardInterrupt as stopped:
                    interrupt, allowance.is_cancelled = stopped, True
                    found.append(tuner.best)
                allowance.report(len(found) / len(targets))
        if response.failures:
            shown.note(
                f"{len(response.failures)} of the settings failed, as in: {response.failures[min(response.failures)]}"
            )
        entries, names = [response.entry(point) for point in found], column_names(sweep, OTHER_COLUMNS)
        stems = ["tuned"] if target is None else [f"tuned_{number}" for number in range(1, len(found) + 1)]
        files = [_save(each, stem, folder) for each, stem in zip(entries, stems, strict=True)]
        games = request.settings.games
        if target is not None and settings.get("games") is None and not interrupt:
            games = max(games, *(int(float(f"{tuner.games_needed(point):.1g}")) for point in found))
        *played, before = task.play_all([*(task.team(each.trees) for each in entries), baseline], range(games))
        rows = []
        for each, point, tuned, file, scores in zip(targets, found, entries, files, played, strict=True):
            row = confirmed(scores, before, task.max_turns)
            reached = each is None or _is_reached(each, figure, row, response.mean(point))
            setting = dict(zip(names, response.arguments(point), strict=True))
            rows.append(
                {"target": each, **setting, **row, "reached": reached, "entry": tuned.name, "file": "+".join(file)}
            )
        summary = pd.DataFrame(rows).astype({"target": float}).assign(**arena.beside(task, start, before))
        write_frame(summary.astype({name: str for name in names if summary[name].dtype == object}), folder / TABLE)
        _draw(tuner, found, targets, names, folder)
    typed = [
        "+".join(str(folder / name) for name in file) or searching.as_typed(each)
        for file, each in zip(files, entries, strict=True)
    ]
    command = searching.tournament_command(
        config, settings | {"games": games}, role, [searching.as_typed(start), *dict.fromkeys(typed)]
    )
    show(result := Tuned(summary, figure, names, role, allowance.tried, command, folder))
    if interrupt:
        raise interrupt
    return result


def _targets(target: Targets) -> tuple[str, Sequence[float | None]]:
    if target is None:
        return FIGURES[0], [None]
    if isinstance(target, str) and "=" in target:
        name, _, values = target.partition("=")
        target = {name.strip(): list(map(number_or_text, re.findall(r"[^,\s]+", values)))}
    if not isinstance(target, Mapping) or len(target) != 1:
        raise InputError(f"target must be one figure with its values, as in capture_rate=0.3,0.55, not {brief(target)}")
    ((name, given),) = target.items()
    figure = validate.one_of("figure", name, FIGURES)
    if not 0 < len(given := listed(given)) <= MOST_TARGETS:
        raise InputError(f"give from 1 to {MOST_TARGETS} targets for {figure}")
    limits = (1, MAX_TURNS) if figure == "mean_turns" else (0, 1)
    return figure, [validate.number(f"a target for {figure}", value, *limits) for value in given]


def _role(entry: EntrySpec, as_hunter: bool | None, settings: Mapping[str, object]) -> str:
    """Unless it is said, the entry takes the side that is not given, or else its own side of the roster."""
    given = {role for role, side in searching.SIDES.items() if settings.get(side) is not None}
    if as_hunter is None:
        is_a_hunter = isinstance(entry, str) and entry.partition("(")[0].strip().lower() in roster.hunters()
        as_hunter = "wumpus" in given or (is_a_hunter and not given)
    role = "hunter" if validate.flag("as_hunter", as_hunter) else "wumpus"
    if role in given:
        raise InputError(
            "the entry to tune takes one side, so give only its opponents: -H for a Wumpus, -w for a hunter"
        )
    return role


def _is_reached(target: float, figure: str, row: Mapping[str, Any], in_the_search: float) -> bool:
    """Too few fresh games to tell may not deny what the search measured more closely."""
    near = tolerance(figure, target)
    may_be = row[f"{figure}_low"] - near <= target <= row[f"{figure}_high"] + near
    return bool(abs(row[figure] - target) <= near or (may_be and abs(in_the_search - target) <= near))


def _save(entry: Entry, stem: str, folder: Path) -> list[str]:
    """A file for each tree of the entry, with the modules that it imports; none for a function."""
    texts, names = list(map(with_defaults, entry.trees)), []
    for number, (source, text) in enumerate(zip(entry.trees, texts, strict=True), 1):
        if text is None or None in texts:
            return []
        names.append(f"{stem}{f'_tree_{number}' * (len(texts) > 1)}.{'py' if source.is_python else 'yaml'}")
        require_unused(folder, names[-1:])
        write_text(folder / names[-1], text)
        for module, file in source.packed().neighbours.items() if source.is_python else ():
            if not (path := folder / f"{module}.py").exists():
                write_text(path, file.text)
    return names


def _draw(tuner: Tuner, found: list[Point], targets: Sequence[float | None], names: list[str], folder: Path) -> None:
    from arena.views.charts.search import response_chart  # it imports matplotlib

    for index, name in enumerate(names):
        curve = tuner.curve(found, index)
        chart = response_chart(curve, name, tuner.response.figure, [each for each in targets if each is not None])
        write_text(folder / (f"response_{index + 1}.svg" if index else CHART), chart.svg)
