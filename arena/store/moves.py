"""An engine's log of moves, as the Arrow tables that are stored."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from arena.game.log import MOVE, TurnLog
from arena.game.matchup import NONE

NAMES = pa.dictionary(pa.int32(), pa.string())
MOVES_SCHEMA = pa.schema(
    (name, NAMES if name in ("action", "state") else pa.from_numpy_dtype(MOVE[name])) for name in MOVE.names or ()
)


def moves_tables(log: TurnLog) -> Iterator[pa.Table]:
    for moves in log.pieces():
        columns = {name: np.ascontiguousarray(moves[name]) for name in MOVES_SCHEMA.names}
        for name, words in ("action", log.actions), ("state", log.states):
            numbers = pa.array(columns[name].astype(np.int32, copy=False), mask=columns[name] == NONE)
            columns[name] = pa.DictionaryArray.from_arrays(numbers, pa.array(words, pa.string()), safe=False)
        yield pa.table(columns, schema=MOVES_SCHEMA)
