"""A user's file or table, and the roles that its columns play."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.files.columns import as_text, find_column, list_columns, optional_column
from linkorgs_db.files.reading import open_table
from linkorgs_db.limits import check_names
from linkorgs_db.loaders.request import LoadRequest

Roles = Mapping[str, Sequence[str]]
"""The usual column names for each role."""


@dataclass(frozen=True)
class Batch:
    rows: pa.RecordBatch
    columns: dict[str, str]
    place: Callable[[int], str]
    first_row: int

    def __getitem__(self, role: str) -> pa.Array:
        return self.rows[self.columns[role]]

    def text(self, role: str) -> pa.Array:
        values = as_text(self[role])
        check_names(values, self.place, self.first_row)
        return values


@dataclass(frozen=True)
class Input:
    label: str
    header: list[str]
    columns: dict[str, str]
    """The column found for each role."""
    rows: Iterator[pa.RecordBatch]
    place: Callable[[int], str]

    def require(self, *roles: str) -> None:
        for role in roles:
            if role not in self.columns:
                raise LinkOrgsError(
                    f"{self.label} has no {role} column; name it with --{role}-column. "
                    f"Its columns are {list_columns(self.header)}"
                )

    def batches(self) -> Iterator[Batch]:
        first_row = 0
        for rows in self.rows:
            yield Batch(rows, self.columns, self.place, first_row)
            first_row += rows.num_rows


@contextmanager
def open_input(request: LoadRequest, roles: Roles) -> Iterator[Input]:
    def described(
        label: str, header: list[str], rows: Iterator[pa.RecordBatch], place: Callable[[int], str]
    ) -> Input:
        return Input(label, header, _columns(header, request.columns, roles, label), rows, place)

    if request.table is not None:
        database, name = request.table.database, request.table.name
        table = database.table(name)
        rows = database.batches(f"SELECT * FROM {table}")
        yield described(name, database.columns(table), rows, lambda row: f"{name}, row {row + 1}")
        return
    expected = [*request.columns.values(), *(name for names in roles.values() for name in names)]
    with open_table(str(request.path), request.options, expected=expected) as file:
        yield described(str(request.path), file.columns, file.batches(), file.place)


def _columns(header: list[str], named: Mapping[str, str], roles: Roles, label: str) -> dict[str, str]:
    columns = {role: find_column(header, name, label) for role, name in named.items()}
    for role, usual in roles.items():
        unused = [name for name in header if name not in columns.values()]
        if role not in columns and (found := optional_column(unused, *usual)):
            columns[role] = found
    return columns
