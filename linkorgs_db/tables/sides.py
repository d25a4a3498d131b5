"""One side of a join: its rows, and which of their columns the matcher reads."""

from dataclasses import dataclass

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text, find_column, name_column
from linkorgs_db.files.table_file import TableFile
from linkorgs_db.limits import check_names


@dataclass(frozen=True)
class SideColumns:
    """The columns as the user typed them. Without `name`, the obvious one is taken."""

    name: str | None = None
    block: str | None = None
    url: str | None = None

    @property
    def given(self) -> list[str]:
        return [column for column in (self.name, self.block, self.url) if column is not None]


@dataclass(frozen=True)
class Side:
    label: str
    rows: pa.Table
    name_column: str
    # Text columns `name` and, where given, `block` and `url`: what `Matcher.join` takes.
    names: pa.Table


def check_both_sides(left: SideColumns, right: SideColumns) -> None:
    """A block or a website on one side alone would be silently without effect."""
    for kind in ("block", "url"):
        if (getattr(left, kind) is None) != (getattr(right, kind) is None):
            raise LinkOrgsError(f"give both a left and a right {kind} column, or neither")


def read_side(file: TableFile, columns: SideColumns, name_option: str) -> Side:
    """`name_option` is how this interface's user names the name column, for the error that asks them to."""
    rows = _without_views(file.read())
    name = name_column(rows, columns.name, file.label, name_option)
    text = {"name": as_text(rows[name])}
    check_names(text["name"], file.place)
    if columns.block is not None:
        text["block"] = as_text(rows[find_column(rows.column_names, columns.block, file.label)])
        check_names(text["block"], file.place)
    if columns.url is not None:
        text["url"] = as_text(rows[find_column(rows.column_names, columns.url, file.label)])
    return Side(file.label, rows, name, pa.table(text))


def _without_views(rows: pa.Table) -> pa.Table:
    """Arrow cannot take rows from a column of views."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    columns = [column.cast(plain[column.type]) if column.type in list(plain) else column for column in rows]
    return pa.table(columns, names=rows.column_names)
