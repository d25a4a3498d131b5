"""One sheet of an Excel or OpenDocument workbook."""

from collections.abc import Collection
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import column_of, drop_padding, list_columns, optional_column
from linkorgs_db.files.headers import Row, find_header, is_familiar, report_doubts, unique_headers
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.source import Source
from linkorgs_db.files.table_file import LoadedTable
from linkorgs_db.progress import report

_SAMPLE_ROWS = 100

Grid = list[list[Any]]


def read_workbook(source: Source, options: ReadOptions, expected: Collection[str]) -> LoadedTable:
    try:
        with source.open_seekable() as file:
            sheets = _filled_sheets(source.label, CalamineWorkbook.from_filelike(file), options.sheet)
            grid = _choose_sheet(source.label, sheets, expected).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise LinkOrgsError(f"cannot read {source.label} as a workbook: {error}") from error
    lines = [line for line in _filled_lines(grid) if line >= (options.header_line or 1)]
    if not lines:
        raise LinkOrgsError(f"{source.label} has no header from row {options.header_line or 1} on")
    sample, index = _sample(grid, lines), 0
    if options.header_line is None:
        index = find_header(sample, expected)
        report_doubts(source.label, sample[index], index, expected)
    if options.header_line == 0:
        headers = [""] * len(sample[0].cells)
    else:
        headers, lines = sample[index].cells, lines[index + 1 :]
    columns = [column_of([_value(grid[line - 1][place]) for line in lines]) for place in range(len(headers))]
    return LoadedTable(source.label, drop_padding(pa.table(columns, names=unique_headers(headers))), lines)


def _filled_sheets(label: str, workbook: CalamineWorkbook, wanted: str | None) -> list[CalamineSheet]:
    if wanted is None:
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    elif name := optional_column(workbook.sheet_names, wanted):
        names = [name]
    else:
        choices = list_columns(workbook.sheet_names)
        raise LinkOrgsError(f"{label} has no sheet {wanted!r}; its sheets are {choices}")
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    return [sheet for sheet in sheets if sheet.height]


def _choose_sheet(label: str, sheets: list[CalamineSheet], expected: Collection[str]) -> CalamineSheet:
    """The only sheet, or the only one with a familiar header, as beside a sheet of notes."""
    if not sheets:
        raise LinkOrgsError(f"{label} is empty and has no header")
    if len(sheets) == 1:
        return sheets[0]
    familiar = [sheet for sheet in sheets if _has_familiar_header(sheet, expected)]
    if len(familiar) != 1:
        choices = list_columns([sheet.name for sheet in sheets])
        raise LinkOrgsError(f"{label} has several sheets; choose one with --sheet: {choices}")
    report(f"{label}: reading the sheet {familiar[0].name!r}; for another, pass --sheet.")
    return familiar[0]


def _has_familiar_header(sheet: CalamineSheet, expected: Collection[str]) -> bool:
    grid = sheet.to_python(nrows=_SAMPLE_ROWS)
    sample = _sample(grid, _filled_lines(grid))
    return bool(sample) and is_familiar(sample[find_header(sample, expected)], expected)


def _filled_lines(grid: Grid) -> list[int]:
    return [line for line, cells in enumerate(grid, 1) if any(str(cell).strip() for cell in cells)]


def _sample(grid: Grid, lines: list[int]) -> list[Row]:
    return [Row(line, [_header_text(cell) for cell in grid[line - 1]]) for line in lines[:_SAMPLE_ROWS]]


def _value(cell: Any) -> Any:
    """A workbook holds every number as a float, and an empty cell as empty text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    return None if cell == "" else cell


def _header_text(cell: Any) -> str:
    return "" if cell == "" else str(_value(cell)).strip()
