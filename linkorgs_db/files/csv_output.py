"""CSV, quoted only where it must be. Arrow's own writer quotes all text, numbers read as text included."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from linkorgs_db.files.columns import as_text
from linkorgs_db.files.formulas import guard

_CHUNK_ROWS = 1 << 16


def csv_chunks(rows: pa.RecordBatchReader, delimiter: str) -> Iterator[pa.Buffer]:
    if not rows.schema.names:
        return
    yield _lines([pa.array([name]) for name in rows.schema.names], delimiter)
    for batch in rows:
        for start in range(0, batch.num_rows, _CHUNK_ROWS):
            yield _lines(batch.slice(start, _CHUNK_ROWS).columns, delimiter)


def _lines(columns: Sequence[pa.Array], delimiter: str) -> pa.Buffer:
    cells = [_cells(column, delimiter, alone=len(columns) == 1) for column in columns]
    lines = pc.binary_join_element_wise(*cells, delimiter)
    ended = pc.binary_join_element_wise(lines, "", "\n")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), "")[0].as_buffer()


def _cells(column: pa.Array, delimiter: str, alone: bool) -> pa.Array:
    text = as_text(column).fill_null("")
    if not alone and (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
        return text
    text = guard(text)
    # Semicolons and tabs too: where a spreadsheet splits on them, what follows one would start a cell.
    # A blank that is alone on its line would read as no row at all.
    needs_quotes = pc.match_substring_regex(
        text, f'[{delimiter}";\t\r\n]' + (r"|^[\s\pZ\pC]*$" if alone else "")
    )
    if not needs_quotes.true_count:
        return text
    escaped = pc.replace_substring(text.filter(needs_quotes), '"', '""')
    return pc.replace_with_mask(text, needs_quotes, pc.binary_join_element_wise('"', escaped, '"', ""))
