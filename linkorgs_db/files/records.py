"""Splits delimited text into cells, forgiving what people type where only one reading is possible."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.limits import MAX_ROW_LENGTH, long_row_error


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    # A space follows each delimiter, and is no part of the next cell.
    spaced: bool = False


class Record(NamedTuple):
    line: int
    cells: list[str]
    lines: list[str]


def read_records(label: str, lines: Iterable[str], dialect: Dialect, first_line: int = 1) -> Iterator[Record]:
    """Yield each record, taking from `lines` no more than it needs."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for text in lines:
            if len(text) > MAX_ROW_LENGTH:
                raise long_row_error(f"{label}, line {line}")
            taken.append(text)
            yield text

    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    reader = csv.reader(
        remembered(), delimiter=dialect.delimiter, skipinitialspace=dialect.spaced, strict=True
    )
    line = first_line
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1 or taken[0].count('"') % 2:
                raise LinkOrgsError(f"{label}, line {line}: a quote is opened and never closed") from error
            cells = _split_with_stray_quotes(taken[0].rstrip("\r\n"), dialect)
        yield Record(line, cells, taken)
        line += len(taken)
        taken = []


def _split_with_stray_quotes(text: str, dialect: Dialect) -> list[str]:
    """Split a line such as `"Best" Foods,"Acme, Inc."`, where only the second pair of quotes is CSV's."""
    cells: list[list[str]] = []
    inside_quotes = False
    for piece in text.split(dialect.delimiter):
        if not inside_quotes:
            cells.append([])
        cells[-1].append(piece)
        inside_quotes ^= piece.count('"') % 2 == 1
    return [_unquote(dialect.delimiter.join(pieces)) for pieces in cells]


def _unquote(cell: str) -> str:
    bare = cell.strip(" ")
    return bare[1:-1].replace('""', '"') if len(bare) > 1 and bare[0] == bare[-1] == '"' else cell


def join_prose(cells: list[str], dialect: Dialect) -> list[str]:
    """Undo the splits at a delimiter that a space follows, as in an unquoted `Acme, Inc.`."""
    if dialect.delimiter == "\t":
        return cells
    groups: list[list[str]] = []
    for cell in cells:
        if groups and cell.startswith(" ") and cell.strip():
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [dialect.delimiter.join(group) for group in groups]


def fit_record(label: str, record: Record, dialect: Dialect, width: int) -> list[str] | None:
    """The record as exactly `width` cells, or None for an empty row."""
    cells = record.cells
    if not any(map(str.strip, cells)):
        # In a single column, a quoted blank is the only way to write a row without a name.
        return cells if width == len(cells) == 1 and '"' in record.lines[0] else None
    if len(cells) <= width:
        return cells + [""] * (width - len(cells))
    if len(joined := join_prose(cells, dialect)) == width:
        return joined
    if not any(map(str.strip, cells[width:])):
        return cells[:width]
    if width == 1:
        return ["".join(record.lines).rstrip("\r\n")]
    raise LinkOrgsError(
        f"{label}, line {record.line}: {len(cells)} cells under {width} headers; "
        f"quote any value that holds {dialect.delimiter!r}, or pass --delimiter or --header-line"
    )
