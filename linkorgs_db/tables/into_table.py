"""Stores a result as a new table, with the inputs' own column types.

Both inputs are first copied to temporary tables with row numbers, which views lack. The result is then one
join inside the database, so no type has to survive a trip through the client.
"""

import numpy as np
import pyarrow as pa

from linkorgs_db.engines.database import Database
from linkorgs_db.engines.table_names import split_name
from linkorgs_db.errors import DatabaseError, LinkOrgsError
from linkorgs_db.files.columns import as_text
from linkorgs_db.files.table_file import LoadedTable
from linkorgs_db.tables.pairing import SCORE_COLUMNS, Pairing
from linkorgs_db.tables.result import result_headers
from linkorgs_db.templates import quote_identifier

_POSTGRES_NAME_BYTES = 63
_SQL_TYPES = {
    pa.bool_(): "boolean",
    pa.int8(): "smallint",
    pa.int16(): "smallint",
    pa.int32(): "integer",
    pa.int64(): "bigint",
    pa.uint8(): "smallint",
    pa.uint16(): "integer",
    pa.uint32(): "bigint",
    pa.uint64(): "numeric(20, 0)",
    pa.float32(): "real",
    pa.float64(): "double precision",
    pa.date32(): "date",
}


class IntoTable:
    """Use inside one transaction: `copy_table` or `copy_rows` for each side, then `store`."""

    def __init__(self, database: Database, name: str, inputs: list[str | None], replace: bool) -> None:
        self._database = database
        self._existing = _existing_table(database, name)
        parts = split_name(name)
        if [part.text.lower() for part in split_name(self._existing or name)[-2:-1]] == ["linkorgs"]:
            raise LinkOrgsError("schema linkorgs is for this tool's own tables; choose another for --into")
        if self._existing and self._existing in inputs:
            raise LinkOrgsError(f"{name} is also an input; choose another table for --into")
        if self._existing and not replace:
            raise LinkOrgsError(f"the table {name} exists; choose another name, or pass --replace")
        folds_case = database.engine == "postgres"
        self._table = self._existing or ".".join(
            quote_identifier(part.text.lower() if folds_case and not part.quoted else part.text)
            for part in parts
        )
        # A missing schema or privilege should show now, not after the matching.
        if not self._existing:
            database.execute(f"CREATE TABLE {self._table} (probe integer); DROP TABLE {self._table}")

    def copy_table(self, side: str, table: str, label: str) -> LoadedTable:
        """Copy a table or view, and return its rows in the copy's order."""
        headers = self._database.columns(table)
        columns = ", ".join(_copied_columns(len(headers)))
        self._database.execute(
            f"CREATE TEMPORARY TABLE linkorgs_{side} AS "
            f"SELECT row_number() OVER () - 1 AS linkorgs_row, * FROM {table} AS source ({columns})"
        )
        rows = self._database.fetch(f"SELECT {columns} FROM linkorgs_{side} ORDER BY linkorgs_row")
        return LoadedTable(label, rows.rename_columns(headers))

    def copy_rows(self, side: str, rows: pa.Table) -> None:
        self._upload(f"linkorgs_{side}", rows.rename_columns(_copied_columns(rows.num_columns)))

    def store(self, left: list[str], right: list[str], pairing: Pairing) -> None:
        pairs = pairing.scores.append_column("left_row", pairing.left_rows)
        self._upload("linkorgs_pairs", pairs.append_column("right_row", pairing.right_rows))
        origins = [
            *(("linkorgs_left", column) for column in _copied_columns(len(left))),
            *(("linkorgs_right", column) for column in _copied_columns(len(right))),
            *(("linkorgs_pairs", column) for column in SCORE_COLUMNS),
        ]
        headers = result_headers(left, right)
        if self._database.engine == "postgres":
            headers = _shortened(headers)
        if self._existing:
            self._database.execute(f"DROP TABLE {self._existing}")
        columns = [(*origin, header) for origin, header in zip(origins, headers, strict=True)]
        self._database.execute(
            self._database.render("rows/create_result.sql", table=self._table, columns=columns)
        )

    def _upload(self, table: str, rows: pa.Table) -> None:
        rows = rows.append_column("linkorgs_row", pa.array(np.arange(rows.num_rows)))
        types = [_sql_type(kind) for kind in rows.schema.types]
        declared = ", ".join(f"{name} {kind}" for name, kind in zip(rows.column_names, types, strict=True))
        columns = [
            as_text(column) if kind == "text" else column for column, kind in zip(rows, types, strict=True)
        ]
        self._database.execute(f"CREATE TEMPORARY TABLE {table} ({declared})")
        self._database.append(table, pa.table(columns, names=rows.column_names))


def _existing_table(database: Database, name: str) -> str | None:
    split_name(name)
    try:
        return database.table(name)
    except DatabaseError:
        raise
    except LinkOrgsError:
        return None


def _copied_columns(count: int) -> list[str]:
    return [f"column_{index}" for index in range(count)]


def _shortened(headers: list[str]) -> list[str]:
    """Postgres cuts long names, which could make two alike; those end in their position instead."""
    return [
        header
        if len(header.encode()) <= _POSTGRES_NAME_BYTES
        else header.encode()[: _POSTGRES_NAME_BYTES - 6].decode(errors="ignore") + f"_{position}"
        for position, header in enumerate(headers, 1)
    ]


def _sql_type(kind: pa.DataType) -> str:
    """A type that both engines have. Whatever has none is stored as text."""
    if pa.types.is_timestamp(kind):
        return "timestamptz" if kind.tz else "timestamp"
    if pa.types.is_time(kind):
        return "time"
    if pa.types.is_decimal128(kind):
        return f"numeric({kind.precision}, {kind.scale})"
    return next((name for known, name in _SQL_TYPES.items() if known == kind), "text")
