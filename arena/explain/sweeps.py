"""The parameters that vary among a run's entries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from arena.game.matchup import ROLES
from arena.settings.manifest import Manifest, StoredTree


class Parameter(NamedTuple):
    role: str
    member: int
    """Its tree's place in a mixed team."""
    tree: str
    name: str


class Sweeps:
    def __init__(self, manifest: Manifest, table: pd.DataFrame) -> None:
        """`table` has a row for each matchup."""
        self._table = table
        self._teams = {(role, name): manifest.side(role)[name].trees for role in ROLES for name in table[role]}
        values: dict[Parameter, dict[str, object]] = defaultdict(dict)
        for (role, entry), trees in self._teams.items():
            for member, tree in enumerate(trees):
                for name, value in tree.params.items():
                    values[Parameter(role, member, _stem(tree), name)][entry] = (
                        value if _is_number(value) else str(value)
                    )
        self._values = {parameter: each for parameter, each in values.items() if len(set(each.values())) > 1}
        self._swept = [parameter for parameter in self._values if self._varies_by_itself(parameter)]

    def curves(self) -> Iterator[Parameter]:
        """The swept parameters that are numbers."""
        return (parameter for parameter in self._swept if all(map(_is_number, self._values[parameter].values())))

    def pairs(self) -> Iterator[tuple[Parameter, Parameter]]:
        """Parameters that were swept together. None is in two pairs."""
        unpaired = set(self._swept)
        for first, second in combinations(self._swept, 2):
            together = first.role != second.role or self._values[first].keys() & self._values[second].keys()
            if together and {first, second} <= unpaired:
                unpaired -= {first, second}
                yield first, second

    def title(self, parameter: Parameter) -> str:
        """With the tree's place or side, if another parameter would have the same title."""
        role, member, tree, name = parameter
        twins = [other for other in self._swept if other != parameter and other[2:] == parameter[2:]]
        place = f" {member + 1}" * any(twin.role == role for twin in twins)
        return f"{name} of {tree}{place}" + f" as {role}" * any(twin.role != role for twin in twins)

    def rows(self, *parameters: Parameter) -> pd.DataFrame:
        """The matchups that have these parameters, whose values leave the entries' names for the columns x and y."""
        columns = {"xy"[axis]: self._table[each.role].map(self._values[each]) for axis, each in enumerate(parameters)}
        rows = self._table.assign(**columns).dropna(subset=list(columns))
        for role in {each.role for each in parameters}:
            rows[role] = rows[role].map({name: self._without(role, name, parameters) for name in set(rows[role])})
        return rows

    def _varies_by_itself(self, parameter: Parameter) -> bool:
        points = {(self._without(parameter.role, name, [parameter]), x) for name, x in self._values[parameter].items()}
        return len(points) > len({line for line, _ in points})

    def _without(self, role: str, entry: str, parameters: Sequence[Parameter]) -> str:
        """The entry's name, with only the other parameters that vary."""
        team = []
        for member, tree in enumerate(self._teams[role, entry]):
            own = (Parameter(role, member, _stem(tree), name) for name in tree.params)
            kept = [f"{p.name}={tree.params[p.name]}" for p in own if p in self._values and p not in parameters]
            team.append(f"{_stem(tree)}({', '.join(kept)})" if kept else _stem(tree))
        return "+".join(team)


def best_row(rows: pd.DataFrame, role: str) -> pd.Series:
    """The matchup in which this side did best."""
    return rows.iloc[rows["mean_turns"].argmin() if role == "wumpus" else rows["mean_turns"].argmax()]


def _stem(tree: StoredTree) -> str:
    return tree.name.partition("(")[0] if tree.arguments else tree.name


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300
