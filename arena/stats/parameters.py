"""The trees' parameters, as columns of the summary."""

import json

import pandas as pd
from pandas.api.extensions import ExtensionArray

from arena.game.matchup import ROLES
from arena.settings.manifest import Manifest, StoredEntry
from arena.stats.totals import EXACT_IN_A_FLOAT
from arena.text import printable


def parameter_columns(manifest: Manifest, table: pd.DataFrame) -> pd.DataFrame:
    """A column has its parameter's name. If that is taken, the role is put before it, as in `hunter_radius`."""
    columns: dict[str, ExtensionArray] = {}
    for role in ROLES:
        rows, names = pd.factorize(table[role])
        params = [_params(manifest.side(role)[name]) for name in names]
        for param in dict.fromkeys(param for each in params for param in each):
            title = param
            while title in table.columns or title in columns:
                title = f"{role}_{title}"
            columns[title] = _column([each.get(param) for each in params]).take(rows)
    return pd.DataFrame(columns, index=table.index)


def _params(entry: StoredEntry) -> dict[str, object]:
    """Where the trees of a mixed team disagree, their values are joined as their names are."""
    found: dict[str, list[object]] = {}
    for tree in entry.trees:
        for name, value in tree.params.items():
            found.setdefault(name, []).append(value)
    return {
        name: values[0] if values.count(values[0]) == len(values) else "+".join(map(_text, values))
        for name, values in found.items()
    }


def _column(values: list[object]) -> ExtensionArray:
    """Numbers if all are numbers, flags if all are flags, and otherwise text."""
    kinds = {
        str if type(value) is int and abs(value) > EXACT_IN_A_FLOAT else type(value)
        for value in values
        if value is not None
    }
    for allowed, dtype in ({int}, "Int64"), ({int, float}, "float64"), ({bool}, "boolean"):
        if kinds <= allowed:
            return pd.array(values, dtype)
    return pd.array([None if value is None else _text(value) for value in values], "string")


def _text(value: object) -> str:
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
