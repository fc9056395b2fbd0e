"""The table `nodes`: how often each node of each matchup's trees was visited, over all games."""

import numpy as np
import pandas as pd

from arena.game.matchup import ROLES
from arena.stats.tally import Tally

TYPES = {
    "role": "str",
    "tree": "str",
    "member": "int64",
    "node": "int64",
    "parent": "Int64",
    "branch": "str",
    "kind": "str",
    "label": "str",
}


def nodes(tally: Tally) -> pd.DataFrame:
    described, places = _describe(tally)
    trees = [places[role, getattr(key, role)] for key in tally.keys for role in ROLES]
    rows = np.repeat(np.arange(len(trees)) // len(ROLES), list(map(len, trees)))
    parts = tally.matchups.take(rows), described.take(np.concatenate([np.zeros(0, np.int64), *trees]))
    table = pd.concat([part.reset_index(drop=True) for part in parts], axis="columns")
    visits, fogged = tally.totals.nodes
    if tally.totals.uncounted and tally.settings.fog is not None:
        fogged = pd.arrays.IntegerArray(fogged, np.isin(rows, list(tally.totals.uncounted)))
    at_root = visits[np.arange(len(table)) - table["node"].to_numpy()]
    return table.assign(visits=visits, share=visits / np.maximum(at_root, 1), fogged=fogged)


def _describe(tally: Tally) -> tuple[pd.DataFrame, dict[tuple[str, str], np.ndarray]]:
    """Every entry's nodes, once, and the rows that each entry has among them."""
    rows: list[tuple[object, ...]] = []
    places = {}
    for role, names in tally.names.items():
        for name in names:
            first = len(rows)
            rows += (
                (role, tree.name, member, number, node.parent, node.branch, node.kind, node.label)
                for member, tree in enumerate(tally.manifest.side(role)[name].trees)
                for number, node in enumerate(tree.outline)
            )
            places[role, name] = np.arange(first, len(rows))
    return pd.DataFrame(rows, columns=list(TYPES)).astype(TYPES), places
