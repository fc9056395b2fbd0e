"""A run's trees, each with how often its branches were taken. They are drawn from the stored outlines."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from arena.board.board import Board
from arena.errors import InputError, name_meant
from arena.explain.decision import Position, decision_at
from arena.explain.drawing import Drawing
from arena.game.matchup import ROLES
from arena.game.rules import Rules
from arena.settings.manifest import Manifest, StoredEntry
from arena.stats.nodes import nodes
from arena.stats.tally import Tally
from arena.store.folder import RunFolder
from arena.store.selection import Selection
from arena.text import counted


def with_shares(entry: StoredEntry, visits: pd.DataFrame) -> list[Drawing]:
    """`visits` are the entry's rows of the `nodes` table, whose matchups are pooled."""
    totals = visits.groupby(["member", "node"])[["visits", "fogged"]].sum()
    return [
        Drawing(
            tree.outline, tree.name, (tree.description,), **totals.loc[member].to_dict("list") if len(totals) else {}
        )
        for member, tree in enumerate(entry.trees)
    ]


def draw_from_run(
    run: RunFolder,
    name: str,
    roles: tuple[str, ...],
    selection: Selection,
    position: Callable[[Board, Rules], Position] | None = None,
) -> Iterator[Drawing]:
    """`position` gives the one whose path is marked, on the largest of the boards."""
    role, entry = _find(run.manifest, name, roles)
    own = (entry.name,)
    selection = replace(selection, wumpuses=own) if role == "wumpus" else replace(selection, hunters=own)
    tally = Tally.read(run, selection.matchups(run.manifest))
    table = nodes(tally)
    games = f"{counted(len(tally.keys), 'matchup')} × {counted(tally.games, 'game')}"
    for tree, drawing in zip(entry.trees, with_shares(entry, table[table["role"] == role]), strict=True):
        decisions = drawing.visits[0] if drawing.visits else 0
        about = f"Shares of its {counted(decisions, 'decision')}" if decisions else "It made no decision"
        drawing = drawing.captioned(f"{about} in {games}{', a partial run' * tally.is_partial}.")
        if position:
            if tree.runs_code:
                raise InputError(f"--at would run the Python stored for {tree.name}; give its file, without --run")
            board = run.manifest.settings.board(max(tally.keys, key=lambda key: key.grid))
            path = decision_at(tree, role, position(board, run.manifest.settings.rules))
            drawing = replace(drawing.captioned(path.captions[-1]), chances=path.chances)
        yield drawing


def _find(manifest: Manifest, name: str, roles: tuple[str, ...]) -> tuple[str, StoredEntry]:
    """By its name in the run or a unique part of that, or by the file that it was read from."""
    everyone = [(role, entry) for role in roles for entry in manifest.side(role).values()]
    named = [(role, entry) for role, entry in everyone if entry.name == name]
    filed = [
        (role, entry)
        for role, entry in everyone
        if [PurePath(tree.file.path) for tree in entry.trees] == [PurePath(name)]
    ]
    if named or len({entry.name for _, entry in filed}) == 1:
        return (named or filed)[0]
    names = dict.fromkeys(entry.name for _, entry in filed or everyone)
    meant = name_meant("entry" if roles == ROLES else roles[0], name, names)
    return next((role, entry) for role, entry in everyone if entry.name == meant)
