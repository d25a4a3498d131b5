"""One sheet of an Excel or OpenDocument workbook."""

from collections.abc import Collection
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import column_of, drop_padding, list_columns, optional_column
from linkorgs_db.files.headers import Row, find_header, report_doubts, unique_headers
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.source import Source
from linkorgs_db.files.table_file import LoadedTable

_SAMPLE_ROWS = 100

Grid = list[list[Any]]


def read_workbook(source: Source, options: ReadOptions, expected: Collection[str]) -> LoadedTable:
    try:
        with source.open_seekable() as file:
            grid = _read_sheet(source.label, CalamineWorkbook.from_filelike(file), options.sheet)
    except CalamineError as error:
        raise LinkOrgsError(f"cannot read {source.label} as a workbook: {error}") from error
    lines = [
        line
        for line, cells in enumerate(grid, 1)
        if line >= (options.header_line or 1) and any(str(cell).strip() for cell in cells)
    ]
    if not lines:
        raise LinkOrgsError(f"{source.label} is empty and has no header")
    sample = [Row(line, [_header_text(cell) for cell in grid[line - 1]]) for line in lines[:_SAMPLE_ROWS]]
    index = 0
    if options.header_line is None:
        index = find_header(sample, expected)
        report_doubts(source.label, sample[index], index, expected)
    if options.header_line == 0:
        headers = [""] * len(sample[0].cells)
    else:
        headers, lines = sample[index].cells, lines[index + 1 :]
    columns = [column_of([_value(grid[line - 1][place]) for line in lines]) for place in range(len(headers))]
    return LoadedTable(source.label, drop_padding(pa.table(columns, names=unique_headers(headers))), lines)


def _read_sheet(label: str, workbook: CalamineWorkbook, wanted: str | None) -> Grid:
    if wanted is None:
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    elif name := optional_column(workbook.sheet_names, wanted):
        names = [name]
    else:
        raise LinkOrgsError(
            f"{label} has no sheet {wanted!r}; its sheets are {list_columns(workbook.sheet_names)}"
        )
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1:
        choices = list_columns([sheet.name for sheet in filled])
        raise LinkOrgsError(f"{label} has several sheets; choose one with --sheet: {choices}")
    return filled[0].to_python(skip_empty_area=False) if filled else []


def _value(cell: Any) -> Any:
    """A workbook holds every number as a float, and an empty cell as empty text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    return None if cell == "" else cell


def _header_text(cell: Any) -> str:
    return "" if cell == "" else str(_value(cell)).strip()
