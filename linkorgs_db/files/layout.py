"""Finds a text table's delimiter and header from its first lines."""

import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.headers import Row, find_header, is_familiar
from linkorgs_db.files.options import ReadOptions
from linkorgs_db.files.records import Dialect, join_prose, read_records

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 100
# A character that splits fewer rows than this is part of some names, not a delimiter.
_SPLIT_SHARE = 0.6
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r|\n|\Z)', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: Row
    # Everything up to the header, and the header itself, is not data.
    header_line: int
    skipped_rows: int = 0


def find_layout(label: str, sample: str, options: ReadOptions, expected: Collection[str]) -> Layout:
    hint = _EXCEL_HINT.match(sample)
    delimiters = options.delimiter or (hint[1] if hint else _DELIMITERS)
    first_line = max(options.header_line or 1, 2 if hint else 1)
    lines = io.StringIO(sample, newline="").readlines()
    readings = []
    for dialect in (Dialect(delimiter, spaced) for spaced in (False, True) for delimiter in delimiters):
        if rows := list(islice(_sample_rows(label, lines, dialect, first_line), _SAMPLE_ROWS)):
            index = find_header(rows, expected) if options.header_line is None else 0
            if not dialect.spaced or _is_spaced_header(lines, rows, index, dialect):
                readings.append((dialect, rows, index))
    if not readings:
        if not sample.strip():
            raise LinkOrgsError(f"{label} is empty and has no header")
        raise LinkOrgsError(
            f"{label} has no header from line {first_line} on, or a quote that is never closed"
        )
    dialect, rows, index = max(readings, key=lambda reading: _score(reading[1][reading[2] :], expected))
    row = rows[index]
    if options.header_line == 0:
        return Layout(dialect, Row(row.line, [""] * len(row.cells)), row.line - 1)
    return Layout(dialect, row, row.line, skipped_rows=index)


def _sample_rows(label: str, lines: list[str], dialect: Dialect, first_line: int) -> Iterator[Row]:
    # The sample may end inside a quoted cell, and another dialect's quotes may make no sense in this one.
    with suppress(LinkOrgsError):
        for line, cells, _ in read_records(label, lines, dialect):
            row = Row(line, cells if dialect.spaced else join_prose(cells, dialect))
            if line >= first_line and row.filled:
                yield row


def _is_spaced_header(lines: list[str], rows: list[Row], index: int, dialect: Dialect) -> bool:
    # In a list of names such as "Acme, Inc." the first of them must not pass for a header under a title.
    set_apart = index == 0 or rows[index].line > rows[index - 1].line + 1
    return set_apart and f"{dialect.delimiter} " in lines[rows[index].line - 1]


def _score(table: list[Row], expected: Collection[str]) -> tuple[bool, float, int]:
    """Higher for a reading that shows a familiar header, then for one whose rows fit their header."""
    width = len(table[0].cells)
    familiar = is_familiar(table[0], expected)
    if width == 1 or sum(len(row.cells) > 1 for row in table) < _SPLIT_SHARE * len(table):
        return familiar, 0, 0
    return familiar, sum(len(row.cells) == width for row in table) / len(table), width
