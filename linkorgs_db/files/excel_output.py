"""An Excel workbook in which text is never a formula and numbers are numbers."""

import datetime
import io
import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError, XlsxFileError

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text
from linkorgs_db.interrupts import scratch_folder
from linkorgs_db.limits import MAX_COLUMNS, refuse_first
from linkorgs_db.progress import progress

_MAX_ROWS = 1_048_575
_MAX_CELL_LENGTH = 32_767
_MAX_DIGITS = 15
# Excel's calendar runs from 1900 to 9999.
_EXCEL_DATE = r"^(19|[2-9]\d)\d\d-"
# No leading zero, plus sign or exponent: "007" and "1E5" are ids.
_PLAIN_NUMBER = r"^(-?[1-9]\d*(\.\d+)?|-?0\.\d+|0)$"
_CHUNK_ROWS = 10_000


def write_excel(rows: pa.RecordBatchReader, path: Path) -> None:
    table = _read_what_fits(rows)
    zipped = io.BytesIO()  # After a failure XlsxWriter leaves its zip open, so that must be no file.
    with scratch_folder() as folder:
        # Not a `with` block, which would go on to pack the workbook after a failure or Ctrl-C.
        workbook = xlsxwriter.Workbook(zipped, {"constant_memory": True, "tmpdir": folder})
        sheet = workbook.add_worksheet()
        number_format = cache(lambda pattern: workbook.add_format({"num_format": pattern}))
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(table.column_names):
            sheet.write_string(0, place, name, workbook.add_format({"bold": True}))
            sheet.set_column(place, place, _width(name, table.column(place)))
        _write_rows(sheet, table, number_format)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The system's own error, such as a full disk.
        except XlsxFileError as error:
            raise LinkOrgsError(f"cannot write {path.name}: {error}") from error
    path.write_bytes(zipped.getbuffer())


def _read_what_fits(rows: pa.RecordBatchReader) -> pa.Table:
    batches, count = [], 0
    for batch in rows:
        count += batch.num_rows
        if count > _MAX_ROWS or batch.num_columns > MAX_COLUMNS:
            raise LinkOrgsError(
                f"an Excel sheet holds {_MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns; write .csv or .parquet"
            )
        batches.append(batch)
    table = pa.Table.from_batches(batches, rows.schema)
    for text in map(as_text, table.columns):
        too_long = pc.greater(pc.utf8_length(text), _MAX_CELL_LENGTH)
        why = "is too long for an Excel cell; write .csv or .parquet"
        refuse_first(too_long, text, lambda row: f"row {row + 1} of the result", 0, why)
    return table


def _width(name: str, column: pa.ChunkedArray) -> int:
    longest = pc.max(pc.utf8_length(as_text(column.slice(0, 200)))).as_py() or 0
    return min(max(len(name), longest) + 2, 50)


def _write_rows(sheet: Any, table: pa.Table, number_format: Callable[[str], Any]) -> None:
    columns = [_excel_column(column) for column in table.columns]
    with progress("Writing", table.num_rows) as advance:
        for start in range(0, table.num_rows, _CHUNK_ROWS):
            chunk = [column.slice(start, _CHUNK_ROWS).to_pylist() for column, _ in columns]
            for line, values in enumerate(zip(*chunk, strict=True), start + 1):
                for place, value in enumerate(values):
                    if value is not None:
                        _write_cell(sheet, (line, place), value, columns[place][1], number_format)
            advance(len(chunk[0]))


def _excel_column(column: pa.ChunkedArray) -> tuple[pa.Array | pa.ChunkedArray, bool]:
    """The column in a type that Excel has, and whether it is text that spells numbers."""
    kind = column.type
    if pa.types.is_boolean(kind) or pa.types.is_floating(kind):
        return column, False
    text = as_text(column)
    if pc.all(pc.match_substring_regex(text, _EXCEL_DATE)).as_py():
        if pa.types.is_date(kind):
            return column, False
        if pa.types.is_timestamp(kind) and kind.tz is None:
            return column.cast(pa.timestamp("us"), safe=False), False
    if pc.all(pc.match_substring_regex(text, _PLAIN_NUMBER)).as_py():
        significant = pc.replace_substring_regex(text, r"^-?[0.]*|\.0*$|\.", "")
        return text, pc.max(pc.utf8_length(significant)).as_py() <= _MAX_DIGITS
    return text, False


def _write_cell(
    sheet: Any, cell: tuple[int, int], value: Any, spells_number: bool, number_format: Callable[[str], Any]
) -> None:
    if spells_number:
        decimals = len(value.partition(".")[2])
        sheet.write_number(*cell, float(value), number_format("0." + "0" * decimals if decimals else "0"))
    elif isinstance(value, bool):
        sheet.write_boolean(*cell, value)
    elif isinstance(value, float) and math.isfinite(value):
        sheet.write_number(*cell, value)
    elif isinstance(value, datetime.date):
        time = " hh:mm:ss" if isinstance(value, datetime.datetime) else ""
        sheet.write_datetime(*cell, value, number_format("yyyy-mm-dd" + time))
    elif isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would copy such text into the sheet as XML.
        sheet.write_rich_string(*cell, value[0], value[1], value[2:])
    elif value == value:
        sheet.write_string(*cell, str(value))
