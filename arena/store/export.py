"""Tables as files that users open: CSV that is safe in a spreadsheet, and Parquet."""

import codecs
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from arena.errors import InputError
from arena.store.atomic import writing
from arena.store.folder import RunFolder
from arena.store.selection import Selection
from arena.store.tables import pieces, schema_of

FORMULA_START = r"^(\s*[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]|[\t\r])"  # with the full-width forms of those signs
ROWS_PER_WRITE, ROWS_PER_THREAD = 1 << 18, 1 << 13
PARTS_PER_WRITE = 1 << 10
"""A part takes kilobytes, however few its rows."""


def export(run: RunFolder, table: str, path: Path, selection: Selection | None = None) -> int:
    """Write CSV or Parquet, by the file's suffix, and return the number of rows."""
    write = {".csv": write_csv, ".parquet": _write_parquet}.get(path.suffix.lower())
    if write is None:
        raise InputError("the file's name must end in .csv or .parquet", str(path))
    sizes: list[int] = []
    parts = pieces(run, table, selection)
    with writing(path) as unfinished:
        write(unfinished, schema_of(run, table), _gathered(parts, sizes))
    return sum(sizes)


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """A report, as CSV at full precision."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    with writing(path) as unfinished:
        write_csv(unfinished, table.schema, [table])


def _gathered(parts: Iterable[pa.Table], sizes: list[int]) -> Iterator[pa.Table]:
    waiting: list[pa.Table] = []
    rows = 0
    for part in parts:
        waiting.append(part)
        sizes.append(len(part))
        rows += len(part)
        if rows >= ROWS_PER_WRITE or len(waiting) >= PARTS_PER_WRITE:
            yield _joined(waiting)
            waiting, rows = [], 0
    if waiting:
        yield _joined(waiting)


def _joined(parts: list[pa.Table]) -> pa.Table:
    return pa.concat_tables(parts).unify_dictionaries().combine_chunks()


def _write_parquet(path: Path, schema: pa.Schema, parts: Iterable[pa.Table]) -> None:
    # Opened here, because Arrow takes a name for a URI if it can.
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as file:
        for part in parts:
            file.write_table(part)


def write_csv(path: Path, schema: pa.Schema, parts: Iterable[pa.Table]) -> None:
    with path.open("wb") as stream, ThreadPoolExecutor(pa.cpu_count()) as threads:
        stream.write(codecs.BOM_UTF8)  # without it, Excel misreads accents
        header = _as_text(pa.array(schema.names)).to_pylist()
        pyarrow.csv.write_csv(schema.empty_table().rename_columns(header), stream)
        for batch in (batch for part in parts for batch in part.combine_chunks().to_batches(ROWS_PER_WRITE)):
            safe = pa.table(list(map(_as_text, batch.columns)), header)
            on_each = threads.map if len(safe) > ROWS_PER_THREAD else map
            stream.writelines(on_each(_csv_lines, safe.to_batches(ROWS_PER_THREAD)))


def _csv_lines(rows: pa.RecordBatch) -> pa.Buffer:
    options = pyarrow.csv.WriteOptions(include_header=False, batch_size=ROWS_PER_THREAD)
    pyarrow.csv.write_csv(rows, lines := pa.BufferOutputStream(), options)
    return lines.getvalue()


def _as_text(column: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(column.indices, _as_text(column.dictionary), safe=False)
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(column, FORMULA_START, r"'\1", max_replacements=1)
    return column
