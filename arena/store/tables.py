"""The tables `games`, `captures` and `turns`, derived from the blocks piece by piece, in order of matchup and game."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arena.game.matchup import NONE, ROLES, MatchupKey, Outcome, Results
from arena.settings.values import team_sizes
from arena.store.blocks import Block
from arena.store.folder import RunFolder
from arena.store.moves import NAMES
from arena.store.selection import Selection, require_game

Column: TypeAlias = np.ndarray | pa.Array
ROWS_IN_MEMORY = 1 << 21
OUTCOME_NAMES = ("captured", "escaped", "error", "exited")
_OUTCOME_NUMBERS = np.array([0, 1, 2, 2, 3], np.int32)
"""For each `Outcome`, its place in OUTCOME_NAMES: both sides' errors have one name."""
_MATCHUP = {"wumpus": NAMES, "hunter": NAMES, "grid": pa.int32(), "teams": NAMES, "map": NAMES, "game": pa.int64()}


def _schema(*names: str, **special: pa.DataType) -> pa.Schema:
    return pa.schema(_MATCHUP | {name: special.get(name, pa.int32()) for name in names})


SCHEMAS = {
    "games": _schema("outcome", "turns", "capture_time", "captures", outcome=NAMES),
    "captures": _schema("turn", "wumpus_agent", "hunter_agent"),
    "turns": _schema(
        *("turn", "role", "agent", "target", "x", "y", "action", "node", "to_x", "to_y", "caught", "state"),
        role=NAMES,
        action=NAMES,
        caught=pa.bool_(),
        state=NAMES,
    ),
}
NULLABLE = ("capture_time", "node")


def schema_of(run: RunFolder, table: str) -> pa.Schema:
    """Only a run with maps has the column `map`."""
    return pa.schema(field for field in SCHEMAS[table] if field.name != "map" or run.manifest.settings.maps)


def pieces(run: RunFolder, table: str, selection: Selection | None = None) -> Iterator[pa.Table]:
    selection = selection or Selection()
    keys = selection.matchups(run.manifest)
    for game in selection.games:
        require_game(run.manifest, game)
    every = _turns(run, keys, selection) if table == "turns" else _from_results(run, keys, selection, table)
    names, wanted = schema_of(run, table).names, pa.array(selection.games, pa.int64())
    narrowed = (piece.select(names) for piece in every)
    return (piece.filter(pc.is_in(piece["game"], wanted)) if selection.games else piece for piece in narrowed)


def data_frame(run: RunFolder, table: str, parts: Iterable[pa.Table]) -> pd.DataFrame:
    schema = schema_of(run, table)
    whole = pa.concat_tables([schema.empty_table(), *(part.select(schema.names) for part in parts)])
    frame = whole.drop_columns([name for name in NULLABLE if name in whole.column_names]).to_pandas()
    for position, field in enumerate(whole.schema):
        if field.name in NULLABLE:
            column = whole[field.name].to_pandas(types_mapper=lambda _: pd.Int32Dtype())
            frame.insert(position, field.name, column)
        elif field.name in ("action", "state"):
            # Engines meet names in different orders, and know of some that they never meet.
            used = frame[field.name].cat.remove_unused_categories()
            frame[field.name] = used.cat.reorder_categories(sorted(used.cat.categories))
    return frame


def turns_rows(key: MatchupKey, moves: pa.Table) -> pa.Table:
    columns = {name: moves[name] for name in moves.column_names}
    columns["role"] = _named(moves["is_hunter"].to_numpy(), ROLES)
    columns["node"] = pc.if_else(pc.equal(moves["node"], NONE), None, moves["node"])
    return _with_matchups("turns", [key], [len(moves)], columns)


def _turns(run: RunFolder, keys: list[MatchupKey], selection: Selection) -> Iterator[pa.Table]:
    recorded = run.manifest.settings.recorded_games
    blocks = [block for block in _blocks(run, selection) if block.games.start < recorded]
    for group in [keys] if len(blocks) == 1 else [[key] for key in keys]:
        for block in blocks:
            for key, moves in block.read_turns(group):
                yield turns_rows(key, moves)


def _from_results(run: RunFolder, keys: list[MatchupKey], selection: Selection, table: str) -> Iterator[pa.Table]:
    blocks = _blocks(run, selection)
    hunters = max(team_sizes(teams)[1] for teams in run.manifest.settings.teams)
    step = max(1, ROWS_IN_MEMORY // max(1, hunters * sum(len(block.games) for block in blocks)))
    for group in (keys[start : start + step] for start in range(0, len(keys), step)):
        for some in [blocks] if len(group) > 1 and blocks else [[block] for block in blocks]:
            yield _table_of(table, group, [(block.games, block.read(group)) for block in some])


def _table_of(table: str, keys: list[MatchupKey], played: list[tuple[range, list[Results]]]) -> pa.Table:
    """Arrow is slow to make a table, so many short matchups share one."""
    columns_of = _games_columns if table == "games" else _captures_columns
    parts = [columns_of(games, results[position]) for position in range(len(keys)) for games, results in played]
    columns: dict[str, Column] = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if table == "games":
        columns["capture_time"] = pa.array(columns["turns"], mask=columns["outcome"] != Outcome.CAPTURED.value)
        columns["outcome"] = _named(_OUTCOME_NUMBERS[columns["outcome"]], OUTCOME_NAMES)
    rows = np.reshape([len(part["game"]) for part in parts], (len(keys), -1)).sum(axis=1)
    return _with_matchups(table, keys, rows.tolist(), columns)


def _blocks(run: RunFolder, selection: Selection) -> list[Block]:
    return [
        block for block in run.blocks() if not selection.games or any(game in block.games for game in selection.games)
    ]


def _games_columns(games: range, results: Results) -> dict[str, np.ndarray]:
    return {
        "game": np.arange(games.start, games.stop),
        "outcome": results.outcomes,
        "turns": results.turns,
        "captures": (results.captures()[0] != NONE).sum(axis=1, dtype=np.int32),
    }


def _captures_columns(games: range, results: Results) -> dict[str, np.ndarray]:
    captors, turns = results.captures()
    caught = offsets, hunters = np.nonzero(captors != NONE)
    captors, turns = captors[caught], turns[caught]
    order = np.lexsort((captors, turns, offsets)) if results.captors.shape[1] > 1 else slice(None)
    return {
        "game": games.start + offsets,
        "turn": turns[order],
        "wumpus_agent": captors[order],
        "hunter_agent": hunters[order],
    }


def _with_matchups(table: str, keys: list[MatchupKey], rows: list[int], columns: dict[str, Column]) -> pa.Table:
    for name, values in zip(MatchupKey._fields, zip(*keys, strict=True), strict=True):
        if name == "grid":
            columns[name] = np.repeat(np.array(values, np.int32), rows)
        else:
            numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
            columns[name] = _named(np.repeat(np.array([*map(numbers.get, values)], np.int32), rows), list(numbers))
    return pa.table(columns, schema=SCHEMAS[table])


def _named(numbers: np.ndarray, names: Sequence[str]) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(numbers.astype(np.int32, copy=False), _words(*names), safe=False)


@lru_cache(maxsize=64)
def _words(*names: str) -> pa.Array:
    return pa.array(names, pa.string())
